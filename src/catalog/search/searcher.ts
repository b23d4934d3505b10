import type { Chunk, ChunkType, Found, FoundServices, Profile, ServiceQuery } from '../../core/catalog.ts';
import { messageOf } from '../../core/errors.ts';
import type { About, Service } from '../../core/service.ts';
import type { Parts } from '../../storage/catalog-store.ts';
import { EmbedderMismatch } from '../embedders/embedder.ts';
import type { Outline } from '../indexing.ts';
import { rulesFor } from '../text/stop-words.ts';
import type { Filter } from '../vectors/vector-index.ts';
import { best } from './best.ts';
import type { ByMeaning } from './by-meaning.ts';
import { fuse } from './fusion.ts';
import { institutionsNamed } from './institutions.ts';
import { KeywordSearch } from './keywords.ts';
import { varied } from './variety.ts';

export interface PassageQuery {
  text: string;
  profile: Profile;
  limit: number;
  /** From how many of the best they are picked. */
  candidates: number;
}

const OF_SERVICES: ChunkType[] = ['servicio_principal', 'variacion_servicio'];
const EMPTY: Outline = { ids: [], institutions: [], acronyms: {}, owners: [], types: [] };

/** Searches one edition of a catalogue. */
export class Searcher {
  readonly #about: About;
  readonly #parts: Parts;
  readonly #outline: Outline;
  readonly #keywords: KeywordSearch;
  readonly #byMeaning: ByMeaning | undefined;
  #sections: number[][] | undefined;

  constructor(about: About, parts: Parts, byMeaning?: ByMeaning) {
    this.#about = about;
    this.#parts = parts;
    this.#outline = parts.json<Outline>('whole', 'outline') ?? EMPTY;
    this.#keywords = new KeywordSearch(parts, rulesFor(about.language));
    this.#byMeaning = byMeaning;
  }

  async services(
    { text, institution, limit }: ServiceQuery & { limit: number },
    signal: AbortSignal,
  ): Promise<FoundServices> {
    const about = this.#about;
    const { ids, institutions, acronyms } = this.#outline;
    const all = institution ? [...new Set(institutions)].filter(Boolean) : [];
    const wanted = institution ? institutionsNamed(institution, all, acronyms) : undefined;
    if (wanted?.length === 0) return { about, hits: [], institutions: all };
    const allowed = (at: number) => wanted?.includes(institutions[at] ?? '') ?? true;
    const hit = (at: number, weak: boolean) => {
      const service = this.#parts.json<Service>('service', ids[at] ?? '');
      return service ? [{ ...service, weak }] : [];
    };
    if (!text || ids.length === 0) {
      const listed = [...ids.keys()].filter(allowed);
      return { about, hits: listed.slice(0, limit).flatMap((at) => hit(at, false)), total: listed.length };
    }

    const { nearest, degraded } = await this.#nearest(text, { types: OF_SERVICES, institutions: wanted }, signal);
    const near = nearest.map(({ similarity, owner }) => ({ similarity, entries: [owner] }));
    const { scores, isWeak } = fuse(this.#keywords.score(text, 'service-term', ids.length, allowed), near);
    return { about, degraded, hits: best(scores, limit).flatMap((at) => hit(at, isWeak(at))) };
  }

  async passages({ text, profile, limit, candidates }: PassageQuery, signal: AbortSignal): Promise<Found<Chunk>> {
    const { types } = this.#outline;
    const only: ChunkType[] | undefined = profile === 'qa' ? ['pregunta_respuesta'] : undefined;
    const allowed = (at: number) => !only || types[at] === only[0];
    const { nearest, degraded } = await this.#nearest(text, { types: only }, signal);
    const near = nearest.map(({ similarity, owner, passage }) => ({
      similarity,
      entries: passage < 0 ? this.#sectionsOf(owner) : [passage],
    }));
    const { scores, isWeak } = fuse(this.#keywords.score(text, 'chunk-term', types.length, allowed), near);
    const hits = best(scores, Math.max(limit, candidates)).flatMap((at) => {
      const chunk = this.#parts.json<Chunk>('chunk', String(at));
      return chunk ? [{ ...chunk, weak: isWeak(at) }] : [];
    });
    return { about: this.#about, degraded, hits: varied(hits, limit) };
  }

  passageCounts(): Record<Profile, number> {
    const { types } = this.#outline;
    return { chunks: types.length, qa: types.filter((type) => type === 'pregunta_respuesta').length };
  }

  /** The sections of a service are as near as the service is, and the question's words choose among them. */
  #sectionsOf(service: number): number[] {
    if (!this.#sections) {
      const { ids, owners, types } = this.#outline;
      this.#sections = ids.map(() => []);
      for (const [at, owner] of owners.entries())
        if (types[at] !== 'pregunta_respuesta') this.#sections[owner]?.push(at);
    }
    return this.#sections[service] ?? [];
  }

  /** When the embedder or the vector store is down, keywords still answer. The wrong embedder is an error. */
  async #nearest(text: string, filter: Filter, signal: AbortSignal) {
    try {
      return { nearest: (await this.#byMeaning?.(text, filter, signal)) ?? [] };
    } catch (error) {
      if (signal.aborted || error instanceof EmbedderMismatch) throw error;
      return { nearest: [], degraded: `Searching by keywords alone. ${messageOf(error)}` };
    }
  }
}
