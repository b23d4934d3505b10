/** Renders Markdown while it arrives. Nothing printed is taken back, so only what is undecided is held. */
import { hasOpenMark, renderInline } from './inline-markdown.ts';
import { table, widthOf } from './layout.ts';
import { paint, unpainted } from './paint.ts';

/** A mark left open this long is taken for plain text. */
const LONGEST_HOLD = 400;
const FENCE = /^\s*(```|~~~)/;
const RULE = /^\s*([-*_])(\s*\1){2,}\s*$/;
/** Lines that may turn out to be a fence, a table row or a rule are judged whole. */
const JUDGED_WHOLE = /^\s*(```|~~~|\||[-*_\s]*$)/;
const LEAD = /^(?<indent>\s*)(?:(?<heading>#{1,6})\s|(?<quote>>)\s?|(?<bullet>[-*+])\s|(?<number>\d{1,3}[.)])\s)?/;

export class MarkdownStream {
  readonly #write: (text: string) => void;
  readonly #columns: number;
  #unfinishedWord = '';
  /** The part of the current line that has not been printed. */
  #held = '';
  #line: { hang: string; style: (text: string) => string } | undefined;
  #column = 0;
  #gap = '';
  #inCode = false;
  #tableRows: string[] = [];

  constructor(write: (text: string) => void, columns: number) {
    this.#write = write;
    this.#columns = columns - 1;
  }

  /** Decisions are taken at the end of each word, so it makes no difference where the chunks are cut. */
  push(chunk: string): void {
    const words = unpainted(chunk).split(/(?<=\s)/);
    words[0] = this.#unfinishedWord + words[0];
    this.#unfinishedWord = /\s$/.test(words.at(-1)?.slice(-1) ?? '') ? '' : (words.pop() ?? '');
    for (const word of words) {
      this.#held += word;
      if (word.endsWith('\n')) this.#endLine();
      else if (this.#isSettled()) this.#printHeld();
    }
  }

  end(): void {
    if (this.#line || this.#held || this.#unfinishedWord) this.push('\n');
    this.#printTable();
  }

  #isSettled(): boolean {
    if (this.#inCode || (!this.#line && JUDGED_WHOLE.test(this.#held.slice(0, LONGEST_HOLD)))) return false;
    return this.#held.length > LONGEST_HOLD || !hasOpenMark(this.#held);
  }

  #endLine(): void {
    const whole = this.#line ? undefined : this.#held.trimEnd();
    if (whole !== undefined && !this.#inCode && /^\s*\|/.test(whole)) this.#tableRows.push(whole);
    else {
      this.#printTable();
      if (whole !== undefined && FENCE.test(whole)) this.#inCode = !this.#inCode;
      else if (this.#inCode) this.#write(`${paint.cyan(whole ?? '')}\n`);
      else if (RULE.test(whole ?? '')) this.#write(`${paint.dim('─'.repeat(Math.min(40, this.#columns)))}\n`);
      else {
        this.#held = this.#held.trimEnd();
        this.#printHeld();
        this.#write('\n');
      }
    }
    this.#held = '';
    this.#line = undefined;
  }

  #startLine() {
    this.#printTable();
    const lead = LEAD.exec(this.#held);
    const { indent = '', heading, quote, bullet, number } = lead?.groups ?? {};
    const marker = indent + (bullet ? '• ' : number ? `${number} ` : quote ? paint.dim('│ ') : '');
    this.#held = this.#held.slice(lead?.[0].length);
    this.#column = widthOf(marker);
    this.#gap = '';
    this.#write(marker);
    return { hang: quote ? marker : ' '.repeat(this.#column), style: heading ? paint.bold : (text: string) => text };
  }

  #printHeld(): void {
    this.#line ??= this.#startLine();
    const { hang, style } = this.#line;
    // Very long runs of marks take a Markdown parser quadratic time.
    const rendered = this.#held.length > LONGEST_HOLD * 5 ? this.#held : renderInline(this.#held);
    for (const word of rendered.match(/\s+|\S+/g) ?? []) {
      if (word.trim() === '') {
        this.#gap += word;
        continue;
      }
      const end = this.#column + this.#gap.length + widthOf(word);
      const wraps = end > this.#columns && this.#gap !== '';
      this.#write((wraps ? `\n${hang}` : this.#gap) + style(word));
      this.#column = wraps ? widthOf(hang + word) : end;
      this.#gap = '';
    }
    this.#held = '';
  }

  #printTable(): void {
    if (this.#tableRows.length === 0) return;
    const [header = [], ...rows] = this.#tableRows
      .filter((row) => !/^[\s|:-]+$/.test(row))
      .map((row) =>
        row
          .trim()
          .replace(/^\||\|$/g, '')
          .split(/(?<!\\)\|/),
      )
      .map((cells) => cells.map((cell) => renderInline(cell.trim())));
    this.#tableRows = [];
    this.#write(`${table([header.map(paint.bold), ...rows])}\n`);
  }
}
