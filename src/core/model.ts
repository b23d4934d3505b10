import type { ModelEvent } from './events.ts';
import type { Block, Message } from './messages.ts';
import type { ToolSchema } from './tool.ts';

/** The first seam: anything that can stream one reply is a model. */
export interface Model {
  /** `provider:id`. It is shown to the user and tags the model's opaque blocks. */
  readonly name: string;
  /** Resolves only for a stream that reached its end marker; anything else rejects, with a `ModelError` if it can. */
  reply(request: ModelRequest, emit: (event: ModelEvent) => Promise<void>): Promise<Reply>;
}

export interface ModelRequest {
  system: string;
  tools: readonly ToolSchema[];
  messages: readonly Message[];
  signal: AbortSignal;
}

export interface Reply {
  content: Block[];
  stop: StopReason;
  usage: Usage;
}

/** `pause` asks to be called again with nothing new. */
export type StopReason = 'end_turn' | 'tool_use' | 'pause' | 'max_tokens' | 'refusal';

export interface Usage {
  /** Everything the model read, cached or not. */
  input_tokens: number;
  output_tokens: number;
  cached_tokens?: number;
}

export const NO_USAGE: Usage = Object.freeze({ input_tokens: 0, output_tokens: 0 });

export function addUsage(a: Usage, b: Usage): Usage {
  const cached = (a.cached_tokens ?? 0) + (b.cached_tokens ?? 0);
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    ...(cached > 0 && { cached_tokens: cached }),
  };
}

/** `transient` may pass by itself, `too_long` needs a shorter history, and `permanent` needs the user. */
export type ModelFailure = 'transient' | 'too_long' | 'permanent';

export class ModelError extends Error {
  readonly kind: ModelFailure;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, kind: ModelFailure, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}
