import * as formats from '../../config/formats.ts';
import { lazily } from '../../core/async.ts';
import { UsageError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { withRetries } from '../../models/with-retries.ts';
import type { Fetch } from '../../net/transport.ts';
import type { App } from './app.ts';

export interface ModelChoice {
  /** `PROVIDER` or `PROVIDER:ID`, from `--model` or `/model`. */
  spec?: string;
  /** The agent's own model, used when neither `spec` nor `VUELTA_MODEL` names one. */
  fallback?: string;
  /** Prefer the vendor's fast model, as voice does. */
  fast?: boolean;
  /** Wraps the HTTP transport, as `--trace-wire` does. */
  wrapFetch?: (fetch: Fetch) => Fetch;
}

export interface OpenModel extends Model {
  /** Gets ready while the user types. It never rejects, and a reply does not depend on it. */
  warmUp?(): Promise<void>;
}

export async function openModel({ config }: App, choice: ModelChoice): Promise<OpenModel> {
  const spec = choice.spec ?? config.read('VUELTA_MODEL', formats.text) ?? choice.fallback ?? 'anthropic';
  const [provider, ...id] = spec.split(':');
  if (provider !== 'anthropic') throw new UsageError(`Unknown model "${spec}".`);

  const { apiKey, baseUrl } = config.endpoint('ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL');
  if (!apiKey) throw new UsageError('There is no key. Run "vuelta keys set ANTHROPIC_API_KEY", or "vuelta demo".');
  const model = id.join(':') || (choice.fast ? 'claude-haiku-5-5' : 'claude-sonnet-5-6');
  const stallSeconds = config.read('VUELTA_STALL_TIMEOUT', formats.seconds);
  const firstWaitMs = (config.read('VUELTA_RETRY_DELAY', formats.seconds) ?? 0.5) * 1000;

  // The SDK loads on first use, so that a chat's first prompt does not wait for it.
  const load = lazily(async () => {
    const { anthropic } = await import('../../models/anthropic/anthropic.ts');
    const { httpFetch } = await import('../../net/transport.ts');
    const fetch = choice.wrapFetch?.(httpFetch);
    return withRetries(
      anthropic({ apiKey, baseUrl, model, fast: choice.fast, stallMs: stallSeconds && stallSeconds * 1000, fetch }),
      { firstWaitMs },
    );
  });
  return {
    name: `anthropic:${model}`,
    reply: async (request, emit) => (await load()).reply(request, emit),
    warmUp: () =>
      load().then(
        () => {},
        () => {},
      ),
  };
}
