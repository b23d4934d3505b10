// A scripted Messages API that answers at once. The prompt "chain N" gets N tool calls, each built on the last result.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const FINAL_ANSWER = 'The chain is complete.';

function nextCall(messages) {
  const blocks = messages.flatMap(({ content }) => (typeof content === 'string' ? [{ text: content }] : content));
  const start = blocks.findLastIndex(({ text }) => text?.startsWith('chain '));
  const length = Number.parseInt(blocks[start].text.slice('chain '.length), 10);
  const results = blocks.slice(start).filter(({ type }) => type === 'tool_result');
  if (results.some(({ is_error }) => is_error)) throw new Error(`A tool failed: ${JSON.stringify(results.at(-1))}`);
  if (results.length === length) return undefined;
  if (results.length === 0) return { name: 'get_current_datetime', input: {} };

  const { content } = results.at(-1);
  const { datetime } = JSON.parse(content[0].text ?? content);
  if (results.length === length - 1) return { name: 'set_reminder', input: { content: 'Doctor', timestamp: datetime } };
  return { name: 'add_duration_to_datetime', input: { datetime, duration: 100, unit: 'days' } };
}

function reply({ model, messages }) {
  const call = nextCall(messages);
  const usage = { input_tokens: 100, output_tokens: 10 };
  const [content_block, delta] = call
    ? [
        { type: 'tool_use', id: `toolu_${messages.length}`, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: FINAL_ANSWER },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${messages.length}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null }, usage },
    { type: 'message_stop' },
  ];
}

/** `arrivals` holds the time of each request, and `lastBody` the latest one. */
export async function startInstantMock() {
  const mock = { arrivals: [] };
  const server = createServer(async (request, response) => {
    mock.lastBody = await json(request);
    mock.arrivals.push(performance.now());
    const frames = reply(mock.lastBody).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening).unref());
  return Object.assign(mock, { url: `http://127.0.0.1:${server.address().port}` });
}
