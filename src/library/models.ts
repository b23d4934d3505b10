/** The vendors as the command opens them, with its default models and its retries. An SDK loads at the first reply. */
import { lazily } from '../core/async.ts';
import type { Model } from '../core/model.ts';
import { embeddedApp } from './embedded-app.ts';

/** Each one left out comes from the vendor's usual variable, or is the command's default. */
export interface ModelOptions {
  model?: string;
  apiKey?: string;
  baseUrl?: string;
}

function vendor(provider: string, keyName: string, urlName: string, { model, apiKey, baseUrl }: ModelOptions): Model {
  const { app } = embeddedApp({
    env: { ...(apiKey && { [keyName]: apiKey }), ...(baseUrl && { [urlName]: baseUrl }) },
  });
  const endpoint = app.config.endpoint(keyName, urlName);
  const isOwnServer = provider === 'openai' && endpoint.baseUrl;
  if (!endpoint.apiKey && !isOwnServer) throw new Error(`${provider}() has no key. Set ${keyName}, or pass apiKey.`);

  let name = model ? `${provider}:${model}` : provider;
  const open = lazily(async () => (await import('../commands/parts/model.ts')).openModel(app, { spec: name }));
  return {
    get name() {
      return name;
    },
    async reply(request, emit) {
      const opened = await open();
      const reply = await opened.reply(request, emit);
      name = opened.name;
      return reply;
    },
  };
}

export const anthropic = (options: ModelOptions = {}): Model =>
  vendor('anthropic', 'ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', options);

export const gemini = (options: ModelOptions = {}): Model =>
  vendor('gemini', 'GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL', options);

/** OpenAI, or with `baseUrl` any compatible server. */
export const openai = (options: ModelOptions = {}): Model =>
  vendor('openai', 'OPENAI_API_KEY', 'OPENAI_BASE_URL', options);
