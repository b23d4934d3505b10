import type { Language, Locale } from './locale.ts';

const table = (entries: string) =>
  new Map(entries.split(/,\s+/).map((entry) => entry.split('=') as [written: string, spoken: string]));

/** Something always follows these, so their full stop never ends a sentence. */
const LEADING: Record<Language, Map<string, string>> = {
  es: table(`dr=doctor, dra=doctora, sr=señor, sra=señora, srta=señorita, sres=señores, lic=licenciado,
    licda=licenciada, ing=ingeniero, arq=arquitecto, prof=profesor, profa=profesora, dña=doña, av=avenida, avda=avenida,
    ave=avenida, blvd=bulevar, pza=plaza, ctra=carretera, col=colonia, esq=esquina, edif=edificio, dpto=departamento,
    depto=departamento, urb=urbanización, fracc=fraccionamiento, sta=santa, sto=santo, gral=general, cd=ciudad,
    núm=número, nro=número, tel=teléfono, tfno=teléfono, ext=extensión, pág=página, págs=páginas, aprox=aproximadamente,
    ud=usted, uds=ustedes, ej=ejemplo, máx=máximo, mín=mínimo, vs=contra`),
  en: table(`dr=Doctor, mr=Mister, mrs=Missus, ms=Miz, prof=Professor, mt=Mount, tel=telephone, ext=extension,
    approx=approximately, dept=department, apt=apartment, vs=versus`),
};
/** These are ordinary words too, unless they have a capital. */
const NEEDS_CAPITAL = /^(col|ave|ms|apt|no)$/;
const BEFORE_A_NUMBER: Record<Language, Map<string, string>> = {
  es: table('no=número, num=número, art=artículo, cap=capítulo, km=kilómetro'),
  en: table('no=number, art=article, fig=figure, p=page'),
};
/** These may be the last word of a sentence, which only a capital after them shows. */
const TRAILING =
  /(?<!\p{L})(etc|[ap]\. ?m|UU|S\.A|U\.S|M\.N|St|Ave|Rd|Blvd|Inc|Ltd|Jr|hrs?|hs?|min|Bs|lun|mar|mi[eé]|jue|vie|s[aá]b|dom|mon|tue|wed|thu|fri|sat|sun|jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|ene|abr|ago|dic)$/iu;

const PHRASES: Record<Language, [RegExp, string][]> = {
  es: [
    [/\bp\. ?ej\./gi, 'por ejemplo'],
    [/\bEE\. ?UU\b\.?/g, 'Estados Unidos'],
    [/\bC\. ?P\b\.?/g, 'código postal'],
    [/\betc\b\.?/g, 'etcétera'],
    [/\bn\.?[º°] ?|(?<![\d*])#(?=\d+(?![\d#]))/gi, 'número '],
    [/\bs\/n\b/gi, 'sin número'],
    [/\bC\/ ?(?=\p{L})/gu, 'calle '],
    [/\by\/o\b/g, 'y o'],
  ],
  en: [
    [/\be\.g\./gi, 'for example'],
    [/\bi\.e\./gi, 'that is'],
    [/\betc\b\.?/g, 'et cetera'],
    [/(?<![\d*])#(?=\d+(?![\d#]))/g, 'number '],
    [/(?<=(?:\b[A-Z][a-z]+|\d[a-z]{2}) )St\b\.?/g, 'Street'],
    [/\bSt\.(?= [A-Z])/g, 'Saint'],
    [/\bAve\b\.?/g, 'Avenue'],
    [/\bRd\b\.?/g, 'Road'],
    [/\bBlvd\b\.?/g, 'Boulevard'],
  ],
};

const lookUpIn = (tables: typeof LEADING) => (word: string, language: Language) =>
  NEEDS_CAPITAL.test(word) ? undefined : tables[language].get(word.toLowerCase());
const [leading, beforeANumber] = [lookUpIn(LEADING), lookUpIn(BEFORE_A_NUMBER)];

/** Whether the full stop after `before` ends a sentence. Nothing means that it depends on a `next` yet to come. */
export function endsSentence(before: string, next: string | undefined): boolean | undefined {
  const word = /\p{L}*$/u.exec(before)?.[0] ?? '';
  const isInitial = /(^|[\s.(])(\p{Lu}|[ap]|EE|e\.g|i\.e)$/u.test(before) && !/\d ?[°º]? ?[CF]$/.test(before);
  if (TRAILING.test(before) && !/(^|[^\p{L}] |\b[a-z]+ )St$/u.test(before))
    return next === undefined ? undefined : /[\p{Lu}¿¡]/u.test(next);
  if (isInitial || word === 'St' || leading(word, 'es') || leading(word, 'en')) return false;
  const mayLeadNumber = beforeANumber(word, 'es') || beforeANumber(word, 'en');
  return mayLeadNumber ? (next === undefined ? undefined : !/\d/.test(next)) : true;
}

export function abbreviationsInWords(text: string, { language }: Locale): string {
  return PHRASES[language]
    .reduce((rest, [written, spoken]) => rest.replace(written, spoken), text)
    .replace(/(?<![\p{L}.])(\p{L}+)\.(?= ?(\d)| |:)/gu, (written, word, digit) => {
      const spoken = leading(word, language) ?? (digit && beforeANumber(word, language));
      return spoken ? `${spoken} ` : written;
    });
}
