/** How a local reply is taken, with a script in place of the library. */
import { expect, test } from 'vitest';
import { userMessage } from '../../src/core/messages.ts';
import { describing } from '../../src/models/local/chat-format.ts';
import { write } from '../../src/models/local/writing.ts';

const SCHEMA = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const tagged = (json, name = 'count') => `<tool_call>\n{"name": "${name}", "arguments": ${json}}\n</tool_call>`;

/** Left free, the model writes `text`. Under a grammar, it counts to 1. */
async function replyTo(text, { stopReason = 'eogToken', writesTaggedJson = true } = {}) {
  class LlamaChat {
    async generateResponse(_history, { functions, onResponseChunk }) {
      if (functions) return { functionCalls: [{ functionName: 'count', params: { n: 1 } }], metadata: {} };
      for (const piece of text) onResponseChunk({ text: piece });
      return { metadata: { stopReason } };
    }
  }
  const tools = [{ name: 'count', input_schema: SCHEMA }];
  const request = { system: '', tools, messages: [userMessage('go')], signal: new AbortController().signal };
  const events = [];
  const writing = await write({ library: { LlamaChat }, writesTaggedJson }, request, {}, (event) => events.push(event));
  expect(events.map(({ text = '' }) => text).join('')).toBe(writing.text);
  return {
    ...writing,
    counts: writing.calls.map(({ input }) => input.n),
    retried: events.some(({ type }) => type === 'retry'),
  };
}

test('calls that fit are taken as they were written, and only the prose before them is shown', async () => {
  const reply = await replyTo(`Voy.\n${tagged('{"n": 7}')}\n${tagged('{"n": 8}')}`);
  expect(reply).toMatchObject({ text: 'Voy.\n', counts: [7, 8], retried: false });
});

test('an answer is shown whole, also when it ends as a tag would begin', async () => {
  expect(await replyTo('1 < 2 <tool')).toMatchObject({ text: '1 < 2 <tool', counts: [], retried: false });
});

test.each([
  ['has a wrong type', tagged('{"n": "seven"}')],
  ['lacks a field', tagged('{}')],
  ['is broken JSON', tagged('{"n": ')],
  ['names no tool on offer', tagged('{"n": 7}', 'rockets')],
])('a call that %s is written again under the grammar', async (_, text) => {
  expect(await replyTo(text)).toMatchObject({ text: '', counts: [1], retried: true });
});

test('a call that the output limit cut is neither shown nor written again', async () => {
  const reply = await replyTo('<tool_call>{"name": "cou', { stopReason: 'maxTokens' });
  expect(reply).toMatchObject({ text: '', counts: [], isCutShort: true, retried: false });
});

test('a model with a format of its own writes under the grammar from the start', async () => {
  expect(await replyTo('unused', { writesTaggedJson: false })).toMatchObject({ counts: [1], retried: false });
});

test('a schema is shown without its noise, but with a field that has the same name', () => {
  const properties = { maxLength: { type: 'integer', maximum: 9 }, text: { type: 'string', maxLength: 2000 } };
  const tools = [{ name: 'cut', description: 'Cuts.', input_schema: { properties, additionalProperties: false } }];
  const { availableFunctions } = describing(tools, { generateContextState: (given) => given }).generateContextState({});
  expect(availableFunctions.cut.params).toEqual({ properties: { ...properties, text: { type: 'string' } } });
});
