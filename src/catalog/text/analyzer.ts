import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { withoutLinks, wordsOf } from './fold.ts';
import { type Language, STOP_WORDS } from './stop-words.ts';
import { SYNONYMS } from './synonyms.ts';

/** The stemmers know suffixes by their accents, which folding removed, so the regular ones are put back. */
const STEMMERS: Record<Language, (word: string) => string> = {
  es: (word) => spanish(word.replace(/cion$/, 'ción').replace(/logia(s?)$/, 'logía$1')),
  pt: (word) => portuguese(word.replace(/c(ao|oes)$/, 'ção').replace(/(ao|oes)$/, 'ão')),
  en: english,
};

/** Turns text into index terms, in the same way for a catalogue and for a query. */
export class Analyzer {
  readonly #language: Language;
  readonly #stems = new Map<string, string>();
  #synonyms: string[][] | undefined;

  constructor(language: Language) {
    this.#language = language;
  }

  /** The folded words that carry meaning. */
  words(text: string): string[] {
    const stopWords = STOP_WORDS[this.#language];
    return wordsOf(withoutLinks(text)).filter((word) => word.length <= 40 && !stopWords.has(word));
  }

  stem(word: string): string {
    let stem = this.#stems.get(word);
    if (stem === undefined) {
      stem = STEMMERS[this.#language](word);
      this.#stems.set(word, stem);
    }
    return stem;
  }

  terms(text: string): string[] {
    return this.words(text).map((word) => this.stem(word));
  }

  /** Every word that has been stemmed so far. */
  vocabulary(): string[] {
    return [...this.#stems.keys()];
  }

  synonymsOf(term: string): string[] {
    this.#synonyms ??= SYNONYMS[this.#language].split(',').map((group) => this.terms(group));
    return this.#synonyms.flatMap((group) => (group.includes(term) ? group.filter((other) => other !== term) : []));
  }
}
