/** Spanish numbers agree with what they count: "veintiuno", "veintiún euros", "veintiuna horas". */
export type Gender = 'masculine' | 'feminine';

const SMALL = `cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
  diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete
  veintiocho veintinueve`.split(/\s+/);
const TENS = 'treinta cuarenta cincuenta sesenta setenta ochenta noventa'.split(' ');
const HUNDREDS =
  'ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos'.split(' ');
const ORDINALS = 'primero segundo tercero cuarto quinto sexto séptimo octavo noveno décimo'.split(' ');
const LARGE = [
  [1e12, 'billón', 'billones'],
  [1e6, 'millón', 'millones'],
] as const;

function belowThousand(n: number): string {
  if (n < 30) return SMALL[n] ?? '';
  if (n < 100) return `${TENS[Math.floor(n / 10) - 3]}${n % 10 ? ` y ${SMALL[n % 10]}` : ''}`;
  if (n === 100) return 'cien';
  return `${HUNDREDS[Math.floor(n / 100) - 1]}${n % 100 ? ` ${belowThousand(n % 100)}` : ''}`;
}

function agreeing(words: string, gender?: Gender): string {
  if (gender === 'feminine') return words.replace('ientos', 'ientas').replace(/uno$/, 'una');
  return gender ? words.replace(/veintiuno$/, 'veintiún').replace(/uno$/, 'un') : words;
}

/** Without a gender, the number stands alone. */
export function spanishNumber(n: number, gender?: Gender): string {
  const rest = (size: number) => (n % size ? ` ${spanishNumber(n % size, gender)}` : '');
  for (const [size, one, many] of LARGE) {
    const count = Math.floor(n / size);
    if (count > 0) return `${spanishNumber(count, 'masculine')} ${count === 1 ? one : many}${rest(size)}`;
  }
  if (n < 1000) return agreeing(belowThousand(n), gender);
  const thousands = n < 2000 ? '' : `${spanishNumber(Math.floor(n / 1000), gender ?? 'masculine')} `;
  return `${thousands}mil${rest(1000)}`;
}

/** Above the tenth, people say the plain number. */
export function spanishOrdinal(n: number, gender?: Gender): string {
  const word = ORDINALS[n - 1];
  if (!word) return spanishNumber(n);
  return gender === 'feminine' ? word.replace(/o$/, 'a') : gender ? word.replace(/ero$/, 'er') : word;
}

const NOT_A_NOUN = new RegExp(
  `^(a|al|de|del|y|e|o|u|en|por|para|con|sin|que|es|son|era|fue|será|está|más|menos|el|la|los|las|lo|le|les|se|su|sus|un|una|
    entre|hasta|desde|sobre|tras|antes|después|cada|como|cuando|si|no|ya|pero|mientras|pues|nos|te|me|ha|hay|bis)$`.replace(
    /\s/g,
    '',
  ),
);
const MASCULINE_IN_A = /^(día|mapa|problema|programa|sistema|tema|idioma|clima|diploma|planeta|turista)s?$/;
const FEMININE =
  /(as?|[cs]i(ón|ones)|(dad|tud)(es)?)$|^(vez|veces|(noche|tarde|calle|foto|moto|mano|parte|clase|sede|llave|fase|frase|fuente)s?|(mujer|ley|red|flor|sucursal|credencial|reunion)(es)?|imagen|imágenes|reunión)$/;

/** The gender of the word after a number, or nothing if the number does not count it. */
export function genderOf(word: string, count: number): Gender | undefined {
  if (/^(mil|millón|millones|billón|billones)$/.test(word)) return 'masculine';
  if (!/^\p{Ll}+$/u.test(word) || NOT_A_NOUN.test(word) || (count !== 1 && !word.endsWith('s'))) return undefined;
  return FEMININE.test(word) && !MASCULINE_IN_A.test(word) ? 'feminine' : 'masculine';
}
