/** Reading one written number, whichever way its digits are grouped. */
import { englishNumber } from './english-numbers.ts';
import { decimalMark, type Language, type Locale } from './locale.ts';
import { type Gender, spanishNumber } from './spanish-numbers.ts';

export const NUMERAL = String.raw`\d{1,3}(?: \d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*`;
const LONGEST_QUANTITY = 15;

export interface Numeral {
  integer: string;
  fraction: string;
}

export const cardinal = (n: number, language: Language, gender?: Gender): string =>
  language === 'es' ? spanishNumber(n, gender) : englishNumber(n);

export const digitByDigit = (digits: string, language: Language): string =>
  [...digits].map((digit) => cardinal(Number(digit), language)).join(' ');

/** Only the likes of "3.142" and "3,142" are ambiguous, and `mark` decides those. Nothing means no number, as in "1.2.3". */
export function parseNumeral(written: string, mark?: '.' | ','): Numeral | undefined {
  const text = written.replaceAll(' ', '');
  const [, head = text, last, tail = ''] = /^(.*)([.,])(\d+)$/.exec(text) ?? [];
  const isGrouped = (digits: string) => /^[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*$/.test(digits);
  // Nobody writes one and a half as "1,500", so a closing zero means thousands in any locale.
  if (isGrouped(text) && (last !== mark || /\D/.test(head) || tail.endsWith('0')))
    return { integer: text.replace(/\D/g, ''), fraction: '' };
  if (/^\d+$/.test(head) || (isGrouped(head) && !head.includes(last ?? '')))
    return { integer: head.replace(/\D/g, ''), fraction: tail };
  return undefined;
}

export function numeralInWords({ integer, fraction }: Numeral, locale: Locale, gender?: Gender): string {
  const { language } = locale;
  if (integer.length > LONGEST_QUANTITY) return digitByDigit(integer + fraction, language);
  if (!fraction) return cardinal(Number(integer), language, gender);
  const mark = language === 'en' ? 'point' : decimalMark(locale) === ',' ? 'coma' : 'punto';
  const asNumber = language === 'es' && /^[1-9]\d?$/.test(fraction);
  const decimals = asNumber ? spanishNumber(Number(fraction)) : digitByDigit(fraction, language);
  return `${cardinal(Number(integer), language)} ${mark} ${decimals}`;
}

/** "Dos millones de pesos", but "dos millones cien pesos". */
export const counting = (number: string, noun: string): string =>
  `${number}${/ill(ón|ones)$/.test(number) ? ' de' : ''} ${noun}`;
