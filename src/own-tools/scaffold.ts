/** The two files that `vuelta tools new` writes. They work as they are, so the first edit starts from a passing test. */

export const toolSource = (name: string): string => `import { defineTool } from 'vuelta';

export default defineTool({
  name: '${name}',
  // The model chooses by this text alone: say when to use the tool, and when not to.
  description: 'Counts the words in a text. Use it when the user asks how long a text is.',
  input_schema: {
    type: 'object',
    properties: { text: { type: 'string', description: 'The text to count.' } },
    required: ['text'],
    additionalProperties: false,
  },
  // credentials: ['SHOP_TOKEN'], // arrives as context.credentials.SHOP_TOKEN
  // confirm: true, // asks the user before each call
  async run({ text }, context) {
    const words = text.split(/\\s+/).filter(Boolean).length;
    // The model gets the message of an error, so let it say what to do instead.
    if (words === 0) throw new Error('The text is empty. Ask the user for one.');
    return { words };
  },
});
`;

export const testSource = (name: string): string => `# Run with: vuelta tools test
tool_files: [${name}.ts]
tool: "${name}"
tests:
  - name: counts words
    parameters: { text: one two three }
    result: { words: 3 }

  - name: refuses an empty text
    parameters: { text: " " }
    error: The text is empty
`;
