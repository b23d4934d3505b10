/** One written sentence as it should be heard. Voices misread figures and signs, each in its own way. */
import { abbreviationsInWords } from './abbreviations.ts';
import { codesInWords } from './codes.ts';
import { datesInWords } from './dates.ts';
import { linksInWords } from './links.ts';
import type { Language, Locale } from './locale.ts';
import { moneyInWords } from './money.ts';
import { minusInWords, quantitiesInWords } from './quantities.ts';
import { timesInWords } from './times.ts';

const EMOJI =
  /[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\p{Me}\p{Cf}]|\p{Variation_Selector}/gu;
const LONGEST_RUN = 200;
const ENTITIES: Record<string, string> = { amp: '&', nbsp: ' ', lt: '<', gt: '>', quot: '"' };
const SIGNS: Record<Language, Record<string, string>> = {
  es: {
    '&': 'y',
    '+': 'más',
    '=': 'igual a',
    '×': 'por',
    '÷': 'entre',
    '≈': 'aproximadamente',
    '@': 'arroba',
    '%': 'por ciento',
    '€': 'euros',
  },
  en: {
    '&': 'and',
    '+': 'plus',
    '=': 'equals',
    '×': 'times',
    '÷': 'divided by',
    '≈': 'about',
    '@': 'at',
    '%': 'percent',
    '€': 'euros',
  },
};

function withoutMarkup(text: string): string {
  if (/^[\s|:*_=-]*$/.test(text)) return '';
  return (
    text
      .replace(/^\s*(?:(?:#{1,6}|>+|[-*+•]|\[[ xX]\])\s+)+/, '')
      .replace(/^(\**)(\d{1,2})[.)]\s+/, '$1$2: ')
      .replace(/<\/?[a-z][a-z\d]*(?: [^<>]*=[^<>]*)? ?\/?>|\[\^?\d+\]/gi, ' ')
      .replace(/&(amp|nbsp|lt|gt|quot);/g, (_, name) => ENTITIES[name] ?? '')
      .replace(/\\(?=\p{P})|`|~~/gu, '')
      // Stars come in pairs as emphasis. One left over before digits is a key to dial.
      .replace(/\*\*(\*?[^*]+(?:\*[^*]+)*?)\*\*/g, '$1')
      .replace(/(?<![\p{L}\d*])\*([^*]*[^*\s(])\*(?![\p{L}\d])/gu, '$1')
      .replace(/\*{2,}/g, '')
      .replace(/^\s*\||\|\s*$/g, '')
      .replace(/\s*\|\s*/g, ', ')
  );
}

function withoutSigns(text: string, { language }: Locale): string {
  return text
    .replace(/[&+=×÷≈@%€]/g, (sign) => ` ${SIGNS[language][sign]} `)
    .replace(/\s[-–—→]+>?\s|[—→]/g, ', ')
    .replace(/[^\p{L}\p{M}\s.,;:!?¿¡'’"“”«»()…-]/gu, ' ')
    .replace(/\(\s*\)/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ (?=[.,;:!?)])|(?<=[(¿¡]) /g, '')
    .replace(/[,:](?=[,.:])/g, '')
    .replace(/^[\s,.;:-]+|[\s,]+$/g, '');
}

// The order matters: each step takes the figures that are its own, and leaves the rest to the next.
const STEPS = [
  linksInWords,
  withoutMarkup,
  abbreviationsInWords,
  datesInWords,
  timesInWords,
  minusInWords,
  moneyInWords,
  codesInWords,
  quantitiesInWords,
  withoutSigns,
];

/** Nobody listens to a whole hash or key, and the patterns above are slow on one. Its ends may hold a link's brackets. */
const shortened = (run: string) => (run.length > LONGEST_RUN ? run.slice(0, LONGEST_RUN - 10) + run.slice(-10) : run);

/** Empty when there is nothing to say, as for a rule or a row of emoji. */
export function speakable(sentence: string, locale: Locale): string {
  const plain = sentence
    .replace(/\S+/g, shortened)
    .normalize('NFC')
    .replace(EMOJI, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[‐‑]/g, '-')
    .replace(/[¼-¾]/g, (fraction) => ` ${fraction.normalize('NFKD').replace('⁄', '/')}`)
    .trim();
  const spoken = STEPS.reduce((text, step) => step(text, locale), plain);
  if (!/\p{L}/u.test(spoken)) return '';
  // An abbreviation may have taken the full stop with it.
  return plain.endsWith('.') && /\p{L}$/u.test(spoken) ? `${spoken}.` : spoken;
}
