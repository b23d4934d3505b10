import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import type { Model } from '../../core/model.ts';
import { type Fetch, leanFetch } from '../../net/transport.ts';
import { brokenStream, connectionFailure, httpFailure, unreadableReply } from '../failures.ts';
import { guardAgainstStall } from '../stall-guard.ts';
import { type Vendor, vendorAt } from '../vendors.ts';
import { withWellFormedBody } from '../wire.ts';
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
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  overloaded_error: 529,
};

function explain(error: unknown, vendor: Vendor): unknown {
  if (error instanceof APIConnectionError) return connectionFailure(vendor, error);
  if (error instanceof SyntaxError) return unreadableReply(vendor.label);
  if (!(error instanceof APIError)) return error;
  return httpFailure(vendor, {
    status: error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500,
    detail: error.apiMessage ?? error.message,
    code: error.errorCode,
    retryAfter: error.headers?.get('retry-after'),
  });
}

export function anthropic(options: AnthropicOptions): Model {
  const { apiKey, model, fast = false, stallMs, fetch = leanFetch } = options;
  const name = `anthropic:${model}`;
  const vendor = vendorAt('anthropic', options);
  // Retries and time-outs are ours, so that the user sees them and they cover a stream that breaks halfway.
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: vendor.baseUrl,
    fetch: withWellFormedBody(fetch),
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
