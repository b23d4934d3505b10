import { UsageError } from '../../core/errors.ts';

export interface Embedder {
  /** `PROVIDER:ID`, as the index records it. */
  name: string;
  /** How many texts to give `embed` at once. */
  batchSize: number;
  /** One vector of length 1 for each text. Some models embed a question and its answer differently. */
  embed(texts: string[], role: 'query' | 'document', signal: AbortSignal): Promise<Float32Array[]>;
  close?(): void;
}

/** Vectors from two embedders cannot be compared, and a search that did so would fail in silence. */
export class EmbedderMismatch extends UsageError {}

const DEFAULT_MODELS: Record<string, string> = {
  gemini: 'gemini-embedding-001',
  openai: 'text-embedding-3-small',
  local: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
};

/** The format of `VUELTA_EMBEDDER`. It reads to `none` or to a full name. */
export const embedderName = {
  expected: 'gemini, openai, local or none, each with an optional :ID',
  parse(text: string): string | undefined {
    const [, word = '', id] = /^([a-z]+)(?::(.+))?$/i.exec(text) ?? [];
    const provider = word.toLowerCase();
    if (provider === 'none') return provider;
    return Object.hasOwn(DEFAULT_MODELS, provider) ? `${provider}:${id ?? DEFAULT_MODELS[provider]}` : undefined;
  },
};

export function unitVector(numbers: ArrayLike<number>): Float32Array {
  const vector = Float32Array.from(numbers);
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
  return vector.map((value) => value / length);
}
