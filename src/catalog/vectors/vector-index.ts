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

/** Four sums at once, since each addition has to wait for the one before it. The vectors are padded to suit. */
function dot(query: Float32Array, matrix: Float32Array, start: number): number {
  let a = 0,
    b = 0,
    c = 0,
    d = 0;
  for (let n = 0, at = start; n < query.length; n += 4, at += 4) {
    a += (query[n] as number) * (matrix[at] as number);
    b += (query[n + 1] as number) * (matrix[at + 1] as number);
    c += (query[n + 2] as number) * (matrix[at + 2] as number);
    d += (query[n + 3] as number) * (matrix[at + 3] as number);
  }
  return a + b + c + d;
}

/** Compares the query with every vector, which is exact, and at this size as quick as asking a server. */
export function embeddedIndex(entries: Entry[], byHash: Map<string, Float32Array>, dimensions: number): VectorIndex {
  const width = Math.ceil(dimensions / 4) * 4;
  const matrix = new Float32Array(entries.length * width);
  for (const [at, { hash }] of entries.entries()) matrix.set(byHash.get(hash) ?? [], at * width);
  return {
    async nearest(vector, count, { types, institutions }) {
      const query = new Float32Array(width);
      query.set(vector);
      const similarities = new Float32Array(entries.length);
      entries.forEach(({ type, institution }, at) => {
        const passes = (types?.includes(type) ?? true) && (institutions?.includes(institution) ?? true);
        if (passes) similarities[at] = dot(query, matrix, at * width);
      });
      return best(similarities, count).map((at) => [at, similarities[at] ?? 0]);
    },
  };
}
