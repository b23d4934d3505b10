/** Notices, frame by frame, when a sound rises well above the room's own noise. Words are for a listener to find. */
import { FRAME_MS, levelOf } from '../audio/pcm.ts';

export interface Activity {
  /** In decibels below full scale. */
  level: number;
  /** Speech starts with this frame. */
  starts: boolean;
  /** How long it has been quiet. */
  quietMs: number;
}

/** A remnant of echo is faint and brief, so it takes more to be heard over the assistant. */
const IN_QUIET = { faintest: -52, loudFrames: 8 };
const OVER_SPEECH = { faintest: -42, loudFrames: 10 };
const ABOVE_NOISE = 10;
const RECENT_FRAMES = 20;
const REST_MS = 300;
/** The noise is the quietest tenth of a second in the last three seconds, since speech always has gaps. */
const [BLOCK_FRAMES, NOISE_BLOCKS] = [10, 30];

export class SpeechDetector {
  readonly #blocks: number[] = [IN_QUIET.faintest];
  readonly #wasLoud: boolean[] = [];
  #block: number[] = [];
  #isInSpeech = false;
  #quietMs = Number.POSITIVE_INFINITY;

  next(frame: Int16Array, isOverSpeech: boolean): Activity {
    const { faintest, loudFrames } = isOverSpeech ? OVER_SPEECH : IN_QUIET;
    const level = levelOf(frame);
    const isLoud = level > Math.max(faintest, this.#noiseWith(level) + ABOVE_NOISE);
    if (this.#wasLoud.push(isLoud) > RECENT_FRAMES) this.#wasLoud.shift();
    const loud = this.#wasLoud.filter(Boolean).length;

    const starts = !this.#isInSpeech && loud >= loudFrames;
    // A lone click does not break a pause.
    this.#quietMs = isLoud && loud > 2 ? 0 : this.#quietMs + FRAME_MS;
    this.#isInSpeech = starts || (this.#isInSpeech && this.#quietMs < REST_MS);
    return { level, starts, quietMs: this.#quietMs };
  }

  #noiseWith(level: number): number {
    if (this.#block.push(level) === BLOCK_FRAMES) {
      const mean = this.#block.reduce((sum, each) => sum + each) / BLOCK_FRAMES;
      if (this.#blocks.push(mean) > NOISE_BLOCKS) this.#blocks.shift();
      this.#block = [];
    }
    return Math.min(...this.#blocks);
  }
}
