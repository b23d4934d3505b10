/** A Chat Completions stream, as one reply. */
import type { ModelEvent } from '../../core/events.ts';
import type { Block } from '../../core/messages.ts';
import { NO_USAGE, type Reply, type StopReason } from '../../core/model.ts';
import type { ToolSchema } from '../../core/tool.ts';
import { WrittenCalls } from '../written-calls.ts';
import { CallCollector, type CallDelta } from './calls.ts';
import { type Piece, ThinkTags } from './think-tags.ts';

const REASONING_FIELDS = ['reasoning_content', 'reasoning'] as const;

interface Delta extends Partial<Record<(typeof REASONING_FIELDS)[number], unknown>> {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
}

export interface Chunk {
  /** A server that does not stream sends one `message` in place of the deltas. */
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[] | null;
  usage?: { prompt_tokens?: number; completion_tokens?: number; prompt_tokens_details?: { cached_tokens?: number } };
  error?: unknown;
}

const CUT_SHORT: Record<string, StopReason> = { length: 'max_tokens', content_filter: 'refusal' };

export class ReplyBuilder {
  finishReason: string | undefined;
  readonly #calls = new CallCollector();
  readonly #tags = new ThinkTags();
  readonly #written: WrittenCalls;
  readonly #reasoning: Record<string, string> = {};
  #text = '';
  #isRefusal = false;
  #usage = NO_USAGE;

  constructor(tools: readonly ToolSchema[]) {
    this.#written = new WrittenCalls(tools);
  }

  /** Takes one chunk, and returns what there is to show for it. */
  add({ choices, usage }: Chunk): ModelEvent[] {
    if (usage) {
      const { prompt_tokens: input_tokens = 0, completion_tokens: output_tokens = 0 } = usage;
      const cached_tokens = usage.prompt_tokens_details?.cached_tokens;
      this.#usage = { input_tokens, output_tokens, ...(cached_tokens && { cached_tokens }) };
    }
    const choice = choices?.[0];
    const delta = choice?.delta ?? choice?.message ?? {};
    this.finishReason ||= choice?.finish_reason ?? undefined;
    this.#isRefusal ||= Boolean(delta.refusal);
    for (const call of delta.tool_calls ?? []) this.#calls.add(call);
    const text = Array.isArray(delta.content) ? delta.content.map((part) => part.text).join('') : delta.content;
    return this.#shown([...this.#reasoningIn(delta), ...this.#tags.push(text || delta.refusal || '')]);
  }

  /** The reply, and the last of what there is to show. */
  finish(origin: string): { reply: Reply; shown: ModelEvent[] } {
    const shown = this.#shown(this.#tags.flush());
    const written = this.#written.finish();
    if (written.text) shown.push({ type: 'text', text: written.text });

    const streamed = this.#calls.blocks();
    const calls = streamed.length > 0 ? streamed : written.calls;
    const text = this.#text + written.text;
    const content: Block[] = text ? [{ type: 'text', text }, ...calls] : [...calls];
    if (calls.length > 0 && Object.keys(this.#reasoning).length > 0) {
      content.unshift({ type: 'opaque', origin, data: this.#reasoning });
    }
    // The calls decide: servers say "stop" with calls, and "tool_calls" without any.
    const cutShort = this.#isRefusal ? 'refusal' : CUT_SHORT[this.finishReason ?? ''];
    const stop = cutShort ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
    return { reply: { content, stop, usage: this.#usage }, shown };
  }

  #reasoningIn(delta: Delta): Piece[] {
    const field = REASONING_FIELDS.find((name) => delta[name]);
    const text = field && delta[field];
    if (!field || typeof text !== 'string') return [];
    this.#reasoning[field] = (this.#reasoning[field] ?? '') + text;
    return [{ type: 'thinking', text }];
  }

  #shown(pieces: Piece[]): ModelEvent[] {
    return pieces.flatMap((piece) => {
      if (piece.type === 'thinking') return piece;
      const text = this.#written.push(piece.text);
      this.#text += text;
      return text ? { type: 'text', text } : [];
    });
  }
}
