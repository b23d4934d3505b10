import type { Message, ToolUseBlock } from './messages.ts';
import type { Reply, Usage } from './model.ts';
import type { ToolOutcome, ToolSchema } from './tool.ts';

/** The third seam: the terminal, voice, `--json`, traces and the stored history all consume this one union. */
export type LoopEvent =
  | { type: 'user'; text: string }
  | { type: 'request'; step: number; system: string; tools: readonly ToolSchema[]; messages: readonly Message[] }
  | ModelEvent
  | ({ type: 'reply'; step: number; model: string; ms: number } & Reply)
  | ToolUseBlock
  | ({ type: 'tool_result'; id: string; name: string; ms: number } & ToolOutcome)
  | { type: 'error'; message: string }
  | DoneEvent;

/** What a model, or a wrapper round one, reports while a reply is on its way. */
export type ModelEvent =
  | { type: 'text'; text: string }
  | { type: 'thinking'; text: string }
  /** Voids the text and thinking streamed so far for this reply. */
  | { type: 'retry'; attempt: number; wait_ms: number; message: string }
  | { type: 'notice'; message: string };

export interface DoneEvent {
  type: 'done';
  reason: 'end_turn' | 'max_steps' | 'max_tokens' | 'refusal' | 'cancelled' | 'error';
  steps: number;
  usage: Usage;
}

export type EventOf<Type extends LoopEvent['type']> = Extract<LoopEvent, { type: Type }>;

/** Consumers are awaited, so a reply is stored before its tools start. */
export type Consumer = (event: LoopEvent) => void | Promise<void>;
