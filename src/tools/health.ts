import { setMaxListeners } from 'node:events';
import { stopwatch, TimeoutError, withTimeout } from '../core/async.ts';
import type { ToolContext } from '../core/context.ts';
import { messageOf } from '../core/errors.ts';
import type { Check, Finding, Probe } from '../core/health.ts';

const PROBE_TIMEOUT_MS = 5000;

export interface Health {
  status: 'ok' | 'failed';
  components: Check[];
}

/** Our errors end in their remedy, so one that is thrown needs no other. */
function findingFrom(error: unknown): Finding {
  const remedy =
    error instanceof TimeoutError ? 'Check that it is running and within reach, and try again.' : undefined;
  return { status: 'failed', detail: messageOf(error), remedy };
}

export async function runProbe(probe: Probe, signal: AbortSignal): Promise<Check> {
  const elapsed = stopwatch();
  const finding = await withTimeout(probe.timeoutMs ?? PROBE_TIMEOUT_MS, signal, (signal) => probe.run(signal)).catch(
    findingFrom,
  );
  signal.throwIfAborted();
  return { component: probe.component, ...finding, ms: elapsed() };
}

export const healthOf = (components: Check[]): Health => ({
  status: components.some(({ status }) => status === 'failed') ? 'failed' : 'ok',
  components,
});

/** The probes run together, so the slowest one sets the wait. */
export async function healthCheck({ probes, signal }: Pick<ToolContext, 'probes' | 'signal'>): Promise<Health> {
  if (!probes) throw new Error('There is nothing to probe here: only the vuelta command knows its components.');
  // Each probe listens to it, and Node warns of more than ten.
  setMaxListeners(0, signal);
  return healthOf(await Promise.all((await probes()).map((probe) => runProbe(probe, signal))));
}
