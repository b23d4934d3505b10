/** Joins what the words say with what the vectors say, and decides which matches are weak. */
import type { KeywordScores } from './keywords.ts';

export interface Fused {
  scores: Float32Array;
  isWeak(at: number): boolean;
}

/** Below this share of the query's words, a match needs its meaning to vouch for it. */
const ENOUGH_COVERAGE = 0.4;

const highest = (scores: Float32Array) => scores.reduce((most, score) => Math.max(most, score), 0);

/** `similarities` is zero for whatever was not among the `nearest`. */
export function fuse(
  { scores, coverage }: KeywordScores,
  similarities: Float32Array,
  nearest: { similarity: number }[],
): Fused {
  if (nearest.length === 0) return { scores, isWeak: (at) => (coverage[at] ?? 0) < ENOUGH_COVERAGE };
  const floor = 0.95 * (nearest.at(-1)?.similarity ?? 0);
  const [topScore, topSimilarity] = [highest(scores) || 1, highest(similarities)];
  const closeness = (at: number) => Math.max(0, (similarities[at] ?? 0) - floor) / (topSimilarity - floor || 1);
  return {
    scores: scores.map((score, at) => score / topScore + closeness(at)),
    isWeak: (at) => (coverage[at] ?? 0) < ENOUGH_COVERAGE,
  };
}
