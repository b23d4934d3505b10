/** Without case, accents or full stops, so that "EE. UU." meets "ee uu" and "Mexico" meets "México". */
export const folded = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\p{M}.\s]/gu, '')
    .toLowerCase();

/** What people say, where it is neither the standard name nor the code. */
const NICKNAMES: Record<string, string> = {
  US: 'usa eua eeuu unitedstatesofamerica estadosunidosdeamerica',
  GB: 'uk greatbritain england scotland wales granbretana inglaterra escocia gales',
  DO: 'rd',
  NL: 'holland holanda thenetherlands',
  CZ: 'czechrepublic republicacheca',
  TR: 'turkey',
  AE: 'uae',
};

/** The ISO code for a country's code, or for its name in English, Spanish, Portuguese or the user's language. */
export function countryCodeOf(country: string, language: string): string | undefined {
  const wanted = folded(country);
  const nicknamed = Object.keys(NICKNAMES).find((code) => NICKNAMES[code]?.split(' ').includes(wanted));
  if (nicknamed) return nicknamed;
  if (/^[a-z]{2}$/.test(wanted)) return wanted.toUpperCase();

  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  for (const locale of new Set(['en', 'es', 'pt', language])) {
    const names = new Intl.DisplayNames(locale, { type: 'region', fallback: 'none' });
    const code = codes.find((candidate) => folded(names.of(candidate) ?? '?') === wanted);
    // A retired code has its successor's name: DD is found before DE.
    if (code) return new Intl.Locale(`und-${code}`).region;
  }
  return undefined;
}
