// ANTHROPIC_API_KEY=… node examples/library.js
import { anthropic, createContext, defineTool, runConversation } from 'vuelta';

const countLetters = defineTool({
  name: 'count_letters',
  description: 'Counts the letters in a text.',
  input_schema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
  run: ({ text }) => ({ letters: text.match(/\p{L}/gu)?.length ?? 0 }),
});

await runConversation({
  model: anthropic(),
  context: createContext({ tools: [countLetters, 'get_current_datetime'] }),
  prompt: "How many letters are in the name of today's weekday?",
  onEvent(event) {
    if (event.type === 'text') process.stdout.write(event.text);
    if (event.type === 'tool_result') console.error(`${event.name}: ${event.content}`);
    if (event.type === 'error') console.error(event.message);
  },
});
