import type { LoopEvent } from '../core/events.ts';

/** `--trace`: where a turn's time went, counted from the end of the user's speech. */
export class TurnTimer {
  readonly #transcriptAt = performance.now();
  readonly #speechEndedAt: number | undefined;
  #firstTokenAt: number | undefined;
  #firstSoundAt: number | undefined;
  #toolsMs = 0;
  #toolsSince: number | undefined;

  /** A typed turn has no speech to end. */
  constructor(speechEndedAt?: number) {
    this.#speechEndedAt = Number.isFinite(speechEndedAt) ? speechEndedAt : undefined;
  }

  see({ type }: LoopEvent): void {
    const now = performance.now();
    if (type === 'text' || type === 'thinking' || type === 'reply') this.#firstTokenAt ??= now;
    if (type === 'tool_use') this.#toolsSince ??= now;
    if ((type === 'request' || type === 'done') && this.#toolsSince !== undefined) {
      this.#toolsMs += now - this.#toolsSince;
      this.#toolsSince = undefined;
    }
  }

  readonly sound = (): void => {
    this.#firstSoundAt ??= performance.now();
  };

  toString(): string {
    const start = this.#speechEndedAt ?? this.#transcriptAt;
    const at = (moment?: number) => (moment === undefined ? 'none' : `at ${Math.round(moment - start)} ms`);
    const heard = this.#speechEndedAt === undefined ? [] : ['end of speech at 0 ms'];
    return [
      ...heard,
      `transcript ${at(this.#transcriptAt)}`,
      `first token ${at(this.#firstTokenAt)}`,
      `tools took ${Math.round(this.#toolsMs)} ms`,
      `first sound ${at(this.#firstSoundAt)}`,
    ].join(', ');
  }
}
