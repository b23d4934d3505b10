import { setImmediate as nextTick } from 'node:timers/promises';
import type { ToolContext } from '../../core/context.ts';
import type { ToolCall } from '../../core/tool.ts';
import { paint, printableJson } from '../../terminal/paint.ts';
import type { App } from './app.ts';

const ONCE = /^(y|yes|o|once|s|s[ií])$/i;
const ALWAYS = /^(a|always|siempre)$/i;

/** The whole input, with invisible characters spelled out: what is approved must be what is seen. */
function request({ name, input }: ToolCall, columns: number): string {
  const fitsOnALine = JSON.stringify(input).length + name.length + 20 < columns;
  const shown = printableJson(JSON.stringify(input, null, fitsOnALine ? 0 : 2));
  return `${paint.yellow('Approval needed:')} ${paint.bold(name)} ${shown}`;
}

/** Asks once, always or no. "Always" is for one tool, and lasts until the command ends. */
export function askForApproval({ options, terminal, notify }: App): NonNullable<ToolContext['confirm']> {
  const trusted = new Set<string>();
  return async (call, signal) => {
    if (options.yes) return true;
    if (!terminal.interactive) {
      notify(
        `${call.name} needs approval and there is no terminal to ask in, so it was refused. Add --yes to allow it.`,
      );
      return false;
    }
    return terminal.dialogue(async (ask) => {
      // Checked in here, so that an "always" also answers the calls that were queued behind it.
      if (trusted.has(call.name)) return true;
      // Lets the result of the call before this one show first.
      await nextTick();
      if (signal.aborted) return false;
      terminal.say(request(call, terminal.columns));
      const answer = (await ask(`Run ${call.name}? [y] once, [a] always, [N] no: `, { signal }))?.trim() ?? '';
      if (ALWAYS.test(answer)) trusted.add(call.name);
      return ALWAYS.test(answer) || ONCE.test(answer);
    });
  };
}
