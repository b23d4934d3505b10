/** A model behind HTTP, set up from the user's settings. */
import type { Config, Endpoint } from '../../config/config.ts';
import * as formats from '../../config/formats.ts';
import { lazily, withTimeout } from '../../core/async.ts';
import { UsageError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { VENDORS, type VendorName, vendorAt } from '../../models/vendors.ts';
import { withRetries } from '../../models/with-retries.ts';
import { withTrimming } from '../../models/with-trimming.ts';
import type { Fetch } from '../../net/transport.ts';
import type { App } from './app.ts';
import type { ModelChoice, OpenModel } from './model.ts';

const LISTING_PATIENCE_MS = 5000;

export const endpointOf = (config: Config, name: VendorName): Endpoint =>
  config.endpoint(VENDORS[name].keyName, VENDORS[name].urlName);

/** Only a server of the user's own works without a key. */
export function usableEndpoint(config: Config, name: VendorName): Endpoint {
  const endpoint = endpointOf(config, name);
  if (endpoint.apiKey || (name === 'openai' && endpoint.baseUrl)) return endpoint;
  const { label, keyName, urlName } = VENDORS[name];
  const other =
    name === 'openai' ? `set ${urlName} for a server such as Ollama` : 'use --model local, which needs none';
  throw new UsageError(`There is no key for ${label}. Run "vuelta keys set ${keyName}", or ${other}.`);
}

export async function modelsAt({ apiKey, baseUrl }: Endpoint, signal: AbortSignal): Promise<string[]> {
  const { openServer, servedModels } = await import('../../models/openai/server.ts');
  const server = openServer(vendorAt('openai', { baseUrl }), apiKey);
  return withTimeout(LISTING_PATIENCE_MS, signal, (signal) => servedModels(server, signal));
}

/** A server of the user's own does not have the vendor's default, so it is asked what it has. */
export async function defaultModelId(name: VendorName, endpoint: Endpoint, signal: AbortSignal, fast = false) {
  if (!endpoint.apiKey) return (await modelsAt(endpoint, signal).catch(() => []))[0] ?? 'default';
  return fast ? VENDORS[name].fastModelId : VENDORS[name].modelId;
}

type AdapterOptions = Endpoint & { model: string; fast?: boolean; stallMs?: number; fetch?: Fetch };

async function adapter(name: VendorName, options: AdapterOptions): Promise<Model> {
  const keyed = { ...options, apiKey: options.apiKey ?? '' };
  if (name === 'anthropic') return (await import('../../models/anthropic/anthropic.ts')).anthropic(keyed);
  if (name === 'gemini') return (await import('../../models/gemini/gemini.ts')).gemini(keyed);
  const { withCutWarning } = await import('../../models/with-cut-warning.ts');
  return withCutWarning((await import('../../models/openai/openai.ts')).openai(options));
}

export async function openHostedModel(app: App, name: VendorName, id: string, choice: ModelChoice): Promise<OpenModel> {
  const { config } = app;
  const { fast, wrapFetch } = choice;
  const endpoint = usableEndpoint(config, name);
  const model = id || (await defaultModelId(name, endpoint, app.signal, fast));
  const stallSeconds = config.read('VUELTA_STALL_TIMEOUT', formats.seconds);
  const firstWaitMs = (config.read('VUELTA_RETRY_DELAY', formats.seconds) ?? 0.5) * 1000;
  const window = config.read('VUELTA_CONTEXT_WINDOW', formats.count);

  // The SDK loads on first use, so that a chat's first prompt does not wait for it.
  const load = lazily(async () => {
    const fetch = wrapFetch?.((await import('../../net/transport.ts')).httpFetch);
    const bare = await adapter(name, { ...endpoint, model, fast, fetch, stallMs: stallSeconds && stallSeconds * 1000 });
    return withTrimming(withRetries(bare, { firstWaitMs }), { window });
  });
  return {
    name: `${name}:${model}`,
    baseUrl: vendorAt(name, endpoint).baseUrl,
    reply: async (request, emit) => (await load()).reply(request, emit),
    warmUp: async () => void (await load().catch(() => {})),
  };
}
