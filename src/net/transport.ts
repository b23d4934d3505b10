/**
 * `fetch` on `node:http`. Node's own takes longer to start and to exit than a whole turn, ignores proxy settings,
 * and gives up on a slow local model after 300 s. This one has no time-outs: callers set theirs with a signal.
 */
import type { Agent, IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { getProxyForUrl } from 'proxy-from-env';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

const MAX_REDIRECTS = 5;
const agents = new Map<string, Promise<Agent>>();

const moduleFor = (url: URL) => (url.protocol === 'https:' ? import('node:https') : import('node:http'));
const isLoopback = ({ hostname }: URL) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

async function createAgent(url: URL, proxy: string): Promise<Agent> {
  if (!proxy) return new (await moduleFor(url)).Agent({ keepAlive: true });
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(proxy, { keepAlive: true });
}

/** The connection pool for an address, through the proxy that the environment names for it. WebSockets take it too. */
export function agentFor(address: string | URL): Promise<Agent> {
  const url = new URL(String(address).replace(/^ws/, 'http'));
  // A model server on this machine is out of a proxy's reach.
  const proxy = url.protocol === 'http:' && isLoopback(url) ? '' : getProxyForUrl(url.href);
  const key = `${url.protocol} ${proxy}`;
  const agent = agents.get(key) ?? createAgent(url, proxy);
  agents.set(key, agent);
  return agent;
}

async function send(url: URL, init: RequestInit, headers: Headers): Promise<IncomingMessage> {
  const [{ request }, agent] = await Promise.all([moduleFor(url), agentFor(url)]);
  const { method, signal } = init;
  const body =
    typeof init.body === 'string' || !init.body ? init.body : Buffer.from(await new Response(init.body).arrayBuffer());
  return new Promise((resolve, reject) => {
    const options = { method, agent, headers: Object.fromEntries(headers), signal: signal ?? undefined };
    request(url, options, resolve)
      .on('error', (error) => reject(signal?.aborted ? signal.reason : error))
      .end(body);
  });
}

function responseFrom(incoming: IncomingMessage, url: URL): Response {
  const { statusCode: status = 500, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const hasBody = ![204, 205, 304].includes(status);
  if (!hasBody) incoming.resume();
  const response = new Response(hasBody ? (Readable.toWeb(incoming) as ReadableStream) : null, { status, headers });
  return Object.defineProperty(response, 'url', { value: url.href });
}

export const httpFetch: Fetch = async (input, options = {}) => {
  let init = options;
  if (input instanceof Request) {
    const { method, headers, signal } = input;
    init = { method, headers, signal, body: input.body && (await input.arrayBuffer()), ...options };
  }
  let url = new URL(input instanceof Request ? input.url : input);
  let headers = new Headers(init.headers);

  for (let redirects = 0; ; redirects++) {
    const incoming = await send(url, init, headers);
    const {
      statusCode = 0,
      headers: { location },
    } = incoming;
    const keepsMethod = statusCode === 307 || statusCode === 308 || !init.body;
    const follows = location && statusCode >= 301 && statusCode <= 308 && keepsMethod && init.redirect !== 'manual';
    if (!follows || redirects === MAX_REDIRECTS) return responseFrom(incoming, url);

    incoming.resume();
    const next = new URL(location, url);
    // Keys travel under many header names, so another host gets only the ones known to be harmless.
    if (next.origin !== url.origin)
      headers = new Headers([...headers].filter(([name]) => /^(accept|range|user-agent|content-type)$/.test(name)));
    url = next;
  }
};
