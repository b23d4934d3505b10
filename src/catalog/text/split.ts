import { cut } from '../../core/text.ts';

const BREAKS = [/\n/g, /[.!?;] /g, / /g];

/** Pieces of about equal length and at most `size`, cut at a line's end, else a sentence's, else a word's. */
export function split(text: string, size: number): string[] {
  const pieces: string[] = [];
  let rest = text.trim();
  while (rest.length > size) {
    const even = rest.length / Math.ceil(rest.length / size);
    const head = cut(rest, Math.min(size, Math.ceil(even * 1.25)));
    const ends = BREAKS.map((mark) => ([...head.matchAll(mark)].at(-1)?.index ?? 0) + 1);
    const end = ends.find((at) => at > even / 2) ?? head.length;
    pieces.push(rest.slice(0, end).trim());
    rest = rest.slice(end).trim();
  }
  return rest ? [...pieces, rest] : pieces;
}
