/** A turn as a person follows it: the answer, each call as it happens, and why the turn ended if not by itself. */
import { lazily } from '../core/async.ts';
import type { Consumer, DoneEvent, EventOf } from '../core/events.ts';
import { errorText } from '../core/outcomes.ts';
import { oneLine } from '../core/text.ts';
import { answerView } from './answer-view.ts';
import { paint } from './paint.ts';
import type { Terminal } from './terminal.ts';

const ENDINGS: Partial<Record<DoneEvent['reason'], string>> = {
  cancelled: 'Cancelled.',
  max_tokens: "The reply was cut off by the model's output limit, and no call in it was run. Ask for less at a time.",
  refusal: 'The model declined to answer. Try rewording the request.',
};

export function callLine({ name, input }: EventOf<'tool_use'>, columns: number): string {
  return `${paint.cyan(`→ ${name}`)} ${paint.dim(oneLine(JSON.stringify(input), Math.max(30, columns * 2 - name.length - 4)))}`;
}

export function resultLine({ name, content, is_error }: EventOf<'tool_result'>, columns: number): string {
  if (is_error) return paint.red(`✗ ${name} ${oneLine(errorText(content), 400)}`);
  return paint.dim(`← ${name} ${oneLine(content, Math.max(30, columns - name.length - 4))}`);
}

/** `showCalls` is off when a trace shows them in full. */
export function turnView(terminal: Terminal, { showCalls }: { showCalls: boolean }): Consumer {
  const answer = lazily(() => answerView(terminal));
  const running = new Map<string, string>();
  let plan = '';
  let wasBlank = false;

  const showRunning = () =>
    terminal.status(running.size > 0 ? `Running ${[...running.values()].join(', ')}` : undefined);
  function showPlan(upTo = plan.length) {
    const finished = plan.slice(0, upTo).trim();
    plan = plan.slice(upTo);
    if (finished) terminal.say(paint.dim(paint.italic(finished)));
  }

  return async (event) => {
    if (event.type !== 'thinking') showPlan();
    switch (event.type) {
      case 'request':
        return terminal.status('Thinking');
      case 'thinking':
        plan += event.text;
        return showPlan(event.text.includes('\n') ? plan.lastIndexOf('\n') + 1 : 0);
      case 'text':
        terminal.status();
        return (await answer()).push(event.text);
      case 'retry':
        (await answer()).restart();
        terminal.warn(`${event.message} Retrying (attempt ${event.attempt + 1})…`);
        return terminal.status('Thinking');
      case 'notice':
        return terminal.warn(event.message);
      case 'reply':
        wasBlank = event.content.length === 0;
        terminal.status();
        return (await answer()).end();
      case 'tool_use':
        if (showCalls) terminal.say(callLine(event, terminal.columns));
        running.set(event.id, event.name);
        return showRunning();
      case 'tool_result':
        if (showCalls) terminal.say(resultLine(event, terminal.columns));
        running.delete(event.id);
        return showRunning();
      case 'error':
        (await answer()).end();
        return terminal.say(paint.red(event.message));
      case 'done': {
        (await answer()).end();
        running.clear();
        terminal.status();
        const ending = event.reason === 'end_turn' && wasBlank ? 'The model gave no reply.' : ENDINGS[event.reason];
        if (ending) terminal.warn(ending);
      }
    }
  };
}
