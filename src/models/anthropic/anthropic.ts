import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { type Model, ModelError } from '../../core/model.ts';
import { type Fetch, httpFetch } from '../../net/transport.ts';
import { brokenStream, connectionFailure, httpFailure, type Vendor } from '../failures.ts';
import { guardAgainstStall } from '../stall-guard.ts';
import { ReplyBuilder } from './reply.ts';
import { reasoningFor, wireConversation } from './request.ts';

export interface AnthropicOptions {
  apiKey: string;
  model: string;
  baseUrl?: string;
  /** Answer at once where the model allows it, as a spoken conversation needs. */
  fast?: boolean;
  stallMs?: number;
  fetch?: Fetch;
}

const MAX_OUTPUT_TOKENS = 16_000;

/** An error inside a stream has a type but no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  rate_limit_error: 429,
  overloaded_error: 529,
};

function explain(error: unknown, vendor: Vendor): unknown {
  if (error instanceof APIConnectionError) return connectionFailure(vendor, error);
  if (error instanceof SyntaxError)
    return new ModelError(`${vendor.label} sent a reply that is not valid JSON.`, 'transient');
  if (!(error instanceof APIError)) return error;
  return httpFailure(vendor, {
    status: error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500,
    detail: error.apiMessage ?? error.message,
    code: error.errorCode,
    retryAfter: error.headers?.get('retry-after'),
  });
}

export function anthropic(options: AnthropicOptions): Model {
  const { apiKey, model, baseUrl = 'https://api.anthropic.com', fast = false, stallMs, fetch = httpFetch } = options;
  const name = `anthropic:${model}`;
  const vendor = {
    label: 'Anthropic',
    keyName: 'ANTHROPIC_API_KEY',
    urlName: 'ANTHROPIC_BASE_URL',
    baseUrl,
    modelId: model,
  };
  // Retries and time-outs are ours, so that the user sees them and they cover a stream that breaks halfway.
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: baseUrl,
    fetch,
    maxRetries: 0,
    streamIdleTimeout: null,
    logLevel: 'off',
  });

  return {
    name,
    reply: (request, emit) =>
      guardAgainstStall({ label: vendor.label, stallMs, signal: request.signal }, async ({ signal, progress }) => {
        const { body, prefix } = wireConversation(request, name);
        const parameters = { model, max_tokens: MAX_OUTPUT_TOKENS, ...reasoningFor(model, fast), ...body };
        const builder = new ReplyBuilder();
        try {
          for await (const event of await client.messages.create({ ...parameters, stream: true }, { signal })) {
            progress();
            // The end marker ends the reply, whether or not the server closes the connection.
            if (event.type === 'message_stop') return builder.finish(name, prefix);
            const shown = builder.add(event);
            if (shown) await emit(shown);
          }
        } catch (error) {
          throw explain(error, vendor);
        }
        throw brokenStream(vendor.label);
      }),
  };
}
