/** Builds a BM25F index: for each term, the entries that hold it and how strongly. */

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** An entry is a list of fields, each a list of terms. `weights` has one number for each field. */
export function postingsOf(entries: string[][][], weights: number[]): Map<string, Float32Array> {
  const usualLengths = weights.map((_, field) => {
    const lengths = entries.map((fields) => fields[field]?.length ?? 0).filter(Boolean);
    return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  });
  const postings = new Map<string, number[]>();
  for (const [position, fields] of entries.entries()) {
    const frequencies = new Map<string, number>();
    for (const [field, terms] of fields.entries()) {
      const length = terms.length / (usualLengths[field] ?? 1);
      const each = (weights[field] ?? 1) / (1 - LENGTH_PENALTY + LENGTH_PENALTY * length);
      for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + each);
    }
    for (const [term, frequency] of frequencies) {
      const list = postings.get(term) ?? [];
      if (list.length === 0) postings.set(term, list);
      list.push(position, frequency / (frequency + SATURATION));
    }
  }
  return new Map([...postings].map(([term, list]) => [term, Float32Array.from(list)]));
}

/** How much a term tells, given how many of `total` entries hold it. */
export const rarity = (holders: number, total: number): number =>
  Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
