import type { Chunk, Found, FoundServices, Profile } from '../../core/catalog.ts';
import type { About, Service } from '../../core/service.ts';
import type { Parts } from '../../storage/catalog-store.ts';
import type { Outline } from '../indexing.ts';
import { rulesFor } from '../text/stop-words.ts';
import { institutionsNamed } from './institutions.ts';
import { KeywordSearch } from './keywords.ts';

/** Searches one edition of a catalogue. */
export class Searcher {
  readonly #about: About;
  readonly #parts: Parts;
  readonly #outline: Outline;
  readonly #keywords: KeywordSearch;

  constructor(about: About, parts: Parts) {
    this.#about = about;
    this.#parts = parts;
    this.#outline = parts.json<Outline>('whole', 'outline') ?? { ids: [], institutions: [], owners: [], types: [] };
    this.#keywords = new KeywordSearch(parts, rulesFor(about.language));
  }

  async services(text: string, institution: string | undefined, limit: number): Promise<FoundServices> {
    const about = this.#about;
    const { ids, institutions } = this.#outline;
    const all = [...new Set(institutions)].filter(Boolean);
    const wanted = institution ? institutionsNamed(institution, all) : undefined;
    if (wanted?.length === 0) return { about, hits: [], institutions: all };
    const allowed = [...ids.keys()].filter((at) => wanted?.includes(institutions[at] ?? '') ?? true);
    const { scores, coverage } = this.#keywords.score(text, 'service-term', ids.length);
    const ranked = text
      ? allowed.filter((at) => scores[at]).sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))
      : allowed;
    const hits = ranked.slice(0, limit).flatMap((at) => {
      const service = this.#parts.json<Service>('service', ids[at] ?? '');
      return service ? [{ ...service, weak: text !== '' && (coverage[at] ?? 0) < 0.4 }] : [];
    });
    return { about, hits, total: text ? undefined : allowed.length };
  }

  async passages(question: string, profile: Profile, limit: number): Promise<Found<Chunk>> {
    const { types } = this.#outline;
    const { scores, coverage } = this.#keywords.score(question, 'chunk-term', types.length);
    const hits = [...types.keys()]
      .filter((at) => scores[at] && (profile === 'chunks' || types[at] === 'pregunta_respuesta'))
      .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))
      .slice(0, limit)
      .flatMap((at) => {
        const chunk = this.#parts.json<Chunk>('chunk', String(at));
        return chunk ? [{ ...chunk, weak: (coverage[at] ?? 0) < 0.4 }] : [];
      });
    return { about: this.#about, hits };
  }

  passageCounts(): Record<Profile, number> {
    const { types } = this.#outline;
    return { chunks: types.length, qa: types.filter((type) => type === 'pregunta_respuesta').length };
  }
}
