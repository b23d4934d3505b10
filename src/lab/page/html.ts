/** Markup in which every value is escaped unless it is markup itself, so that no text can become a tag. */
export class Html {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Html | string | number | false | undefined | Part[];

/** Controls and direction overrides would be invisible, or would reorder what is round them. */
const UNSEEN = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\ufdd0-\ufdef]/gu;

function sourceOf(part: Part): string {
  if (part instanceof Html) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === false || part === undefined) return '';
  return String(part)
    .replace(UNSEEN, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const html = (literals: TemplateStringsArray, ...parts: Part[]): Html =>
  new Html(literals.map((literal, n) => literal + sourceOf(parts[n])).join(''));
