import { wordsOf } from '../text/fold.ts';

/** Two passages that share this much of their words say the same thing. */
const SAME = 0.8;

/** The first `count` of the candidates, where one that repeats a better one gives up its place. */
export function varied<Hit extends { text: string }>(candidates: Hit[], count: number): Hit[] {
  const words = candidates.map(({ text }) => new Set(wordsOf(text)));
  const overlap = (a: Set<string>, b: Set<string>) =>
    [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size);
  const repeats = words.map((own, at) => words.slice(0, at).some((better) => overlap(own, better) >= SAME));
  return [...candidates.filter((_, at) => !repeats[at]), ...candidates.filter((_, at) => repeats[at])].slice(0, count);
}
