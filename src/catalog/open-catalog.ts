/** The catalogue as tools see it. A look-up by id loads no search code. */
import type { Catalog } from '../core/catalog.ts';
import type { Service } from '../core/service.ts';
import type { CatalogStore, Edition } from '../storage/catalog-store.ts';
import { SAMPLE_NOTICE, sampleContents } from './sample.ts';
import type { Searcher } from './search/searcher.ts';

export interface CatalogOptions {
  notify?(message: string): void;
  /** How many passages answer a question, and from how many of the best they are picked. */
  k?: number;
  fetchK?: number;
  /** When set, no search returns more services, whatever its `limit`. */
  maxResults?: number;
}

const DEFAULTS = { k: 3, fetchK: 5, results: 5 };

export function catalogOn(store: CatalogStore, options: CatalogOptions = {}): Catalog {
  const { k = DEFAULTS.k, fetchK = DEFAULTS.fetchK, maxResults } = options;
  let opened: { stamp: string | undefined; searcher: Promise<Searcher> } | undefined;

  function active(): Edition | undefined {
    const edition = store.active();
    if (!edition) options.notify?.(SAMPLE_NOTICE);
    return edition;
  }

  /** Another process may replace the edition, and delete its rows, while it is being read. Then the work is redone. */
  async function steadily<Value>(work: (edition: Edition | undefined) => Value | Promise<Value>): Promise<Value> {
    for (;;) {
      const edition = active();
      const value = await work(edition);
      if (store.active()?.stamp === edition?.stamp) return value;
      opened = undefined;
    }
  }

  const searching = <Value>(work: (searcher: Searcher) => Value | Promise<Value>) =>
    steadily(async (edition) => {
      const { openSearcher } = await import('./search/open-searcher.ts');
      if (!opened || opened.stamp !== edition?.stamp)
        opened = { stamp: edition?.stamp, searcher: openSearcher(store, edition) };
      return work(await opened.searcher);
    });

  const aboutOf = (edition: Edition | undefined) => edition?.about ?? sampleContents().about;

  return {
    revision: () => [active()?.stamp, store.choice().changes, k, fetchK, maxResults].join(' '),
    about: () => aboutOf(active()),
    service: (id) =>
      steadily((edition) => ({
        about: aboutOf(edition),
        service: edition
          ? store.parts(edition.id).json<Service>('service', id)
          : sampleContents().services.find((service) => service.id === id),
      })),
    findServices: ({ text, institution, limit = maxResults ?? DEFAULTS.results }) =>
      searching((searcher) => searcher.services(text, institution, Math.min(limit, maxResults ?? limit))),
    findPassages: (question, _signal, limit = k) =>
      searching((searcher) => searcher.passages(question, store.choice().profile, limit)),
    profile: () => store.choice().profile,
    setProfile: (profile) => store.setProfile(profile),
    passageCounts: () => searching((searcher) => searcher.passageCounts()),
  };
}
