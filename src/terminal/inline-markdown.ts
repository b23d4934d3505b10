import { Lexer, type MarkedToken, type Token } from 'marked';
import { paint } from './paint.ts';

/** Word by word, so that a style never spans a line break that is added later. */
const styled = (style: (text: string) => string, text: string) => text.replace(/\S+/g, style);

function render(token: MarkedToken): string {
  const inner = () => renderAll('tokens' in token ? (token.tokens ?? []) : []);
  switch (token.type) {
    case 'strong':
      return styled(paint.bold, inner());
    case 'em':
      return styled(paint.italic, inner());
    case 'del':
      return token.raw.startsWith('~~') ? styled(paint.strike, inner()) : token.raw;
    case 'codespan':
      return styled(paint.cyan, token.text);
    case 'escape':
      return token.text;
    case 'link':
    case 'image':
      // The address is always shown, so a label cannot disguise it.
      return token.raw.endsWith(')') && token.text !== token.href
        ? `${inner()} (${paint.underline(token.href)})`
        : paint.underline(token.text);
    default:
      return token.raw;
  }
}

const renderAll = (tokens: Token[]) => tokens.map((token) => render(token as MarkedToken)).join('');

export const renderInline = (markdown: string): string => renderAll(Lexer.lexInline(markdown));

/** True when a text holds a mark that a later one may yet close, so its look is not settled. */
export function hasOpenMark(markdown: string): boolean {
  const opens = /\*\S|(^|\W)_\S|`|~~|\[[^\]]*$|\]\(/;
  return Lexer.lexInline(markdown).some((token) => token.type === 'text' && opens.test(token.raw));
}
