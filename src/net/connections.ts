/** The connections behind the transport: kept alive, opened ahead of need, and through a proxy where one is set. */
import type { Agent } from 'node:http';
import type { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';

/** Routers forget an idle connection without telling either end, so one is not trusted for longer than this. */
const IDLE_MS = 60_000;
const KEEP_ALIVE = { keepAlive: true, timeout: IDLE_MS };

const agents = new Map<string, Promise<Agent>>();
/** Opened by `connectAhead` and not used yet, by origin. */
const spares = new Map<string, Socket>();

const isSecure = (url: URL) => url.protocol === 'https:';
const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, '');
export const moduleFor = (url: URL) => (isSecure(url) ? import('node:https') : import('node:http'));

function proxyFor(url: URL): string {
  // A model server on this machine is out of a proxy's reach.
  const isLocalServer = !isSecure(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  return isLocalServer ? '' : getProxyForUrl(url.href);
}

async function tunnellingAgent(proxy: string, url: URL): Promise<Agent> {
  const [{ HttpsProxyAgent }, tls] = await Promise.all([import('https-proxy-agent'), import('node:tls')]);
  const agent = new HttpsProxyAgent(proxy, KEEP_ALIVE);
  const connect = agent.connect.bind(agent);
  // Left to itself, the agent checks the certificate of a server known by IP address against "localhost".
  const identity: ConnectionOptions = {
    checkServerIdentity: (_, certificate) => tls.checkServerIdentity(hostOf(url), certificate),
  };
  agent.connect = (request, options) => connect(request, Object.assign(options, identity));
  return agent;
}

async function createAgent(url: URL): Promise<Agent> {
  const proxy = proxyFor(url);
  if (proxy && !/^https?:/i.test(proxy))
    throw new Error('Only an http:// or https:// proxy can be used. Check HTTPS_PROXY and ALL_PROXY');
  if (proxy && isSecure(url)) return tunnellingAgent(proxy, url);
  if (proxy) return new (await import('http-proxy-agent')).HttpProxyAgent(proxy, KEEP_ALIVE);

  const agent = new (await moduleFor(url)).Agent(KEEP_ALIVE);
  const connect = agent.createConnection.bind(agent);
  agent.createConnection = (...options) => takeSpare(url.origin) ?? connect(...options);
  return agent;
}

/** The connection pool for an address. WebSockets take it too. */
export function agentFor(address: string | URL): Promise<Agent> {
  const url = new URL(String(address).replace(/^ws/, 'http'));
  const agent = agents.get(url.origin) ?? createAgent(url);
  agents.set(url.origin, agent);
  return agent;
}

function takeSpare(origin: string): Socket | undefined {
  const spare = spares.get(origin);
  spares.delete(origin);
  return spare?.writable ? spare.removeAllListeners('timeout').setTimeout(0).ref() : undefined;
}

/** Opens a connection and sends nothing on it, so that the next request finds its handshake done. */
export async function connectAhead(address: string): Promise<void> {
  const url = new URL(address);
  if (proxyFor(url)) return;
  const [agent, net, tls] = await Promise.all([
    agentFor(url),
    import('node:net'),
    isSecure(url) ? import('node:tls') : undefined,
  ]);
  if (spares.get(url.origin)?.writable || Object.keys({ ...agent.freeSockets, ...agent.sockets }).length > 0) return;

  const host = hostOf(url);
  const port = Number(url.port) || (tls ? 443 : 80);
  const socket = tls
    ? tls.connect({ host, port, servername: net.isIP(host) ? undefined : host })
    : net.connect({ host, port });
  // A failure here is left for the request to meet and report.
  socket
    .on('error', () => {})
    .setNoDelay()
    .unref();
  spares.set(
    url.origin,
    socket.setTimeout(IDLE_MS, () => socket.destroy()),
  );
}
