import { stopwatch } from '../core/async.ts';
import { oneLine } from '../core/text.ts';
import { paint } from './paint.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const COUNT_AFTER_MS = 3000;

/** A spinner on the last row. It first draws after one frame, so quick work causes no flicker. */
export class StatusLine {
  readonly #printable: (text: string) => string;
  #current: { text: string; elapsed: () => number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isDrawn = false;

  constructor(printable: (text: string) => string) {
    this.#printable = printable;
  }

  set(text: string | undefined): void {
    if (text === undefined) this.hide();
    if (text !== this.#current?.text) this.#current = text === undefined ? undefined : { text, elapsed: stopwatch() };
  }

  show(): void {
    if (this.#current && process.stderr.isTTY) this.#timer ??= setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  hide(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    if (this.#isDrawn) process.stderr.write('\r\x1b[K');
    this.#isDrawn = false;
  }

  #draw(): void {
    if (!this.#current) return;
    const ms = this.#current.elapsed();
    const frame = FRAMES[Math.floor(process.uptime() * (1000 / FRAME_MS)) % FRAMES.length];
    const waited = ms < COUNT_AFTER_MS ? '' : ` (${Math.floor(ms / 1000)} s)`;
    const line = oneLine(`${frame} ${this.#current.text}${waited}`, (process.stderr.columns || 80) - 2);
    process.stderr.write(`\r\x1b[K${this.#printable(paint.dim(line))}`);
    this.#isDrawn = true;
  }
}
