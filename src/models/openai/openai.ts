import { isJsonObject } from '../../core/messages.ts';
import type { Model } from '../../core/model.ts';
import type { Fetch } from '../../net/transport.ts';
import { brokenStream, httpFailure, refusalIn, unfinishedReply, unreadableReply } from '../failures.ts';
import { guardAgainstStall } from '../stall-guard.ts';
import { VENDORS, type Vendor, vendorAt } from '../vendors.ts';
import { parsedJson } from '../wire.ts';
import { eventsIn } from './events.ts';
import { type Chunk, ReplyBuilder } from './reply.ts';
import { wireRequest } from './request.ts';
import { openServer } from './server.ts';

export interface OpenAiOptions {
  model: string;
  /** A server of your own usually needs none. */
  apiKey?: string;
  /** Any compatible server, such as `http://localhost:11434/v1` for Ollama. */
  baseUrl?: string;
  stallMs?: number;
  fetch?: Fetch;
}

/** A server on a laptop is silent while it loads the model and reads the prompt. */
const OWN_SERVER_STALL_MS = 600_000;
/** After the finish reason only the usage is left to come, and not every server then sends the end marker. */
const LAST_WORDS_MS = 1000;

function chunkFrom(data: string, vendor: Vendor): Chunk {
  const chunk = data.trim() ? parsedJson(data) : {};
  if (!isJsonObject(chunk)) throw unreadableReply(vendor.label);
  if (chunk.error) throw httpFailure(vendor, refusalIn(data));
  return chunk;
}

export function openai(options: OpenAiOptions): Model {
  const name = `openai:${options.model}`;
  const vendor = vendorAt('openai', options);
  const { label } = vendor;
  const stallMs = options.stallMs ?? (vendor.baseUrl === VENDORS.openai.baseUrl ? undefined : OWN_SERVER_STALL_MS);
  const server = openServer(vendor, options.apiKey, options.fetch);

  return {
    name,
    reply: (request, emit) =>
      guardAgainstStall({ label, stallMs, signal: request.signal }, async ({ signal, progress }) => {
        const hangUp = new AbortController();
        const body = wireRequest(request, name, options.model);
        const response = await server('chat/completions', AbortSignal.any([signal, hangUp.signal]), body);
        const builder = new ReplyBuilder(request.tools);
        let lastWords: NodeJS.Timeout | undefined;
        for await (const data of eventsIn(response)) {
          progress();
          if (data.trim() === '[DONE]') {
            builder.finishReason ||= 'stop';
            break;
          }
          for (const event of builder.add(chunkFrom(data, vendor))) await emit(event);
          if (builder.finishReason) lastWords ??= setTimeout(() => hangUp.abort(), LAST_WORDS_MS);
        }
        clearTimeout(lastWords);
        signal.throwIfAborted();
        if (!builder.finishReason) throw brokenStream(label);
        if (/error|abort|insufficient/.test(builder.finishReason)) throw unfinishedReply(label, builder.finishReason);
        const { reply, shown } = builder.finish(name);
        for (const event of shown) await emit(event);
        return reply;
      }),
  };
}
