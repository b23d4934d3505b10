// vuelta --load examples/tool.ts "How much is 20% off 59.90?"
import { defineTool } from 'vuelta';

export default defineTool({
  name: 'discount',
  description: 'Gives a price after a percentage is taken off. Use it for sales and coupons, not for taxes.',
  effect: 'none',
  input_schema: {
    type: 'object',
    properties: { price: { type: 'number', minimum: 0 }, percent: { type: 'number', minimum: 0, maximum: 100 } },
    required: ['price', 'percent'],
  },
  run: ({ price, percent }) => ({ price: Math.round(price * (100 - percent)) / 100 }),
});
