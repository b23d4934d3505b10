import type { CatalogStore, Edition, Parts } from '../../storage/catalog-store.ts';
import { passagesOf } from '../chunks.ts';
import { partsOf } from '../indexing.ts';
import { sampleContents } from '../sample.ts';
import type { MeaningSources } from './by-meaning.ts';
import { Searcher } from './searcher.ts';

/** The sample is small enough to index in memory, which leaves the user's database alone. */
function sampleParts(): Parts {
  const parts = partsOf(sampleContents(), passagesOf(sampleContents()));
  const values = new Map(parts.map(([kind, key, value]) => [`${kind} ${key}`, value]));
  return {
    json: (kind, key) => JSON.parse(String(values.get(`${kind} ${key}`) ?? null)) ?? undefined,
    numbers: (kind, key) => values.get(`${kind} ${key}`) as Float32Array | undefined,
  };
}

export async function openSearcher(
  store: CatalogStore,
  edition: Edition | undefined,
  sources?: MeaningSources,
): Promise<Searcher> {
  if (!edition) return new Searcher(sampleContents().about, sampleParts());
  const byMeaning =
    sources && edition.embedder ? (await import('./by-meaning.ts')).byMeaningOf(store, edition, sources) : undefined;
  return new Searcher(edition.about, store.parts(edition.id), byMeaning);
}
