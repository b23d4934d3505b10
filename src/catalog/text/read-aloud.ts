import { type Language, rulesFor } from './stop-words.ts';

const SIGNS: Record<Language, Record<string, string>> = {
  es: { '.': 'punto', '/': 'barra', '-': 'guion', _: 'guion bajo' },
  pt: { '.': 'ponto', '/': 'barra', '-': 'hífen', _: 'sublinhado' },
  en: { '.': 'dot', '/': 'slash', '-': 'dash', _: 'underscore' },
};

/** A link as a person would say it. Nobody can take down a long path by ear, so then it is the site alone. */
export function linkAloud(link: string, language: string): string {
  const [, host = '', path = ''] = /^(?:\w+:\/\/)?(?:www\.)?([^/?#:]*)(?::\d+)?([^#]*)/i.exec(link) ?? [];
  const spoken = host + (/^[\w./-]{0,40}$/.test(path) ? path.replace(/\/$/, '') : '');
  return spoken.replace(/[./_-]/g, (sign) => ` ${SIGNS[rulesFor(language)][sign]} `);
}
