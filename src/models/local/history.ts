/** Our messages, as node-llama-cpp takes them: all the steps of a turn are one response, each call with its result. */
import { resultsIn, startsTurn, textIn } from '../../core/messages.ts';
import type { ModelRequest } from '../../core/model.ts';
import { resultValue } from '../wire.ts';
import type { HistoryCall, HistoryItem } from './llama.ts';

export function historyOf({ system, messages }: Pick<ModelRequest, 'system' | 'messages'>): HistoryItem[] {
  const history: HistoryItem[] = system.trim() ? [{ type: 'system', text: system }] : [];
  let response: (string | HistoryCall)[] = [];

  for (const [index, message] of messages.entries()) {
    if (startsTurn(message)) {
      response = [];
      history.push({ type: 'user', text: textIn(message.content) }, { type: 'model', response });
    }
    if (message.role === 'user') continue;
    const results = resultsIn(messages[index + 1]?.content ?? []);
    for (const block of message.content) {
      if (block.type === 'text') response.push(block.text);
      if (block.type !== 'tool_use') continue;
      const position = results.findIndex(({ tool_use_id }) => tool_use_id === block.id);
      const result = resultValue(results[position]?.content ?? '');
      response.push({
        type: 'functionCall',
        name: block.name,
        params: block.input,
        result,
        startsNewChunk: position === 0,
      });
    }
  }
  return history;
}
