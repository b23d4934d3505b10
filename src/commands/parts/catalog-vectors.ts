/** Opens the embedder and the Chroma server that the settings name. Each loads only when it is used. */
import { type Embedder, embedderName } from '../../catalog/embedders/embedder.ts';
import type { MeaningSources } from '../../catalog/search/by-meaning.ts';
import type { Chroma, ChromaSettings } from '../../catalog/vectors/chroma.ts';
import * as formats from '../../config/formats.ts';
import { lazily } from '../../core/async.ts';
import { UsageError } from '../../core/errors.ts';
import type { App } from './app.ts';

const collectionName: formats.Format<string> = {
  expected: '3 to 512 letters, digits, dots, dashes or underscores, with a letter or digit at each end',
  parse: (name) => (/^[a-z\d][\w.-]{1,510}[a-z\d]$/i.test(name) ? name : undefined),
};

export const wantedEmbedder = ({ config }: App): string | undefined => config.read('VUELTA_EMBEDDER', embedderName);

export const firstWaitMs = ({ config }: App): number =>
  (config.read('VUELTA_RETRY_DELAY', formats.seconds) ?? 1) * 1000;

async function localParts(app: App, name: string) {
  const [local, { openDownloads }] = await Promise.all([
    import('../../catalog/embedders/local/local.ts'),
    import('./downloads.ts'),
  ]);
  const model = name.slice('local:'.length);
  return { ...local, model, needs: local.localNeeds(model), downloads: openDownloads(app) };
}

export async function isDownloaded(app: App, name: string): Promise<boolean> {
  const { downloads, needs } = await localParts(app, name);
  return downloads.has(needs);
}

/** Only an import may download: a search is no moment for that question. */
export async function openEmbedder(app: App, name: string, { importing = false } = {}): Promise<Embedder> {
  const { config, terminal } = app;
  if (name.startsWith('local:')) {
    const { downloads, needs, model, localEmbedder } = await localParts(app, name);
    if (!importing && !downloads.has(needs))
      throw new UsageError(`The embedder ${name} is not downloaded. Import the catalogue again to fetch it.`);
    const embedder = localEmbedder(model, await downloads.ensure(needs), config.environment);
    app.onExit(() => embedder.close?.());
    return embedder;
  }
  const { geminiEmbedder, openaiEmbedder } = await import('../../catalog/embedders/remote.ts');
  const model = name.slice(name.indexOf(':') + 1);
  const remote = { model, firstWaitMs: firstWaitMs(app), onRetry: importing ? terminal.warn : undefined };
  return name.startsWith('gemini:')
    ? geminiEmbedder({ ...remote, ...config.endpoint('GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL') })
    : openaiEmbedder({ ...remote, ...config.endpoint('OPENAI_API_KEY', 'OPENAI_BASE_URL') });
}

export function chromaSettings({ config }: App): ChromaSettings | undefined {
  const { apiKey, baseUrl: url } = config.endpoint('CHROMA_API_KEY', 'CHROMA_URL');
  return url
    ? { url, apiKey, collection: config.read('CHROMA_COLLECTION_NAME', collectionName) ?? 'servicios' }
    : undefined;
}

export async function openChroma(app: App): Promise<Chroma | undefined> {
  const settings = chromaSettings(app);
  return settings && new (await import('../../catalog/vectors/chroma.ts')).Chroma(settings);
}

export function meaningSources(app: App): MeaningSources {
  const chroma = chromaSettings(app);
  const opened = new Map<string, () => Promise<Embedder>>();
  return {
    wanted: wantedEmbedder(app),
    chromaAt: chroma && `${chroma.url} ${chroma.collection}`,
    openChroma: () => openChroma(app),
    openEmbedder(name) {
      const open = opened.get(name) ?? lazily(() => openEmbedder(app, name));
      opened.set(name, open);
      return open();
    },
  };
}
