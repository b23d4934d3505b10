import type { ChunkType } from '../../core/catalog.ts';
import { best } from '../search/best.ts';

/** A meaning, with what a search can filter it by. */
export interface Entry {
  hash: string;
  type: ChunkType;
  /** Both are empty for what belongs to no service. */
  service_id: string;
  institution: string;
}

export interface Filter {
  types?: ChunkType[];
  institutions?: string[];
}

/** An entry's position, and the cosine between it and the query. */
export type Neighbour = [position: number, similarity: number];

export interface VectorIndex {
  /** The nearest first. */
  nearest(query: Float32Array, count: number, filter: Filter, signal: AbortSignal): Promise<Neighbour[]>;
}

export const passes = ({ type, institution }: Entry, { types, institutions }: Filter): boolean =>
  (types?.includes(type) ?? true) && (institutions?.includes(institution) ?? true);

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** Compares the query with every vector, which is exact, and at this size quicker than asking a server. */
export function embeddedIndex(entries: Entry[], byHash: Map<string, Float32Array>): VectorIndex {
  const vectors = entries.map(({ hash }) => byHash.get(hash));
  return {
    async nearest(query, count, filter) {
      const similarities = new Float32Array(entries.length);
      const allowed = (at: number) => passes(entries[at] as Entry, filter);
      vectors.forEach((vector, at) => {
        if (vector && allowed(at)) similarities[at] = dot(vector, query);
      });
      return best(similarities, count, allowed).map((at) => [at, similarities[at] ?? 0]);
    },
  };
}
