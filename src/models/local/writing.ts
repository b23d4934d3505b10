/** One reply from a model that has read its request. Whichever way it is written, its calls fit their schemas. */
import type { ModelEvent } from '../../core/events.ts';
import type { JsonObject, ToolUseBlock } from '../../core/messages.ts';
import type { ModelRequest } from '../../core/model.ts';
import type { ToolSchema } from '../../core/tool.ts';
import { checkInput } from '../../core/validation.ts';
import { WrittenCalls } from '../written-calls.ts';
import { functionsOf } from './chat-format.ts';
import type { Engine } from './engine.ts';
import { grammarFor, withoutFillers } from './grammar.ts';
import { historyOf } from './history.ts';
import type { Chunk, Functions } from './llama.ts';
import { TaggedCalls } from './tagged-calls.ts';

export type Emit = (event: ModelEvent) => Promise<void>;

export interface Allowance {
  maxTokens: number;
  thoughtTokens: number;
}

export interface Writing {
  text: string;
  calls: ToolUseBlock[];
  isCutShort: boolean;
}

const MAX_PARALLEL_CALLS = 8;
const MISFIT = "The model's call did not fit the tool's schema, so it will be held to it.";

function callsWritten(text: string, tools: readonly ToolSchema[]): ToolUseBlock[] {
  const written = new WrittenCalls(tools);
  written.push(text);
  return written.finish().calls;
}

/** With `functions`, the library takes the calls, under their grammars. Without, they are read from the text. */
async function generate(
  engine: Engine,
  request: ModelRequest,
  allowance: Allowance,
  emit: Emit,
  functions?: Functions,
) {
  const { tools, signal } = request;
  const tags = tools.length > 0 && !functions ? new TaggedCalls() : undefined;
  const written = new WrittenCalls(tools);
  let text = '';
  let showing = Promise.resolve();
  function show(type: 'text' | 'thinking', piece: string): void {
    if (type === 'text') text += piece;
    if (piece && !signal.aborted) showing = showing.then(() => emit({ type, text: piece }));
    showing.catch(() => {});
  }

  const chat = new engine.library.LlamaChat({ contextSequence: engine.sequence, chatWrapper: engine.wrapper });
  const { functionCalls = [], metadata } = await chat.generateResponse(historyOf(request), {
    signal,
    ...(functions && { functions, maxParallelFunctionCalls: MAX_PARALLEL_CALLS }),
    maxTokens: allowance.maxTokens,
    contextShift: { size: 1 },
    budgets: { thoughtTokens: allowance.thoughtTokens },
    // A call copies dates and ids from the last result, which a penalty on repeats would spoil.
    repeatPenalty: false,
    onResponseChunk: ({ type, text }: Chunk) =>
      type ? show('thinking', text) : show('text', written.push(tags?.push(text) ?? text)),
  });
  const { prose = '', tagged = '' } = tags?.finish() ?? {};
  const lastProse = written.push(prose);
  const held = written.finish();
  show('text', lastProse + held.text);
  await showing;

  const taken = functionCalls.map(({ functionName: name, params }): ToolUseBlock => {
    const schema = tools.find((tool) => tool.name === name)?.input_schema ?? {};
    return { type: 'tool_use', id: '', name, input: withoutFillers(params ?? {}, schema) as JsonObject };
  });
  const calls = taken.length > 0 ? taken : tagged ? callsWritten(tagged, tools) : held.calls;
  return { text, calls, isCutShort: metadata.stopReason === 'maxTokens', triedToCall: Boolean(tagged) };
}

/**
 * The library's grammar ends with the arguments, so it forbids the one token with which a model closes them and the
 * call together, and leaves going on to another field allowed. Where we can read the calls ourselves, the model
 * therefore writes freely first, and the grammar is kept for a call that does not fit.
 */
export async function write(engine: Engine, request: ModelRequest, allowance: Allowance, emit: Emit): Promise<Writing> {
  const { tools } = request;
  if (engine.writesTaggedJson) {
    const free = await generate(engine, request, allowance, emit);
    const fits = (call: ToolUseBlock) =>
      tools.some((tool) => tool.name === call.name && 'input' in checkInput(tool, call));
    if (free.isCutShort || (free.calls.length > 0 ? free.calls.every(fits) : !free.triedToCall)) return free;
    await emit({ type: 'retry', attempt: 1, wait_ms: 0, message: MISFIT });
  }
  const functions = functionsOf(tools, (schema) => grammarFor(schema));
  return generate(engine, request, allowance, emit, functions);
}
