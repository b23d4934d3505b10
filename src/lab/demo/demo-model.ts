/** Plays a chain as a model would: it keeps nothing between replies, and works out each one from the history. */
import { type Block, type JsonObject, startsTurn, textIn } from '../../core/messages.ts';
import type { Model } from '../../core/model.ts';
import { errorText } from '../../core/outcomes.ts';
import { type AnsweredCall, answeredCalls, fieldsOf } from '../../core/results.ts';
import { scriptedModel } from '../../models/scripted.ts';
import { type Chain, reminderChain, serviceChain } from './chains.ts';
import type { DemoWords } from './words.ts';

const TRIES = 2;

function reply(text: string, calls: [string, JsonObject][] = []): Block[] {
  return [{ type: 'text', text }, ...calls.map(([name, input]): Block => ({ type: 'tool_use', id: '', name, input }))];
}

function nextReply(moves: Chain, words: DemoWords, answered: AnsweredCall[]): Block[] {
  const triesOf = (tool: string) => answered.filter(({ name }) => name === tool);
  let move = moves.next([]);
  while (!move.done) {
    const calls = Object.entries(move.value.calls);
    const results = calls.map(([tool]) => triesOf(tool).at(-1));
    if (results.includes(undefined)) return reply(move.value.say, calls);

    const failed = calls.filter((_, n) => results[n]?.is_error);
    const hopeless = results.find((result) => result?.is_error && triesOf(result.name).length >= TRIES);
    if (hopeless) return reply(words.giveUp(hopeless.name, errorText(hopeless.content)));
    if (failed.length > 0) return reply(words.retry(failed.map(([tool]) => tool).join(', ')), failed);
    move = moves.next(results.map((result) => fieldsOf(result?.content ?? '')));
  }
  return reply(move.value);
}

export function demoModel(words: DemoWords, wordMs: number): Model {
  return scriptedModel(
    'demo',
    ({ messages }) => {
      const turn = messages.slice(messages.findLastIndex(startsTurn));
      const chain = textIn(turn[0]?.content ?? []) === words.reminderPrompt ? reminderChain : serviceChain;
      return nextReply(chain(words), words, answeredCalls(turn));
    },
    wordMs,
  );
}
