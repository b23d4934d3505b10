/** One case through the real loop, with a dispatcher that lets nothing with a side effect run. */
import { stopwatch } from '../../core/async.ts';
import { coerce } from '../../core/coercion.ts';
import type { ToolContext } from '../../core/context.ts';
import type { Consumer } from '../../core/events.ts';
import { type JsonObject, textIn } from '../../core/messages.ts';
import { type Model, NO_USAGE, type Usage } from '../../core/model.ts';
import { failure, success } from '../../core/outcomes.ts';
import { parsedIfJson } from '../../core/results.ts';
import type { Dispatch, ToolCall, ToolSpec } from '../../core/tool.ts';
import { checkInput } from '../../core/validation.ts';
import { ScriptEnded } from '../../models/script.ts';
import { runConversation } from '../../run-conversation.ts';
import { runTool } from '../../run-tool.ts';
import type { ExpectedCall, RoutingCase } from './cases.ts';
import { type Judgement, judge, type MadeCall } from './judge.ts';

/** One side of a comparison. */
export interface Contender {
  label: string;
  model: Model;
  describe(tools: readonly ToolSpec[]): readonly ToolSpec[];
}

export interface CaseSetting {
  system: string;
  context: ToolContext;
  maxSteps?: number;
  onEvent: Consumer;
}

export interface CaseResult extends Judgement {
  id?: string;
  prompt: string;
  expect: Omit<ExpectedCall, 'accepts'>[];
  calls: MadeCall[];
  /** The last thing that the model wrote. */
  text: string;
  passed: boolean;
  error?: string;
  ms: number;
  usage: Usage;
}

/** Room for the answer, and for a wrong turn or two. */
const SPARE_STEPS = 3;
const STAND_IN = { ok: true, note: 'The call was accepted. This is an evaluation, so it was not run.' };

const withoutSideEffects: Dispatch = async (call, context) => {
  const tool = context.tools.find(({ name }) => name === call.name);
  if (!tool || (tool.effect === 'none' && !tool.confirm)) return runTool(call, context);
  const checked = checkInput(tool, call);
  return 'problem' in checked ? failure(checked.problem) : success(STAND_IN, context);
};

/** A script may hold just the calls for a case, and no answer after them. */
const forgivingScripts = (model: Model): Model => ({
  name: model.name,
  reply: (request, emit) =>
    model.reply(request, emit).catch((error: unknown) => {
      if (!(error instanceof ScriptEnded) || request.messages.length === 1) throw error;
      return { content: [], stop: 'end_turn', usage: NO_USAGE };
    }),
});

function asMade(call: ToolCall, tools: readonly ToolSpec[], validates: boolean): MadeCall {
  const tool = tools.find(({ name }) => name === call.name);
  const checked = tool && validates ? checkInput(tool, call) : undefined;
  const problem = checked && 'problem' in checked ? checked.problem : call.input_error;
  return { name: call.name, input: coerce(call.input, tool?.input_schema) as JsonObject, ...(problem && { problem }) };
}

export async function runCase(
  routingCase: RoutingCase,
  contender: Contender,
  setting: CaseSetting,
): Promise<CaseResult> {
  const { id, prompt, expect, own } = routingCase;
  const tools = contender.describe(own?.tools ?? setting.context.tools);
  const made = new Map<string, MadeCall>();
  let text = '';
  let error: string | undefined;

  const elapsed = stopwatch();
  const done = await runConversation({
    model: forgivingScripts(contender.model),
    prompt,
    system: own?.system ?? setting.system,
    context: { ...setting.context, tools },
    maxSteps: own ? 1 : (setting.maxSteps ?? expect.length + SPARE_STEPS),
    dispatch: withoutSideEffects,
    onEvent(event) {
      // Some of the leaderboard's own answers break its schemas, so there the answers alone decide.
      if (event.type === 'tool_use') made.set(event.id, asMade(event, tools, !own));
      if (event.type === 'tool_result' && expect.some(({ name, result }) => result && name === event.name)) {
        Object.assign(made.get(event.id) ?? {}, { result: parsedIfJson(event.content) });
      }
      if (event.type === 'reply') text = textIn(event.content) || text;
      if (event.type === 'error') error = setting.context.redact(event.message);
      return setting.onEvent(event);
    },
  });

  const calls = [...made.values()];
  const judgement = judge(routingCase, calls);
  // A model that failed has not chosen to call nothing.
  const failed = done.reason === 'error' && { error, right_tool: false, right_arguments: false, pairs: [] };
  return {
    id,
    prompt,
    passed: !failed && judgement.right_arguments && judgement.needless === 0,
    expect: expect.map(({ name, input, result }) => ({ name, input, result })),
    calls,
    text,
    ...judgement,
    ...failed,
    ms: elapsed(),
    usage: done.usage,
  };
}
