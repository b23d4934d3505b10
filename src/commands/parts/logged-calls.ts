import type { ToolContext } from '../../core/context.ts';
import { messageOf } from '../../core/errors.ts';
import { cut } from '../../core/text.ts';
import type { Dispatch, ToolCall, ToolOutcome } from '../../core/tool.ts';
import { excessOf } from '../../core/validation.ts';
import { CallLog, type LoggedCall } from '../../storage/call-log.ts';
import type { App } from './app.ts';
import { cacheHits } from './cached-calls.ts';
import type { ConversationId } from './dispatch.ts';

const LONGEST_NAME = 100;
const LONGEST_INPUT = 4000;
/** How long a write waits for another process's lock. */
const PATIENCE_MS = { midway: 20, atExit: 3000 };
const BATCH_MS = 200;

function outcomeOf(outcome: ToolOutcome, { signal }: ToolContext): LoggedCall['outcome'] {
  if (outcome.is_error) return signal.aborted ? 'cancelled' : 'error';
  return cacheHits.has(outcome) ? 'cached' : 'ok';
}

/** Redacted before it is cut, since half a key would not be recognised. */
const inputOf = ({ input }: ToolCall, { redact }: ToolContext) =>
  excessOf(input) ? '(too large to log)' : cut(redact(JSON.stringify(input ?? {})), LONGEST_INPUT);

/** Logs every call, a moment later and in batches. A batch that cannot be written waits for the next, or for the exit. */
export function withCallLog(run: Dispatch, app: App, conversation: ConversationId): Dispatch {
  let unwritten: LoggedCall[] = [];
  let timer: NodeJS.Timeout | undefined;

  async function write(patienceMs: number): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    if (unwritten.length === 0) return;
    new CallLog(await app.database()).append(unwritten, patienceMs);
    unwritten = [];
  }
  app.onExit(() =>
    write(PATIENCE_MS.atExit).catch((error) => app.notify(`Some tool calls were not logged. ${messageOf(error)}`)),
  );

  return async (call, context) => {
    const start = { at: context.now().toISOString(), conversation: conversation() };
    const startedAt = process.hrtime.bigint();
    const outcome = await run(call, context);
    const ms = Math.round(Number(process.hrtime.bigint() - startedAt) / 1e4) / 100;
    try {
      const name = cut(context.redact(call.name), LONGEST_NAME);
      unwritten.push({ ...start, name, input: inputOf(call, context), ms, outcome: outcomeOf(outcome, context) });
      timer ??= setTimeout(() => write(PATIENCE_MS.midway).catch(() => {}), BATCH_MS).unref();
    } catch {
      // The call has its result, whatever became of the log.
    }
    return outcome;
  };
}
