/** Finds the number in a price. Anything less than plain stays prose, because a wrong price is worse than none. */
import type { Cost } from '../../core/service.ts';
import { fold } from '../text/fold.ts';
import { textOf } from './values.ts';

export type DecimalMark = '.' | ',';

const CODES: Record<string, string> = {
  '€': 'EUR',
  euro: 'EUR',
  euros: 'EUR',
  rd$: 'DOP',
  r$: 'BRL',
  reais: 'BRL',
  us$: 'USD',
  bs: 'BOB',
  'bs.': 'BOB',
  bolivianos: 'BOB',
  's/': 'PEN',
  's/.': 'PEN',
  soles: 'PEN',
  '£': 'GBP',
};
const CURRENCY = String.raw`[a-z]{0,2}\$|€|£|bs\.?|s/\.?|euros?|pesos?|reais|soles|bolivianos|d[oó]lar(?:es)?|dollars?|eur|usd|dop|mxn|brl|bob|cop|clp|ars|pen|gbp`;
const NUMBER = String.raw`\d+(?:[.,'’ ]\d+)*`;
const PRICE = new RegExp(
  String.raw`^(?<label>[^:]{1,80}: ?)?(?<before>${CURRENCY})? ?(?<number>${NUMBER}) ?(?<after>${CURRENCY})?(?<unit> ?(?:/|por |per |al |cada )[^\d,.;]{1,30})?\.?$`,
  'i',
);
const AMOUNT = new RegExp(String.raw`\d ?(${CURRENCY})(?![a-z])|(?<![a-z])(${CURRENCY}) ?\d`, 'i');
const FREE = /^(gratis|gratuit[oa]s?|free( of charge)?|(sin|no tiene|sem) (cost[oe]|custo)|ninguno|isento)\.?$/;

/** `$` and "pesos" belong to many countries, so they stay as they are. */
export const currencyOf = (sign: string): string =>
  CODES[sign.toLowerCase()] ?? (/^[a-z]{3}$/i.test(sign) ? sign.toUpperCase() : sign);

export const currencyIn = (header: string): string | undefined => {
  const [, sign] = new RegExp(`[( _](${CURRENCY})\\)?$`, 'i').exec(header.trim()) ?? [];
  return sign && currencyOf(sign);
};

/** Each decimal mark under which the digits make a well-formed number, with that number. */
function readingsOf(digits: string): [DecimalMark, number][] {
  return (['.', ','] as const).flatMap((mark): [DecimalMark, number][] => {
    const groups = `[${mark === '.' ? ',' : '.'}'’ ]`;
    if (!new RegExp(`^(\\d+|[1-9]\\d{0,2}(${groups}\\d{3})+)([${mark}]\\d+)?$`).test(digits)) return [];
    return [[mark, Number(digits.replace(new RegExp(groups, 'g'), '').replace(',', '.'))]];
  });
}

/** The decimal mark that a column's prices show, provided that they agree. */
export function decimalMarkOf(values: unknown[]): DecimalMark | undefined {
  const numbers = values.flatMap(
    (value) => (typeof value === 'string' && PRICE.exec(value.trim())?.groups?.number) || [],
  );
  const marks = new Set(numbers.map(readingsOf).flatMap((found) => (found.length === 1 ? [found[0]?.[0]] : [])));
  return marks.size === 1 ? [...marks][0] : undefined;
}

export interface Priced {
  /** The text, with each number that was understood written in one way. */
  text: string;
  costs: Cost[];
  currency?: string;
}

export interface PriceHints {
  /** What to call a price that is only a number. */
  concept: string;
  mark?: DecimalMark;
  doubt?(cause: string): void;
}

export function pricesIn(value: unknown, hints: PriceHints): Priced | undefined {
  const lines = textOf(value)?.split('\n');
  if (!lines) return undefined;
  const mark = typeof value === 'number' ? '.' : hints.mark;
  const read = lines.map((line) => {
    if (FREE.test(fold(line))) return { line, cost: { concept: line, price: 0 } };
    const { label, before, number = '', after, unit } = PRICE.exec(line)?.groups ?? {};
    const sign = after ?? before;
    // "Ordenanza: 13" and "1 por persona" name no money.
    const readings = sign || !(label || unit || lines.length > 1) ? readingsOf(number) : [];
    const isDoubtful = new Set(readings.map(([, amount]) => amount)).size > 1;
    const [, price] = readings.find(([its]) => !isDoubtful || its === mark) ?? [];
    if (isDoubtful && price === undefined) {
      const both = readings.map(([, amount]) => amount).join(' or ');
      hints.doubt?.(`the price "${number}" is ambiguous (${both}), so it is kept as text. Write it with two decimals`);
    }
    if (price === undefined) return { line, cost: { concept: line } };
    const digits = /\.\d$/.test(String(price)) ? price.toFixed(2) : String(price);
    const at = label?.length ?? 0;
    const plain = line.slice(0, at) + line.slice(at).replace(number, digits);
    const concept = unit ? plain : (label?.replace(/: ?$/, '') ?? hints.concept);
    return { line: plain, cost: { concept, price }, currency: sign && currencyOf(sign) };
  });
  const text = read.map(({ line }) => line).join('\n');
  const currencies = new Set(read.flatMap(({ currency }) => currency || []));
  // A range made of only some of the amounts would be wrong.
  const hidesAnAmount = read.some(({ line, cost }) => !('price' in cost) && AMOUNT.test(line));
  const isProse = currencies.size > 1 || hidesAnAmount || read.every(({ cost }) => !('price' in cost));
  return isProse
    ? { text, costs: [{ concept: text }] }
    : { text, costs: read.map(({ cost }) => cost), currency: [...currencies][0] };
}
