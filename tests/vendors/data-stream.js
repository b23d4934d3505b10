import { setImmediate as nextTick } from 'node:timers/promises';

/**
 * Sends server-sent events, with the faults that anthropic.js lists. `deltas` are the frames that a fault counts,
 * `ending` those that complete the reply, and `error` is what a failure inside the stream looks like.
 */
export async function streamFrames(response, { deltas, ending, error }, { after, how, holdOpen, byteByByte } = {}) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const sent = (how ? deltas.slice(0, after) : [...deltas, ...ending]).join('');
  if (byteByByte) for (const byte of Buffer.from(sent)) await nextTick(response.write(Buffer.of(byte)));
  else if (!how && !holdOpen) return response.end(sent);
  else await new Promise((written) => response.write(sent, written));

  if (how === 'drop') response.socket?.end();
  else if (how === 'error') response.end(error);
  else if (how !== 'stall' && !holdOpen) response.end();
}
