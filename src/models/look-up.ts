/** Asks a vendor about a model. That proves the address, the key and the name, and costs no tokens. */
import { isJsonObject, type JsonObject } from '../core/messages.ts';
import { leanFetch } from '../net/transport.ts';
import { connectionFailure, httpFailure, refusalIn } from './failures.ts';
import type { Vendor } from './vendors.ts';
import { parsedJson } from './wire.ts';

const API = {
  anthropic: (key: string) => ({
    route: 'v1/models',
    headers: { authorization: `Bearer ${key}`, 'anthropic-version': '2023-06-01' },
  }),
  gemini: (key: string) => ({ route: 'v1beta/models', headers: { 'x-goog-api-key': key } }),
};

export async function lookUp(
  name: keyof typeof API,
  vendor: Vendor,
  key: string,
  signal: AbortSignal,
): Promise<JsonObject> {
  const { route, headers } = API[name](key);
  const broke = (error: unknown): never => {
    throw connectionFailure(vendor, error);
  };
  const id = encodeURIComponent(vendor.modelId.replace(/^models\//, ''));
  const response = await leanFetch(`${vendor.baseUrl}/${route}/${id}`, { headers, signal }).catch(broke);
  const text = await response.text().catch(broke);
  if (!response.ok) throw httpFailure(vendor, refusalIn(text, response.status));
  const model = parsedJson(text);
  if (isJsonObject(model) && (model.id ?? model.name)) return model;
  throw new Error(`${vendor.baseUrl} does not answer as ${vendor.label} would: check ${vendor.urlName}.`);
}
