// The floor: a bare node:http loop with no validation, retries or history.
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { baseUrl, model, prompt, resultsFor, system, tools } from './task.js';

const messages = [{ role: 'user', content: prompt }];
for (;;) {
  const body = JSON.stringify({ model, max_tokens: 1024, stream: true, system, tools, messages });
  const response = await new Promise((resolve) =>
    request(`${baseUrl}/v1/messages`, { method: 'POST' }, resolve).end(body),
  );
  const events = (await text(response)).match(/(?<=^data: ).*/gm).map((data) => JSON.parse(data));
  const block = events.find((event) => event.content_block).content_block;
  const streamed = events.map(({ delta }) => delta?.text ?? delta?.partial_json ?? '').join('');
  if (block.type === 'text') {
    console.log(streamed);
    break;
  }
  const calls = [{ ...block, input: JSON.parse(streamed) }];
  messages.push({ role: 'assistant', content: calls }, resultsFor(calls));
}
