/** What `doctor --live` asks of a model: two calls, the second made from the result of the first, and an answer. */
import type { LoopEvent } from '../../core/events.ts';
import type { Finding, Probe } from '../../core/health.ts';
import { grouped } from '../../core/text.ts';
import { runConversation } from '../../run-conversation.ts';
import { type App, withScratchData } from './app.ts';
import { contextFactory } from './context.ts';
import { openModel } from './model.ts';
import { openToolbox } from './toolbox.ts';

const CHAIN = ['get_current_datetime', 'add_duration_to_datetime'];
const SYSTEM =
  'You do not know the date. Get it with a tool, and leave date arithmetic to a tool. Answer in one sentence.';
const PROMPT = 'What is the date 100 days from today?';
const MAX_STEPS = 5;
/** Long enough for a model on a laptop's processor. */
const TIMEOUT_MS = 180_000;

async function runChain(app: App, spec: string, signal: AbortSignal): Promise<Finding> {
  const scratch = withScratchData({ ...app, options: { tools: CHAIN } });
  const model = await openModel(scratch, { spec });
  const context = contextFactory(scratch, await openToolbox(scratch))(signal);
  const ran: string[] = [];
  let problem: string | undefined;
  function onEvent(event: LoopEvent): void {
    if (event.type === 'tool_result' && !event.is_error) ran.push(event.name);
    if (event.type === 'error') problem = event.message;
  }
  const done = await runConversation({ model, system: SYSTEM, prompt: PROMPT, context, maxSteps: MAX_STEPS, onEvent });

  if (done.reason === 'error') return { status: 'failed', detail: problem ?? done.reason };
  const detail = `${model.name} ran ${ran.join(' → ') || 'no tool'}`;
  if (done.reason === 'end_turn' && CHAIN.every((name) => ran.includes(name))) {
    return {
      status: 'ok',
      detail: `${detail}, in ${grouped(done.usage.input_tokens + done.usage.output_tokens)} tokens`,
    };
  }
  const remedy = 'It answers, but did not finish the chain. Choose a model that is better at calling tools.';
  return { status: 'failed', detail: `${detail}, and ended with ${done.reason}`, remedy };
}

export const liveProbe = (app: App, component: string, spec: string): Probe => ({
  component: component.replace('model', 'tool chain'),
  timeoutMs: TIMEOUT_MS,
  run: (signal) => runChain(app, spec, signal),
});
