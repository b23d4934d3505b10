/** Open weights in this process. The model writes one reply and stops at its calls: the loop is still ours. */
import { createQueue, lazily, unlessAborted } from '../../core/async.ts';
import { userMessage } from '../../core/messages.ts';
import type { Model, ModelRequest, Reply } from '../../core/model.ts';
import { tooLong } from '../failures.ts';
import { describing } from './chat-format.ts';
import { type Engine, type EngineOptions, openEngine } from './engine.ts';
import { historyOf } from './history.ts';
import { alreadyRead, isWorthSaving, read, restorePrefix, savedPrefixFile, savePrefix } from './reading.ts';
import { type Emit, write } from './writing.ts';

export interface LocalOptions extends EngineOptions {
  name: string;
  /** Where the instructions and tools are kept once read. */
  prefixFolder: string;
  /** No thinking, as a spoken conversation needs. */
  fast?: boolean;
}

const MAX_OUTPUT_TOKENS = 2048;
const FIRST_READING = 'The model is reading its instructions and tools. That is slow, but it is saved for next time.';

/** Has the model read the request, and says how much of it was new. */
async function readRequest(engine: Engine, options: LocalOptions, request: ModelRequest, emit: Emit) {
  const { model, wrapper, sequence } = engine;
  const tell = (message: string) => emit({ type: 'notice', message });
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
    await tell(FIRST_READING);
    await read(engine, prefix, request.signal, tell);
    await savePrefix(sequence, file());
  }
  // The last token is left for the generation to start from.
  await read(engine, tokens.slice(0, -1), request.signal, tell);
  return { input_tokens: tokens.length, ...(cached_tokens > 0 && { cached_tokens }) };
}

async function answer(engine: Engine, options: LocalOptions, request: ModelRequest, emit: Emit): Promise<Reply> {
  const { contextSize, tokenMeter } = engine.sequence;
  const input = await readRequest(engine, options, request, emit);
  const outputBefore = tokenMeter.usedOutputTokens;
  const allowance = {
    // The reply ends before the window does, or the library would drop history by rules of its own.
    maxTokens: Math.min(MAX_OUTPUT_TOKENS, Math.floor((contextSize - input.input_tokens) * 0.8)),
    thoughtTokens: options.fast ? 0 : MAX_OUTPUT_TOKENS / 2,
  };
  const { text, calls, isCutShort } = await write(engine, request, allowance, emit);
  const stop = isCutShort ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  const usage = { ...input, output_tokens: tokenMeter.usedOutputTokens - outputBefore };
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
        return answer({ ...engine, wrapper: describing(request.tools, engine.wrapper) }, options, request, emit);
      });
      return unlessAborted(replying, request.signal);
    },
  };
}
