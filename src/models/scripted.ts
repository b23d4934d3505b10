import { setTimeout as sleep } from 'node:timers/promises';
import { type Block, callsIn } from '../core/messages.ts';
import { type Model, type ModelRequest, NO_USAGE } from '../core/model.ts';

/**
 * A script in a model's place. Its name starts with `script:`, so it is labelled wherever it shows.
 * `wordMs` spaces out the words for someone watching.
 */
export function scriptedModel(label: string, nextReply: (request: ModelRequest) => Block[], wordMs = 0): Model {
  return {
    name: `script:${label}`,
    async reply(request, emit) {
      request.signal.throwIfAborted();
      const content = nextReply(request);
      for (const word of content.flatMap((block) => (block.type === 'text' ? block.text.split(/(?<=\s)/) : []))) {
        await emit({ type: 'text', text: word });
        if (wordMs > 0) await sleep(wordMs, undefined, { signal: request.signal });
      }
      return { content, stop: callsIn(content).length > 0 ? 'tool_use' : 'end_turn', usage: NO_USAGE };
    },
  };
}
