/**
 * A strict loopback emulator of ElevenLabs' streaming speech. It speaks in the tones of tone-speech.js, in chunks that
 * split samples, and refuses more requests at once than the plan allows.
 *
 * options: { delayMs, concurrency, faults, soundOf }. Each request uses up one fault:
 *   { status }                      an HTTP error
 *   { how: 'stall' | 'drop' }       the sound fails half way
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import { bytesIn, tones } from './tone-speech.js';

export const ELEVENLABS_KEY = 'sk_eleven_dummy_0123456789';
const FIELDS = {
  text: /\S/,
  model_id: /^eleven_(flash_v2_5|multilingual_v2)$/,
  language_code: /^[a-z]{2}$/,
  previous_text: /\S/,
};
const STATUSES = {
  401: 'invalid_api_key',
  404: 'voice_not_found',
  422: 'invalid_request',
  429: 'too_many_concurrent_requests',
};

function refusalOf({ method, headers }, voice, rate, body) {
  if (headers['xi-api-key'] !== ELEVENLABS_KEY) return 401;
  if (method !== 'POST' || !/^[A-Za-z\d]{20}$/.test(voice)) return 404;
  const isValid = body.text && Object.entries(body).every(([name, value]) => FIELDS[name]?.test(value));
  // 44.1 kHz needs a dearer plan, and the default is MP3.
  return isValid && [8000, 16_000, 22_050, 24_000].includes(rate) ? undefined : 422;
}

/** `requests` holds every accepted body, `refusals` every other status, and `open()` counts unfinished responses. */
export async function startElevenLabs({ delayMs = 0, concurrency = 2, faults = [], soundOf = tones } = {}) {
  const [requests, refusals, open] = [[], [], new Set()];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const [, voice = '', rate] =
      /^\/v1\/text-to-speech\/(\w+)\/stream(?:\?output_format=pcm_(\d+))?/.exec(request.url) ?? [];
    const fault = faults.shift() ?? {};
    const status = refusalOf(request, voice, Number(rate), body) ?? fault.status ?? (open.size >= concurrency && 429);
    if (status) {
      refusals.push(status);
      const reason = STATUSES[status] ?? 'system_busy';
      response.writeHead(status, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ detail: { status: reason, message: reason.replaceAll('_', ' ') } }));
    }
    requests.push(body);
    open.add(response.on('close', () => open.delete(response)));
    const [sound] = await Promise.all([
      nextTick().then(() => bytesIn(soundOf(body.text, Number(rate)))),
      sleep(delayMs),
    ]);
    response.writeHead(200, { 'content-type': 'audio/pcm' });
    const end = fault.how ? sound.length / 2 : sound.length;
    for (let at = 0, size = 1001; at < end; at += size, size = size === 1001 ? 8998 : 1001)
      await nextTick(response.write(sound.subarray(at, Math.min(end, at + size))));
    if (fault.how === 'drop') response.socket?.end();
    if (fault.how) return;
    open.delete(response);
    response.end();
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  function close() {
    server.closeAllConnections();
    server.close();
  }
  const env = { ELEVENLABS_API_KEY: ELEVENLABS_KEY, ELEVENLABS_BASE_URL: url };
  return { url, env, requests, refusals, open: () => open.size, close };
}
