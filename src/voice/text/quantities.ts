/** Every number that is not money, a date, a time or a code, with its unit or the noun that it counts. */
import { englishOrdinal, englishYear } from './english-numbers.ts';
import { decimalMark, type Locale, whole } from './locale.ts';
import { counting, NUMERAL, numeralInWords, parseNumeral } from './numerals.ts';
import { genderOf, spanishOrdinal } from './spanish-numbers.ts';

/** How each is written, then its Spanish and English names. What is in brackets belongs to the plural. */
const UNITS = [
  ['km/h', 'kilómetro(s) por hora', 'kilometer(s) per hour'],
  ['mph', 'milla(s) por hora', 'mile(s) per hour'],
  ['[°º] ?C', 'grado(s) Celsius', 'degree(s) Celsius'],
  ['[°º] ?F', 'grado(s) Fahrenheit', 'degree(s) Fahrenheit'],
  ['°', 'grado(s)', 'degree(s)'],
  ['m[²2]', 'metro(s) cuadrado(s)', 'square meter(s)'],
  ['km', 'kilómetro(s)', 'kilometer(s)'],
  ['cm', 'centímetro(s)', 'centimeter(s)'],
  ['mm', 'milímetro(s)', 'millimeter(s)'],
  ['kg', 'kilo(s)', 'kilogram(s)'],
  ['mg', 'miligramo(s)', 'milligram(s)'],
  ['ml', 'mililitro(s)', 'milliliter(s)'],
  ['mins?', 'minuto(s)', 'minute(s)'],
  ['h|hs|hrs?', 'hora(s)', 'hour(s)'],
  ['m', 'metro(s)', 'meter(s)'],
  ['g', 'gramo(s)', 'gram(s)'],
  ['MB', 'megabyte(s)', 'megabyte(s)'],
  ['GB', 'gigabyte(s)', 'gigabyte(s)'],
].map(([written, es = '', en = '']) => ({
  pattern: new RegExp(`(\\d[\\d.,]*) ?(?:${written})(?![\\p{L}\\d])`, 'gu'),
  es,
  en,
}));

const WORDS = {
  es: {
    to: 'a',
    minus: 'menos',
    percent: 'por ciento',
    dot: 'punto',
    slash: 'barra',
    by: 'por',
    over: 'entre',
    power: 'elevado a',
  },
  en: {
    to: 'to',
    minus: 'minus',
    percent: 'percent',
    dot: 'dot',
    slash: 'slash',
    by: 'times',
    over: 'divided by',
    power: 'to the power of',
  },
};
const FRACTIONS: Record<string, { es: string; en: string }> = {
  '1/2': { es: 'medio', en: 'one half' },
  '1/3': { es: 'un tercio', en: 'one third' },
  '2/3': { es: 'dos tercios', en: 'two thirds' },
  '1/4': { es: 'un cuarto', en: 'one quarter' },
  '3/4': { es: 'tres cuartos', en: 'three quarters' },
};
/** After one of these a number is a label, and agrees with nothing: "el paso uno requiere". */
const LABEL = /(número|paso|opción|línea|artículo|planta|piso|puerta|ventanilla|recordatorio|tipo|nivel|zona) $/i;
const ENGLISH_YEAR =
  /(?<=\b(?:in|since|until|by|of|from|year|before|after) )(1[5-9]|20)\d\d(?![\d,.]\d|\d| [a-z]+s\b)/gi;
const SPANISH_ORDINAL = whole(String.raw`(\d{1,3})\.?(º|ª|er|ro|ra|do|da|to|ta)`);

function withOrdinals(text: string, { language }: Locale): string {
  if (language === 'en') return text.replace(/\b(\d{1,6})(st|nd|rd|th)\b/g, (_, n) => englishOrdinal(Number(n)));
  return text.replace(SPANISH_ORDINAL, (written, n, ending, at, all) => {
    const next = /^ (\p{L}+)/u.exec(all.slice(at + written.length))?.[1] ?? '';
    return spanishOrdinal(Number(n), /[ªa]$/.test(ending) ? 'feminine' : genderOf(next, 1) && 'masculine');
  });
}

function withUnits(text: string, { language }: Locale): string {
  const named = (name: string, count: string) => `${count} ${name.replaceAll('(s)', count === '1' ? '' : 's')}`;
  return UNITS.reduce((rest, unit) => rest.replace(unit.pattern, (_, count) => named(unit[language], count)), text);
}

export function quantitiesInWords(text: string, locale: Locale): string {
  const { language } = locale;
  const words = WORDS[language];
  const prepared = withOrdinals(withUnits(text, locale), locale)
    .replace(/(?<=\d) ?%/g, ` ${words.percent}`)
    .replace(/(?<=\d) \/ (?=\d)|(?<=\d)\/(?=\d[\d.,]* ?=)/g, ` ${words.over} `)
    .replace(/(?<=\d) ?\^ ?(?=\d)/g, ` ${words.power} `)
    .replace(/(?<![\d/])\d\/\d(?![\d/])/g, (fraction) => FRACTIONS[fraction]?.[language] ?? fraction)
    .replace(/(?<=\d)\/(?=\d)/g, ` ${words.slash} `)
    .replace(/(?<=\d) ?[x×*] ?(?=\d)/g, ` ${words.by} `)
    .replace(/(?<=\d) [-−] (?=\d[\d.,]* (?:=|es|is|son)\s)/g, ` ${words.minus} `)
    .replace(/(?<=\d) ?[-–] ?(?=\d)/g, ` ${words.to} `)
    .replace(/(?<=\p{L})-?(?=\d)|(?<=\d)(?=\p{L})/gu, ' ')
    .replace(ENGLISH_YEAR, (year) => (language === 'en' ? englishYear(Number(year)) : year));

  return prepared.replace(new RegExp(`(${NUMERAL})(?: (\\p{L}+))?`, 'gu'), (_, written: string, next = '', at) => {
    const numeral = parseNumeral(written, decimalMark(locale));
    const isLabel = LABEL.test(prepared.slice(Math.max(0, at - 14), at));
    const gender = numeral && language === 'es' && !isLabel ? genderOf(next, Number(numeral.integer)) : undefined;
    const number = numeral
      ? numeralInWords(numeral, locale, gender)
      : written
          .replace(/\d+/g, (integer) => numeralInWords({ integer, fraction: '' }, locale))
          .replaceAll('.', ` ${words.dot} `)
          .replaceAll(',', ', ');
    return gender ? counting(number, next) : `${number} ${next}`.trim();
  });
}

/** Comes before money, which would leave the sign with no digit after it. */
export const minusInWords = (text: string, { language }: Locale): string =>
  text.replace(/(?<=^|[^\d\s] |\()[-−](?=[$€£]?\d)/g, `${WORDS[language].minus} `);
