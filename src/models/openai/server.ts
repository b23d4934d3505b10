/** Requests to a server that speaks OpenAI's API. */
import { messageOf } from '../../core/errors.ts';
import { isJsonObject } from '../../core/messages.ts';
import { ModelError } from '../../core/model.ts';
import { type Fetch, leanFetch } from '../../net/transport.ts';
import { connectionFailure, httpFailure, refusalIn } from '../failures.ts';
import type { Vendor } from '../vendors.ts';
import { parsedJson, wellFormedJson } from '../wire.ts';

/** Resolves only with a successful response. With a body it is a POST. */
export type Server = (route: string, signal: AbortSignal, body?: object) => Promise<Response>;

export function openServer(vendor: Vendor, apiKey: string | undefined, fetch: Fetch = leanFetch): Server {
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  let root = vendor.baseUrl;

  return async (route, signal, body) => {
    const init = { headers, signal, ...(body && { method: 'POST', body: wellFormedJson(JSON.stringify(body)) }) };
    const broke = (error: unknown): never => {
      throw connectionFailure(vendor, error);
    };
    let response = await fetch(`${root}/${route}`, init).catch(broke);
    // Ollama and LM Studio show their address without the /v1 that it needs.
    if (response.status === 404 && new URL(root).pathname === '/') {
      await response.text().catch(broke);
      root += '/v1';
      response = await fetch(`${root}/${route}`, init).catch(broke);
    }
    if (response.ok && response.headers.get('content-type')?.startsWith('text/html')) {
      await response.text().catch(broke);
      throw new ModelError(`${root} answers with a web page, not as a model: check ${vendor.urlName}.`, 'permanent');
    }
    if (response.ok) return response;
    throw httpFailure(vendor, refusalIn(await response.text().catch(broke), response.status, response.headers));
  };
}

/** The names of the chat models that a server has. */
export async function servedModels(server: Server, signal: AbortSignal): Promise<string[]> {
  const body = parsedJson(await (await server('models', signal)).text());
  const models: unknown[] = isJsonObject(body) && Array.isArray(body.data) ? body.data : [];
  return models.flatMap((model) => (isJsonObject(model) ? String(model.id) : [])).filter((id) => !/embed/i.test(id));
}

/** Sends a request with nothing in it. A server that refuses it for that, and not for its key, has accepted the key. */
export async function checkKey(server: Server, signal: AbortSignal): Promise<void> {
  try {
    await (await server('chat/completions', signal, {})).text();
  } catch (error) {
    if (!messageOf(error).includes('refused the request (400')) throw error;
  }
}
