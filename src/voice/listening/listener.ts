import type { Activity } from './speech-detector.ts';

/** Turns sound into turns. Once it has seen speech start, it always ends with `onTurn`, words or no words. */
export interface Listener {
  hear(frame: Int16Array, activity: Activity): void;
  /** Ends the turn now, with what has been heard. */
  flush(): Promise<void>;
  /** Like `flush`, when no more sound will come. */
  end(): Promise<void>;
  /** Forgets the turn in progress. */
  discard(): void;
}

export interface Hearing {
  /** The whole turn so far. */
  onWords(text: string): void;
  /** Empty after a noise. */
  onTurn(text: string): void;
  /** Nothing more will be heard. */
  onFailure(error: Error): void;
}
