import type { ModelEvent } from '../core/events.ts';
import { type Message, startsTurn } from '../core/messages.ts';
import { type Model, ModelError } from '../core/model.ts';
import { counted } from '../core/text.ts';
import { tokensInMessage, tokensInMessages, tokensInPrefix } from './token-estimate.ts';

/** Cutting deeper than needed keeps the start of the history, and so every cache, the same for many turns. */
const KEPT_SHARE = 0.7;
const MOST_ROOM_FOR_A_REPLY = 16_000;

/** Where the oldest turn starts from which the rest fits in `room`. The latest turn stays, whatever its size. */
function oldestThatFits(messages: readonly Message[], from: number, room: number): number {
  let tokens = tokensInMessages(messages.slice(from));
  let start = from;
  for (const [offset, message] of messages.slice(from).entries()) {
    if (startsTurn(message)) start = from + offset;
    if (startsTurn(message) && tokens <= room) break;
    tokens -= tokensInMessage(message);
  }
  return start;
}

function noticeOf(dropped: readonly Message[]): ModelEvent {
  const turns = counted(dropped.filter(startsTurn).length, 'turn');
  const message = `The model's window is full, so the oldest ${turns} will be left out of what it reads. The stored history stays whole.`;
  return { type: 'notice', message };
}

/**
 * Leaves out whole turns, oldest first, when the history outgrows the window. The history itself is not touched.
 * With no `window`, or one that proves too large, the limit is learnt from the model's refusal.
 */
export function withTrimming(model: Model, { window = Number.POSITIVE_INFINITY }: { window?: number } = {}): Model {
  /** Messages at which an earlier request started. */
  const cuts = new WeakSet<Message>();
  let refusedTokens = Number.POSITIVE_INFINITY;

  return {
    name: model.name,
    async reply(request, emit) {
      const { messages } = request;
      const before = Math.max(
        0,
        messages.findLastIndex((message) => cuts.has(message)),
      );
      const prefix = tokensInPrefix(request);
      let start = before;
      let told = before;
      let hasStreamed = false;
      // The notice waits for the cut that works, so that the user gets one.
      async function tell(): Promise<void> {
        if (told === start) return;
        told = start;
        cuts.add(messages[start] as Message);
        await emit(noticeOf(messages.slice(0, start)));
      }

      for (let attempt = 1; ; attempt++) {
        const room = Math.min(window - Math.min(window / 8, MOST_ROOM_FOR_A_REPLY), refusedTokens - 1) - prefix;
        const from = (index: number) => (index === 0 ? messages : messages.slice(index));
        if (tokensInMessages(from(start)) > room) start = oldestThatFits(messages, start, room * KEPT_SHARE);
        try {
          const reply = await model.reply({ ...request, messages: from(start) }, async (event) => {
            await tell();
            hasStreamed = true;
            await emit(event);
          });
          await tell();
          return reply;
        } catch (error) {
          const canTrim = messages.findLastIndex(startsTurn) > start;
          if (!(error instanceof ModelError) || error.kind !== 'too_long' || !canTrim) throw error;
          refusedTokens = prefix + tokensInMessages(from(start));
          if (hasStreamed) await emit({ type: 'retry', attempt, wait_ms: 0, message: 'The reply filled the window.' });
          hasStreamed = false;
        }
      }
    },
  };
}
