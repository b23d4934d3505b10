/** Open weights in this process. node-llama-cpp writes one reply and stops at its calls: the loop is still ours. */
import { createQueue, lazily, unlessAborted } from '../../core/async.ts';
import type { ModelEvent } from '../../core/events.ts';
import { type Block, type JsonObject, userMessage } from '../../core/messages.ts';
import type { Model, ModelRequest, Reply } from '../../core/model.ts';
import type { ToolSchema } from '../../core/tool.ts';
import { tooLong } from '../failures.ts';
import { WrittenCalls } from '../written-calls.ts';
import { type Engine, type EngineOptions, openEngine } from './engine.ts';
import { grammarFor, withoutFillers } from './grammar.ts';
import { historyOf } from './history.ts';
import type { ChatWrapper, Chunk, Functions } from './llama.ts';
import { alreadyRead, isWorthSaving, read, restorePrefix, savedPrefixFile, savePrefix } from './reading.ts';

export interface LocalOptions extends EngineOptions {
  name: string;
  /** Where the instructions and tools are kept once read. */
  prefixFolder: string;
  /** No thinking, as a spoken conversation needs. */
  fast?: boolean;
}

type Emit = (event: ModelEvent) => Promise<void>;

const MAX_OUTPUT_TOKENS = 2048;
const MAX_PARALLEL_CALLS = 8;
const FIRST_READING = 'The model is reading its instructions and tools. That is slow, but it is saved for next time.';

function functionsOf(tools: readonly ToolSchema[], paramsOf: (schema: JsonObject) => JsonObject) {
  const entries = tools.map((tool) => [
    tool.name,
    { description: tool.description, params: paramsOf(tool.input_schema) },
  ]);
  return tools.length > 0 ? (Object.fromEntries(entries) as Functions) : undefined;
}

/** The model is shown each tool's own schema, and not the much longer one that constrains what it writes. */
function describing(tools: readonly ToolSchema[], wrapper: ChatWrapper): ChatWrapper {
  const availableFunctions = functionsOf(tools, (schema) => schema);
  const generateContextState: ChatWrapper['generateContextState'] = (options) =>
    wrapper.generateContextState({ ...options, availableFunctions });
  return Object.assign(Object.create(wrapper), { generateContextState });
}

/** Has the model read the request, and says how much of it was new. */
async function readRequest(engine: Engine, options: LocalOptions, request: ModelRequest, emit: Emit) {
  const { model, wrapper, sequence } = engine;
  const tokensOf = (messages: ModelRequest['messages']) =>
    wrapper
      .generateContextState({ chatHistory: historyOf({ ...request, messages }) })
      .contextText.tokenize(model.tokenizer);
  const tokens = tokensOf(request.messages);
  if (tokens.length > sequence.contextSize * (7 / 8)) throw tooLong(options.name);

  // What any two conversations start with.
  const [one = [], other = []] = ['a', '1'].map((prompt) => tokensOf([userMessage(prompt)]));
  const prefix = one.slice(0, one.findIndex((token, index) => token !== other[index] || token !== tokens[index]) - 1);
  const isMissing = () => isWorthSaving(prefix) && alreadyRead(sequence, prefix) < prefix.length;
  const file = () => savedPrefixFile(options.prefixFolder, engine, options, prefix);
  if (isMissing()) await restorePrefix(sequence, file());
  const cached_tokens = alreadyRead(sequence, tokens);
  if (isMissing()) {
    await emit({ type: 'notice', message: FIRST_READING });
    await read(sequence, prefix, request.signal);
    await savePrefix(sequence, file());
  }
  // The last token is left for the generation to start from.
  await read(sequence, tokens.slice(0, -1), request.signal);
  return { input_tokens: tokens.length, ...(cached_tokens > 0 && { cached_tokens }) };
}

async function generate(engine: Engine, options: LocalOptions, request: ModelRequest, emit: Emit): Promise<Reply> {
  const { library, wrapper, sequence } = engine;
  const { tools, signal } = request;
  const input = await readRequest(engine, options, request, emit);
  const outputBefore = sequence.tokenMeter.usedOutputTokens;
  const written = new WrittenCalls(tools);
  let text = '';
  let showing = Promise.resolve();
  function show(type: 'text' | 'thinking', piece: string): void {
    if (type === 'text') text += piece;
    if (piece && !signal.aborted) showing = showing.then(() => emit({ type, text: piece }));
    showing.catch(() => {});
  }

  const chat = new library.LlamaChat({ contextSequence: sequence, chatWrapper: wrapper });
  const { functionCalls = [], metadata } = await chat.generateResponse(historyOf(request), {
    signal,
    functions: functionsOf(tools, (schema) => grammarFor(schema)),
    maxParallelFunctionCalls: MAX_PARALLEL_CALLS,
    // The reply ends before the window does, or the library would drop history by rules of its own.
    maxTokens: Math.min(MAX_OUTPUT_TOKENS, Math.floor((sequence.contextSize - input.input_tokens) * 0.8)),
    contextShift: { size: 1 },
    budgets: { thoughtTokens: options.fast ? 0 : MAX_OUTPUT_TOKENS / 2 },
    // A call copies dates and ids from the last result, which a penalty on repeats would spoil.
    repeatPenalty: false,
    onResponseChunk: (chunk: Chunk) =>
      chunk.type ? show('thinking', chunk.text) : show('text', written.push(chunk.text)),
  });
  const held = written.finish();
  show('text', held.text);
  await showing;

  const calls = functionCalls.map(({ functionName: name, params }): Block => {
    const schema = tools.find((tool) => tool.name === name)?.input_schema ?? {};
    return { type: 'tool_use', id: '', name, input: withoutFillers(params ?? {}, schema) as JsonObject };
  });
  if (calls.length === 0) calls.push(...held.calls);
  const stop = metadata.stopReason === 'maxTokens' ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  const usage = { ...input, output_tokens: sequence.tokenMeter.usedOutputTokens - outputBefore };
  return { content: [{ type: 'text', text }, ...calls], stop, usage };
}

export function local(options: LocalOptions): Model & { load(): Promise<unknown> } {
  const load = lazily(() => openEngine(options));
  // A cancelled reply takes a moment to stop, and the next must wait for it.
  const inTurn = createQueue();
  return {
    name: options.name,
    load,
    reply(request, emit) {
      const replying = inTurn(async () => {
        const engine = await load();
        request.signal.throwIfAborted();
        return generate({ ...engine, wrapper: describing(request.tools, engine.wrapper) }, options, request, emit);
      });
      return unlessAborted(replying, request.signal);
    },
  };
}
