import { unlessAborted } from '../core/async.ts';
import { ModelError } from '../core/model.ts';

export const DEFAULT_STALL_MS = 90_000;

export interface StallGuard {
  signal: AbortSignal;
  /** Call it whenever the stream gives something. Keep-alive pings do not count. */
  progress(): void;
}

/** Runs a streaming request, and fails it when it goes silent, however long it has been running in all. */
export async function guardAgainstStall<Value>(
  { label, stallMs = DEFAULT_STALL_MS, signal }: { label: string; stallMs?: number; signal: AbortSignal },
  stream: (guard: StallGuard) => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const cancel = () => controller.abort(signal.reason);
  const message = `${label} sent nothing for ${stallMs / 1000} s. If it is only slow, raise VUELTA_STALL_TIMEOUT.`;
  const timer = setTimeout(() => controller.abort(new ModelError(message, 'transient')), stallMs);
  signal.addEventListener('abort', cancel);
  try {
    return await unlessAborted(
      stream({ signal: controller.signal, progress: () => timer.refresh() }),
      controller.signal,
    );
  } catch (error) {
    // An SDK reports an abort in its own way, or ends quietly; the reason here is the true one.
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
  }
}
