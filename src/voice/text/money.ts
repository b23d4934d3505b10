import { decimalMark, type Locale } from './locale.ts';
import { cardinal, counting, NUMERAL, numeralInWords, parseNumeral } from './numerals.ts';

/** How each is written, then its Spanish and English names: one, many, and a hundredth. */
const CURRENCIES = [
  ['€|EUR|euros?', 'euro/euros/céntimo', 'euro/euros/cent'],
  ['US ?\\$|U\\$S|USD|dólar(?:es)?|dollars?', 'dólar/dólares/centavo', 'dollar/dollars/cent'],
  ['RD ?\\$|DOP', 'peso dominicano/pesos dominicanos/centavo', 'Dominican peso/Dominican pesos/centavo'],
  ['MXN? ?\\$|MXN', 'peso mexicano/pesos mexicanos/centavo', 'Mexican peso/Mexican pesos/centavo'],
  ['COP|ARS|CLP|UYU|M\\.N\\.|pesos?(?: (?:dominicanos?|mexicanos?))?', 'peso/pesos/centavo', 'peso/pesos/centavo'],
  ['£|GBP', 'libra/libras/penique', 'pound/pounds/penny'],
  ['R\\$|BRL', 'real/reales/centavo', 'real/reais/centavo'],
  ['Bs\\.?|BOB|bolivianos?', 'boliviano/bolivianos/centavo', 'boliviano/bolivianos/centavo'],
  ['S/\\.?|PEN|soles', 'sol/soles/céntimo', 'sol/soles/cent'],
  ['¥|JPY', 'yen/yenes/sen', 'yen/yen/sen'],
].map(([written = '', es = '', en = '']) => ({ written, pattern: new RegExp(`^(?:${written})$`), es, en }));

const PESO_REGIONS = /^(MX|DO|CO|AR|CL|UY|CU)$/;
const SIGN = `${CURRENCIES.map(({ written }) => written).join('|')}|\\$`;
const SCALE = 'mil millones|millones|millón|mil|thousand|million|billion|trillion';
const AMOUNT = new RegExp(
  `(?<![\\p{L}\\d])(?:(?!\\p{Ll})(?<before>${SIGN}) ?)?(?<numeral>${NUMERAL})(?: (?<scale>${SCALE})(?!\\p{L}))?` +
    `(?:(?: de)? ?(?<after>${SIGN})(?![\\p{L}\\d]))?`,
  'gu',
);

function namesFor(sign: string, { language, region = '' }: Locale): string[] {
  const isLocal = (sign.startsWith('RD') && region === 'DO') || (sign.startsWith('MX') && region === 'MX');
  const written = sign === '$' ? (PESO_REGIONS.test(region) ? 'pesos' : 'USD') : isLocal ? 'pesos' : sign;
  if (/^pesos? /.test(written)) return [written, written, 'centavo'];
  return CURRENCIES.find(({ pattern }) => pattern.test(written))?.[language].split('/') ?? [];
}

export function moneyInWords(text: string, locale: Locale): string {
  const { language } = locale;
  return text.replace(AMOUNT, (...match) => {
    const { before, numeral: written, scale, after } = match.at(-1);
    const [one = '', many = '', cent = ''] = namesFor(
      (before === '$' ? after : before) ?? after ?? before ?? '',
      locale,
    );
    // Nobody prices in thousandths of a peso, so "1,500 pesos" is a thousand and a half in any locale.
    const numeral = parseNumeral(written, many.startsWith('peso') ? undefined : decimalMark(locale));
    if (!one || !numeral) return match[0];

    const gender = one === 'libra' ? 'feminine' : 'masculine';
    if (scale) return counting(`${numeralInWords(numeral, locale, 'masculine')} ${scale}`, many);
    if (numeral.fraction.length > 2) return `${numeralInWords(numeral, locale)} ${many}`;

    const [units, cents] = [Number(numeral.integer), Number(numeral.fraction.padEnd(2, '0'))];
    const main = counting(numeralInWords({ ...numeral, fraction: '' }, locale, gender), units === 1 ? one : many);
    const change = `${cardinal(cents, language, 'masculine')} ${cents === 1 ? cent : `${cent}s`.replace('pennys', 'pence')}`;
    return cents === 0 ? main : units === 0 ? change : `${main} ${language === 'es' ? 'con' : 'and'} ${change}`;
  });
}
