import { ChatAnthropic } from '@langchain/anthropic';
import { createAgent, tool } from 'langchain';
import { baseUrl, MAX_STEPS, model, prompt, runTool, system, tools } from './task.js';

const agent = createAgent({
  model: new ChatAnthropic({ model, anthropicApiUrl: baseUrl, maxTokens: 1024, streaming: true }),
  systemPrompt: system,
  tools: tools.map(({ name, description, input_schema }) =>
    tool((input) => runTool(name, input), { name, description, schema: input_schema }),
  ),
});
const { messages } = await agent.invoke(
  { messages: [{ role: 'user', content: prompt }] },
  { recursionLimit: MAX_STEPS * 2 },
);
console.log(messages.at(-1).text);
