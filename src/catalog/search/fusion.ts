/** Joins what the words say with what the vectors say, and decides which matches are weak. */
import { best } from './best.ts';
import type { KeywordScores } from './keywords.ts';

export interface Fused {
  scores: Float32Array;
  isWeak(at: number): boolean;
}

/** One of the nearest vectors, and the entries of the index that it stands for. */
export interface Near {
  similarity: number;
  entries: number[];
}

/** More than one rare word in a description, and less than one in a name. */
const ENOUGH_WORDS = 0.6;
/** Of the way from a middling neighbour to the very same text, since each embedder has a scale of its own. */
const ENOUGH_MEANING = 0.4;
/** What an entry's nearest vector counts for, and its next. A name and a description that agree are seldom both wrong. */
const SHARES = [1, 0.5];

const highest = (scores: Float32Array) => scores[best(scores, 1)[0] ?? 0] ?? 0;

function meaningScores(nearest: Near[], total: number) {
  // A little under the last neighbour, so that it still counts for more than those beyond it.
  const floor = 0.95 * (nearest.at(-1)?.similarity ?? 0);
  const middling = nearest.length > 2 ? (nearest[nearest.length >> 1]?.similarity ?? 0) : 0;
  const scores = new Float32Array(total);
  const seen = new Uint8Array(total);
  const convincing = new Set<number>();
  for (const { similarity, entries } of nearest) {
    for (const at of entries) {
      scores[at] = (scores[at] ?? 0) + (SHARES[seen[at] ?? 0] ?? 0) * (similarity - floor);
      seen[at] = (seen[at] ?? 0) + 1;
      if (similarity - middling >= ENOUGH_MEANING * (1 - middling)) convincing.add(at);
    }
  }
  return { scores, convincing };
}

/**
 * Each half gives its best entry 1, and the two are added; but the best of a few poor words is not raised to that.
 * Words alone or meaning alone can vouch for a match.
 */
export function fuse(words: KeywordScores, nearest: Near[]): Fused {
  const meaning = meaningScores(nearest, words.scores.length);
  const [topWords, topMeaning] = [Math.max(1, highest(words.scores)), highest(meaning.scores) || 1];
  const enough = Math.min(ENOUGH_WORDS, words.fullMatch || ENOUGH_WORDS);
  return {
    scores: words.scores.map((score, at) => score / topWords + (meaning.scores[at] ?? 0) / topMeaning),
    isWeak: (at) => (words.scores[at] ?? 0) < enough && !meaning.convincing.has(at),
  };
}
