/**
 * `fetch` on `node:http`. Node's own takes longer to start and to exit than a whole turn, ignores proxy settings,
 * and gives up on a slow local model after 300 s. This one has no time-outs: callers set theirs with a signal.
 */
import type { IncomingMessage } from 'node:http';
import { codeOf } from '../core/errors.ts';
import { version } from '../package-files.ts';
import { agentFor, moduleFor } from './connections.ts';
import { entriesOf, LeanHeaders } from './lean-headers.ts';

export { agentFor, connectAhead } from './connections.ts';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

const MAX_REDIRECTS = 5;
/** How long the end of a body that nobody needs may take, before its connection is given up. */
const DRAIN_MS = 100;
/** Keys travel under many header names, so a redirect to another host keeps only the ones known to be harmless. */
const HARMLESS_HEADER = /^(accept|range|user-agent|content-type)$/;

/** By origin. A request waits for this, which is quicker than opening a second connection. */
const draining = new Map<string, Promise<void>>();

interface Outgoing {
  method: string | undefined;
  headers: [string, string][];
  body: string | Uint8Array | undefined;
  signal: AbortSignal | undefined;
}

interface Incoming {
  url: URL;
  status: number;
  headers: [string, string][];
  body: AsyncIterableIterator<Uint8Array>;
}

/** A reader that stops at a stream's end marker would otherwise cost the connection. */
function bodyOf(message: IncomingMessage, origin: string, stopFollowingSignal: () => void): Incoming['body'] {
  const chunks = message[Symbol.asyncIterator]();
  async function drain(): Promise<void> {
    const timer = setTimeout(() => message.destroy(), DRAIN_MS);
    while (!(await chunks.next().catch(() => ({ done: true }))).done);
    clearTimeout(timer);
  }
  const body: Incoming['body'] = {
    [Symbol.asyncIterator]: () => body,
    next: () => chunks.next(),
    async return() {
      stopFollowingSignal();
      draining.set(origin, drain());
      return { done: true, value: undefined };
    },
  };
  return body;
}

async function send(url: URL, outgoing: Outgoing): Promise<Incoming> {
  const [{ request }, agent] = await Promise.all([moduleFor(url), agentFor(url), draining.get(url.origin)]);
  const { method, body, signal } = outgoing;
  const headers = { 'user-agent': `vuelta/${version}`, ...Object.fromEntries(outgoing.headers) };
  signal?.throwIfAborted();

  return new Promise((resolve, reject) => {
    let message: IncomingMessage | undefined;
    const abort = () => (message ?? sent).destroy(signal?.reason);
    const stopFollowingSignal = () => signal?.removeEventListener('abort', abort);
    const sent = request(url, { method, agent, headers }, (response) => {
      message = response;
      const received = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
      resolve({
        url,
        status: response.statusCode ?? 500,
        headers: received,
        body: bodyOf(response, url.origin, stopFollowingSignal),
      });
    });
    signal?.addEventListener('abort', abort);
    sent.on('close', stopFollowingSignal).on('error', (error) => {
      // The server closed an idle connection just as it was picked up again.
      const wasStale = sent.reusedSocket && !message && codeOf(error) === 'ECONNRESET';
      if (wasStale) resolve(send(url, outgoing));
      else reject(signal?.aborted ? signal.reason : error);
    });
    sent.end(body);
  });
}

async function exchange(address: string | URL, init: RequestInit): Promise<Incoming> {
  const outgoing: Outgoing = {
    method: init.method,
    headers: entriesOf(init.headers),
    body:
      typeof init.body === 'string'
        ? init.body
        : init.body
          ? new Uint8Array(await new Response(init.body).arrayBuffer())
          : undefined,
    signal: init.signal ?? undefined,
  };

  let incoming = await send(new URL(address), outgoing);
  for (let redirects = 0; redirects < MAX_REDIRECTS && init.redirect !== 'manual'; redirects++) {
    const location = incoming.headers.find(([name]) => name === 'location')?.[1];
    if (!location || !(outgoing.body ? [307, 308] : [301, 302, 303, 307, 308]).includes(incoming.status)) break;
    await incoming.body.return?.();
    const next = new URL(location, incoming.url);
    if (next.origin !== incoming.url.origin)
      outgoing.headers = outgoing.headers.filter(([name]) => HARMLESS_HEADER.test(name));
    incoming = await send(next, outgoing);
  }
  return incoming;
}

export const httpFetch: Fetch = async (input, init = {}) => {
  if (input instanceof Request) {
    const { url, method, headers, signal } = input;
    return httpFetch(url, { method, headers, signal, body: input.body && (await input.arrayBuffer()), ...init });
  }
  const { url, status, headers, body } = await exchange(input, init);
  const hasBody = ![204, 205, 304].includes(status);
  if (!hasBody) await body.return?.();
  const stream = hasBody
    ? new ReadableStream<Uint8Array>({ pull: (out) => pump(body, out), cancel: () => void body.return?.() })
    : null;
  return Object.defineProperty(new Response(stream, { status, headers }), 'url', { value: url.href });
};

async function pump(body: Incoming['body'], out: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
  const { done, value } = await body.next();
  if (done) out.close();
  else out.enqueue(value);
}

/**
 * Answers with only as much of a `Response` as the Anthropic SDK reads. Touching the real class loads all of Node's
 * `fetch`, a quarter of a short turn's time. The build keeps that SDK from touching it too: see scripts/lean-libraries.js.
 */
export const leanFetch: Fetch = async (input, init = {}) => {
  const { url, status, headers, body } = await exchange(String(input), init);
  async function text(): Promise<string> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of body) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  }
  const json = async () => JSON.parse(await text());
  return {
    url: url.href,
    status,
    ok: status < 300,
    headers: new LeanHeaders(headers),
    body,
    text,
    json,
  } as unknown as Response;
};
