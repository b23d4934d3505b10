/** ElevenLabs' streaming speech, one request for each segment: no socket is left idle through a slow tool. */
import { setTimeout as sleep } from 'node:timers/promises';
// The package's own entry point loads all of its forty clients.
import { TextToSpeech } from 'elevenlabs/api/resources/textToSpeech/client/Client.js';
import { messageOf } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { httpFetch } from '../../net/transport.ts';
import { SPEAKING_RATE, sampleReader } from '../audio/pcm.ts';
import type { Voice } from './voice.ts';

export interface ElevenLabsSettings {
  apiKey: string;
  baseUrl?: string;
  voiceId?: string;
  stallMs?: number;
}

const MODEL = 'eleven_flash_v2_5';
/** Sarah, one of the voices that every account has. It speaks the language that each request names. */
const DEFAULT_VOICE = 'EXAVITQu4vr4xnSDxMaL';
/** The limit of the free plan. */
const CONCURRENCY = 2;
const RETRY_WAITS_MS = [150, 500, 1200];
const REMEDIES: Record<number, string> = {
  401: 'Check the key and its quota, or set another with: vuelta keys set ELEVENLABS_API_KEY',
  402: 'Check your plan, or choose another voice with --speak elevenlabs:VOICE_ID.',
  404: 'Choose a voice of your account with --speak elevenlabs:VOICE_ID.',
};

/** The SDK takes no `fetch` of ours, and Node's ignores proxies. Only requests to this service are diverted. */
function divertFetch(baseUrl: string): void {
  const original = globalThis.fetch;
  globalThis.fetch = (input, init) =>
    (String(input).startsWith(`${baseUrl}/v1/text-to-speech/`) ? httpFetch : original)(input, init);
}

const statusOf = (error: unknown) =>
  error instanceof Error && 'statusCode' in error ? Number(error.statusCode) || 0 : 0;

/** The SDK leaves the body of a refusal as an unread stream. */
async function explained(error: unknown): Promise<Error> {
  const status = statusOf(error);
  const body =
    error instanceof Error && 'body' in error && error.body instanceof ReadableStream ? error.body : undefined;
  const text = await new Response(body).text().catch(() => '');
  const detail = /"(?:message|msg|detail)": ?"([^"]+)"/.exec(text)?.[1] ?? text;
  const what = status
    ? `answered ${status}${detail && ` (${oneLine(detail, 200)})`}`
    : `failed (${oneLine(messageOf(error), 200)})`;
  return new Error(`ElevenLabs ${what}. ${REMEDIES[status] ?? 'Check the connection, or use --speak system.'}`);
}

export function elevenLabs(settings: ElevenLabsSettings): Voice {
  const { apiKey, baseUrl = 'https://api.elevenlabs.io', voiceId = DEFAULT_VOICE, stallMs = 10_000 } = settings;
  const client = new TextToSpeech({ apiKey, baseUrl });
  divertFetch(baseUrl);

  const voice: Voice = {
    name: 'elevenlabs',
    concurrency: CONCURRENCY,
    async *speak({ spoken, language }, signal, previous) {
      const request = { text: spoken, model_id: MODEL, language_code: language, previous_text: previous };
      for (let attempt = 0; ; attempt++) {
        signal.throwIfAborted();
        const cancel = new AbortController();
        const stop = () => cancel.abort();
        signal.addEventListener('abort', stop);
        const stall = setTimeout(stop, stallMs);
        let hasSound = false;
        try {
          // The SDK's own retries wait for seconds, and cannot be interrupted.
          const options = { abortSignal: cancel.signal, maxRetries: 0 };
          const body = await client.convertAsStream(
            voiceId,
            { ...request, output_format: `pcm_${SPEAKING_RATE}` },
            options,
          );
          const read = sampleReader();
          for await (const bytes of body) {
            stall.refresh();
            hasSound = true;
            yield read(bytes);
          }
          if (hasSound) return;
          throw new Error('it sent no sound');
        } catch (error) {
          const status = statusOf(error);
          const failure = await explained(
            cancel.signal.aborted ? new Error(`no sound for ${stallMs / 1000} s`) : error,
          );
          const mayPass = !hasSound && !cancel.signal.aborted && (status === 0 || status === 429 || status >= 500);
          if (!mayPass || attempt === RETRY_WAITS_MS.length) throw failure;
          // Something else is using the account too.
          if (status === 429) voice.concurrency = 1;
        } finally {
          clearTimeout(stall);
          signal.removeEventListener('abort', stop);
        }
        await sleep(RETRY_WAITS_MS[attempt], undefined, { signal });
      }
    },
  };
  return voice;
}
