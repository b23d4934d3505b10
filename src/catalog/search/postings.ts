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
    for (const [field, terms] of fields.entries()) {
      const length = terms.length / (usualLengths[field] ?? 1);
      const each = (weights[field] ?? 1) / (1 - LENGTH_PENALTY + LENGTH_PENALTY * length);
      for (const term of terms) {
        const list = postings.get(term);
        if (!list) postings.set(term, [position, each]);
        else if (list[list.length - 2] !== position) list.push(position, each);
        else list[list.length - 1] = (list[list.length - 1] ?? 0) + each;
      }
    }
  }
  const saturated = (value: number, at: number) => (at % 2 === 0 ? value : value / (value + SATURATION));
  return new Map([...postings].map(([term, list]) => [term, new Float32Array(list).map(saturated)]));
}

/** How much a term tells, given how many of `total` entries hold it. */
export const rarity = (holders: number, total: number): number =>
  Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
