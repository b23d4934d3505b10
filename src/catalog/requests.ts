/** HTTP for publishers and embedders: a time-out, a size limit, and a few retries that the user sees. */
import { setTimeout as sleep } from 'node:timers/promises';
import { withTimeout } from '../core/async.ts';
import { codeOf, messageOf } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { httpFetch } from '../net/transport.ts';

export interface Patience {
  signal: AbortSignal;
  retries: number;
  firstWaitMs: number;
  timeoutMs: number;
  onRetry?(message: string): void;
}

const LONGEST_WAIT_MS = 90_000;

export class Refusal extends Error {
  readonly status: number;
  readonly retryAfterMs: number;

  constructor(message: string, status: number, retryAfterMs = 0) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

async function attempt(url: URL, init: RequestInit, maxBytes: number): Promise<Buffer> {
  const response = await httpFetch(url, init);
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of response.body ?? []) {
    size += piece.length;
    if (size > maxBytes) throw new Refusal(`${url.origin} sent more than the size limit allows`, 413);
    pieces.push(piece);
  }
  const body = Buffer.concat(pieces);
  if (response.ok) return body;
  const [, said] = /"(?:message|error)":\s*"((?:[^"\\]|\\.)*)"/.exec(body.toString('utf8', 0, 2000)) ?? [];
  const message = `${url.origin} answered ${response.status}${said ? ` (${oneLine(said, 200)})` : ''}`;
  throw new Refusal(message, response.status, Number(response.headers.get('retry-after')) * 1000 || 0);
}

export async function requestBytes(
  url: URL,
  init: RequestInit,
  how: Patience & { maxBytes?: number },
): Promise<Buffer> {
  for (let tries = 1; ; tries++) {
    try {
      return await withTimeout(how.timeoutMs, how.signal, (signal) =>
        attempt(url, { ...init, signal }, how.maxBytes ?? 2 ** 28),
      );
    } catch (error) {
      how.signal.throwIfAborted();
      const unreachable = `Cannot reach ${url.origin} (${codeOf(error) ?? messageOf(error)})`;
      const { message, status, retryAfterMs } = error instanceof Refusal ? error : new Refusal(unreachable, 503);
      const mayPass = status === 408 || status === 429 || status >= 500;
      if (!mayPass) throw new Refusal(`${message}.`, status);
      const wait = retryAfterMs || how.firstWaitMs * 2 ** (tries - 1);
      if (tries > how.retries || wait > LONGEST_WAIT_MS)
        throw new Refusal(`${message}. Check the address and your connection, or try again later.`, status);
      how.onRetry?.(`${message}. Retrying in ${Math.ceil(wait / 1000)} s (${tries} of ${how.retries}).`);
      await sleep(wait, undefined, { signal: how.signal });
    }
  }
}
