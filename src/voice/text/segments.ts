import { type Language, type Locale, languageIn } from './locale.ts';
import { sentencesIn } from './sentences.ts';
import { speakable } from './speakable.ts';

/** What a voice is given at a time. */
export interface Segment {
  written: string;
  spoken: string;
  language: Language;
}

/** Returns a function for the sentences of one text. One too short to tell its language takes that of the last. */
export function segmenter(locale: Locale): (sentences: string[]) => Segment[] {
  let { language } = locale;
  return (sentences) =>
    sentences.flatMap((written) => {
      language = languageIn(written, language);
      const spoken = speakable(written, language === locale.language ? locale : { language });
      return spoken ? { written, spoken, language } : [];
    });
}

export const segmentsIn = (text: string, locale: Locale): Segment[] => segmenter(locale)(sentencesIn(text));
