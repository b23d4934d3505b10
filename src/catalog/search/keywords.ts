import type { Parts } from '../../storage/catalog-store.ts';
import { Analyzer } from '../text/analyzer.ts';
import { speller } from '../text/spelling.ts';
import type { Language } from '../text/stop-words.ts';
import { rarity } from './postings.ts';

export type TermKind = 'service-term' | 'chunk-term';

export interface KeywordScores {
  /** One for each entry of the index. The unit is a perfect match on a word that only one entry holds. */
  scores: Float32Array;
  /** About the least that an entry scores when it has every word of the query in the right place. */
  fullMatch: number;
}

const MAX_QUERY_WORDS = 48;
/** What a match counts for when it is not the word that was typed. */
const TRUST = { respelt: 0.8, synonym: 0.6 };

/** How strongly a word counts in a service's name, and anywhere in a passage. */
const IN_PLACE = { 'service-term': 0.7, 'chunk-term': 0.25 };

export class KeywordSearch {
  readonly #parts: Parts;
  readonly #analyzer: Analyzer;
  #speller: ((word: string) => string[]) | undefined;

  constructor(parts: Parts, language: Language) {
    this.#parts = parts;
    this.#analyzer = new Analyzer(language);
  }

  score(query: string, kind: TermKind, total: number, allowed: (entry: number) => boolean): KeywordScores {
    const [scores, best] = [new Float32Array(total), new Float32Array(total)];
    const worthOf = (postings: ArrayLike<number> = []) => rarity(postings.length / 2, total) / rarity(1, total);
    const words = new Map(
      this.#rejoined(this.#analyzer.words(query), kind).map((word) => [this.#analyzer.stem(word), word]),
    );
    let asked = 0;
    for (const word of words.values()) {
      const readings = this.#readings(word, kind);
      const worth = worthOf(readings[0]?.postings);
      asked += worth;
      // An entry gets the best of a word's readings, not their sum.
      best.fill(0);
      for (const { postings, trust } of readings) {
        const weight = trust * Math.min(worth, worthOf(postings));
        for (let at = 0; at < postings.length; at += 2) {
          const entry = postings[at] ?? 0;
          const gain = weight * (postings[at + 1] ?? 0) - (best[entry] ?? 0);
          if (gain <= 0 || !allowed(entry)) continue;
          best[entry] = (best[entry] ?? 0) + gain;
          scores[entry] = (scores[entry] ?? 0) + gain;
        }
      }
    }
    return { scores, fullMatch: asked * IN_PLACE[kind] };
  }

  /** A word that was typed or heard in two pieces, such as "auto escuela", where a piece is unknown and the whole is not. */
  #rejoined(words: string[], kind: TermKind): string[] {
    const isKnown = (word: string) => this.#parts.numbers(kind, this.#analyzer.stem(word)) !== undefined;
    const kept: string[] = [];
    for (const word of words.slice(0, MAX_QUERY_WORDS)) {
      const last = kept.at(-1);
      const isPiece = last !== undefined && isKnown(last + word) && !(isKnown(last) && isKnown(word));
      kept.push(isPiece ? kept.pop() + word : word);
    }
    return kept;
  }

  /** The terms of the index that a word may stand for, the likeliest first. */
  #readings(word: string, kind: TermKind): { postings: Float32Array; trust: number }[] {
    const known = (terms: string[], trust: number) =>
      [...new Set(terms)].flatMap((term) => {
        const postings = this.#parts.numbers(kind, term);
        return postings ? [{ postings, trust }] : [];
      });
    const term = this.#analyzer.stem(word);
    const readings = [...known([term], 1), ...known(this.#analyzer.synonymsOf(term), TRUST.synonym)];
    if (readings.length > 0) return readings;

    this.#speller ??= speller(this.#parts.json<string[]>('whole', 'vocabulary') ?? []);
    const respelt = this.#speller(word).map((near) => this.#analyzer.stem(near));
    return known(respelt, TRUST.respelt);
  }
}
