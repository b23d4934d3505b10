import type { Config } from '../../config/config.ts';
import * as formats from '../../config/formats.ts';
import { UsageError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { isVendor, VENDOR_NAMES, VENDORS } from '../../models/vendors.ts';
import type { Fetch } from '../../net/transport.ts';
import type { App } from './app.ts';
import { openHostedModel } from './hosted-model.ts';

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
  /** Where its requests go, if it makes any. */
  baseUrl?: string;
  /** Gets ready while the user types. It never rejects, and a reply does not depend on it. */
  warmUp?(): Promise<void>;
}

/** The model that the user named, else the first vendor that has a key. A base URL alone selects nothing. */
export function chosenSpec(config: Config, { spec, fallback }: ModelChoice): string | undefined {
  const named = spec ?? config.read('VUELTA_MODEL', formats.text) ?? fallback;
  return named ?? VENDOR_NAMES.find((name) => config.read(VENDORS[name].keyName, formats.key));
}

/** An id may have colons of its own, as `qwen3:4b` has. */
export function splitSpec(spec: string): { provider: string; id: string } {
  const [provider = '', ...id] = spec.trim().split(':');
  return { provider: provider.toLowerCase(), id: id.join(':') };
}

const LIKELY_PROVIDERS = { anthropic: /^claude-/, gemini: /^gemini-/, openai: /^gpt-/, local: /\.gguf$/i };

export function unknownModel(spec: string): UsageError {
  const [likely] = Object.entries(LIKELY_PROVIDERS).find(([, pattern]) => pattern.test(spec)) ?? [];
  const remedy = likely
    ? `Did you mean ${likely}:${spec}?`
    : 'Use anthropic, gemini, openai (also for a server such as Ollama) or local, each with an optional :ID; human; or script:FILE.';
  return new UsageError(`Unknown model "${spec}". ${remedy}`);
}

export async function openModel(app: App, choice: ModelChoice): Promise<OpenModel> {
  const spec = chosenSpec(app.config, choice);
  if (spec === undefined) return (await import('./first-run.ts')).firstRun(app, choice);
  const { provider, id } = splitSpec(spec);
  if (isVendor(provider)) return openHostedModel(app, provider, id, choice);
  if (provider === 'local') return (await import('./local-model.ts')).openLocalModel(app, id, choice);
  if (provider === 'human') return (await import('./lab-models.ts')).openHumanModel(app);
  if (provider === 'script') return (await import('./lab-models.ts')).openScriptModel(app, id);
  throw unknownModel(spec);
}
