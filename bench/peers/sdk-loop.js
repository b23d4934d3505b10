import Anthropic from '@anthropic-ai/sdk';
import { model, prompt, resultsFor, system, tools } from './task.js';

const client = new Anthropic();
const messages = [{ role: 'user', content: prompt }];
for (;;) {
  const stream = client.messages.stream({ model, max_tokens: 1024, system, tools, messages });
  const { content } = await stream.on('text', (text) => process.stdout.write(text)).finalMessage();
  const calls = content.filter(({ type }) => type === 'tool_use');
  if (calls.length === 0) break;
  messages.push({ role: 'assistant', content }, resultsFor(calls));
}
