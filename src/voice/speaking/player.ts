/** Hands sound to the speaker just ahead of time. So little is ever queued there that a pause takes effect at once. */
import { FRAME_MS, SPEAKING_RATE } from '../audio/pcm.ts';
import type { Speaker } from '../audio/ports.ts';
import type { Segment } from '../text/segments.ts';

const LEAD_MS = { usual: 120, keptFull: 60 };
const SAMPLES_A_MS = SPEAKING_RATE / 1000;

export interface Clip {
  segment: Segment;
  /** Sound that has arrived and has not been played. */
  waiting: Int16Array[];
  playedSamples: number;
  /** All of its sound has arrived. */
  isComplete: boolean;
  onStart?(): void;
}

export interface PlayerHooks {
  onStart(clip: Clip): void;
  /** A clip has been handed over whole, or the last sound has died away. */
  onProgress(): void;
  onFailure(error: unknown): void;
}

export class Player {
  readonly queue: Clip[] = [];
  /** When all that was handed over will have been played, by `performance.now()`. */
  soundEndsAt = Number.NEGATIVE_INFINITY;
  isPaused = false;
  readonly #speaker: Speaker;
  readonly #hooks: PlayerHooks;
  #timer: NodeJS.Timeout | undefined;

  constructor(speaker: Speaker, hooks: PlayerHooks) {
    this.#speaker = speaker;
    this.#hooks = hooks;
  }

  get isSounding(): boolean {
    return performance.now() < this.soundEndsAt;
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.play();
  }

  /** Plays what it can now, and keeps going by itself for as long as there is sound. */
  readonly play = (): void => {
    clearTimeout(this.#timer);
    for (let clip = this.queue[0]; clip; clip = this.queue[0]) {
      if (!this.isPaused) this.#handOver(clip);
      if (!clip.isComplete || clip.waiting.length > 0) break;
      this.queue.shift();
      this.#hooks.onProgress();
    }
    if (this.isSounding) this.#timer = setTimeout(this.play, FRAME_MS);
    else this.#hooks.onProgress();
  };

  #handOver(clip: Clip): void {
    const now = performance.now();
    const horizon = now + LEAD_MS[this.#speaker.isKeptFull ? 'keptFull' : 'usual'];
    for (let [samples] = clip.waiting; samples; [samples] = clip.waiting) {
      const from = Math.max(now, this.soundEndsAt);
      const room = this.#speaker.isPaced ? Math.floor((horizon - from) / FRAME_MS) * FRAME_MS : Infinity;
      if (room <= 0) return;
      const piece = samples.subarray(0, room * SAMPLES_A_MS);
      if (piece.length === samples.length) clip.waiting.shift();
      else clip.waiting[0] = samples.subarray(piece.length);

      this.#write(piece).catch(this.#hooks.onFailure);
      if (this.#speaker.isPaced) this.soundEndsAt = from + piece.length / SAMPLES_A_MS;
      if (clip.playedSamples === 0) this.#hooks.onStart(clip);
      clip.playedSamples += piece.length;
    }
  }

  async #write(samples: Int16Array): Promise<void> {
    await this.#speaker.write(samples);
  }
}
