/** What the model is told about a call. Each failure says what to do differently. */
import { TimeoutError } from './async.ts';
import type { ToolContext } from './context.ts';
import { messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';
import { cut } from './text.ts';
import type { ToolOutcome } from './tool.ts';

export const NOT_STARTED = 'This call was not started, because the turn was interrupted first. It had no effect.';
export const EFFECT_UNKNOWN =
  'This call was interrupted while it ran, so its effect is unknown. Check before repeating it.';
export const NOT_APPROVED = 'The user did not approve this call, so it was not run. Do not retry it unless asked to.';

/** Half an emoji would make every later request invalid, so results are made well formed as well as short. */
function capped(text: string): string {
  const limit = LIMITS.toolResultCharacters;
  if (text.length <= limit) return text.toWellFormed();
  const note = `\n[Cut: these are the first ${limit} of ${text.length} characters. Ask for less to see the rest.]`;
  return cut(text, limit).toWellFormed() + note;
}

const bigIntAsText = (_key: string, value: unknown) => (typeof value === 'bigint' ? String(value) : value);

export function success(value: unknown, { redact }: Pick<ToolContext, 'redact'>): ToolOutcome {
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? null, bigIntAsText);
  return { content: capped(redact(text)), is_error: false };
}

export function failure(message: string): ToolOutcome {
  return { content: JSON.stringify({ error: capped(message) }), is_error: true };
}

/** The outcome of a tool that threw, ran out of time or was cancelled. */
export function failureFrom(error: unknown, { signal, timeoutMs, redact }: ToolContext): ToolOutcome {
  if (signal.aborted) return failure(EFFECT_UNKNOWN);
  if (error instanceof TimeoutError) {
    return failure(`The call timed out after ${timeoutMs / 1000} s and its effect is unknown. Tell the user.`);
  }
  return failure(redact(messageOf(error)));
}

export function unknownTool(name: string, { tools }: ToolContext): ToolOutcome {
  const offered = tools.map((tool) => tool.name).join(', ') || 'none';
  return failure(`Unknown tool "${name}". The tools on offer are: ${offered}.`);
}

/** The sentence inside an error result, for showing to a person. */
export function errorText(content: string): string {
  try {
    const { error } = JSON.parse(content);
    return typeof error === 'string' ? error : content;
  } catch {
    return content;
  }
}
