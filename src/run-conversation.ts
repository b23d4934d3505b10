import { stopwatch } from './core/async.ts';
import type { ToolContext } from './core/context.ts';
import { messageOf } from './core/errors.ts';
import type { Consumer, DoneEvent, LoopEvent } from './core/events.ts';
import { admissible, closeOpenCalls, isGoingInCircles, resultBlock } from './core/history.ts';
import { DEFAULT_MAX_STEPS } from './core/limits.ts';
import { callsIn, type Message, type ToolUseBlock, userMessage } from './core/messages.ts';
import { addUsage, type Model, NO_USAGE } from './core/model.ts';
import { type Dispatch, schemaOf } from './core/tool.ts';
import { runTool } from './run-tool.ts';

export interface ConversationOptions {
  model: Model;
  prompt: string;
  /** The tools on offer, what they may use, and the signal that cancels the turn. */
  context: ToolContext;
  system?: string;
  /** The history so far. The turn is appended to it. */
  messages?: Message[];
  maxSteps?: number;
  dispatch?: Dispatch;
  onEvent?: Consumer;
}

/** One turn: ask the model, run the tools it calls, give it their results, and repeat until it stops. */
export async function runConversation(options: ConversationOptions): Promise<DoneEvent> {
  const { model, prompt, context, system = '', messages = [], maxSteps = DEFAULT_MAX_STEPS } = options;
  const { dispatch = runTool, onEvent } = options;
  const { signal } = context;
  const tools = context.tools.map(schemaOf);
  const emit = async (event: LoopEvent) => onEvent?.(event);
  let steps = 0;
  let usage = NO_USAGE;

  async function loop(): Promise<Ending> {
    messages.push(userMessage(prompt));
    await emit({ type: 'user', text: prompt });

    while (steps < maxSteps) {
      await emit({ type: 'request', step: ++steps, system, tools, messages });
      const elapsed = stopwatch();
      const reply = await model.reply({ system, tools, messages, signal }, emit);
      const content = admissible(reply, messages);
      usage = addUsage(usage, reply.usage);
      if (content.length > 0) messages.push({ role: 'assistant', content });
      await emit({ type: 'reply', step: steps, model: model.name, ...reply, content, ms: elapsed() });

      // The calls decide, not the stop reason: some servers get that wrong in both directions.
      const calls = callsIn(content);
      if (calls.length === 0 && reply.stop === 'pause') continue;
      if (calls.length === 0)
        return { reason: reply.stop === 'max_tokens' || reply.stop === 'refusal' ? reply.stop : 'end_turn' };

      // They run together, and their results go back in call order.
      const running = calls.map(answer);
      await Promise.allSettled(running);
      messages.push({ role: 'user', content: await Promise.all(running) });

      if (signal.aborted) return { reason: 'cancelled' };
      if (isGoingInCircles(messages)) return { reason: 'max_steps', message: GOING_IN_CIRCLES };
    }
    return { reason: 'max_steps', message: `Stopped at the step limit of ${maxSteps}. Raise it with --max-steps.` };
  }

  async function answer(call: ToolUseBlock) {
    await emit(call);
    const elapsed = stopwatch();
    const outcome = await dispatch(call, context);
    await emit({ type: 'tool_result', id: call.id, name: call.name, ...outcome, ms: elapsed() });
    return resultBlock(call.id, outcome);
  }

  closeOpenCalls(messages);
  const { reason, message } = await loop().catch(
    (error): Ending => (signal.aborted ? { reason: 'cancelled' } : { reason: 'error', message: messageOf(error) }),
  );
  if (message) await emit({ type: 'error', message });
  const done: DoneEvent = { type: 'done', reason, steps, usage };
  await emit(done);
  return done;
}

type Ending = { reason: DoneEvent['reason']; message?: string };

const GOING_IN_CIRCLES =
  'Stopped: the model repeated the same call and got the same result. Try rewording the request.';
