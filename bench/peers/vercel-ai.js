import { createAnthropic } from '@ai-sdk/anthropic';
import { jsonSchema, stepCountIs, streamText } from 'ai';
import { baseUrl, MAX_STEPS, model, prompt, runTool, system, tools } from './task.js';

const { textStream } = streamText({
  model: createAnthropic({ baseURL: `${baseUrl}/v1` })(model),
  system,
  prompt,
  maxOutputTokens: 1024,
  stopWhen: stepCountIs(MAX_STEPS),
  tools: Object.fromEntries(
    tools.map(({ name, description, input_schema }) => [
      name,
      { description, inputSchema: jsonSchema(input_schema), execute: (input) => runTool(name, input) },
    ]),
  ),
});
for await (const text of textStream) process.stdout.write(text);
