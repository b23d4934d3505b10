import { UsageError } from '../../core/errors.ts';
import { counted } from '../../core/text.ts';
import { paint } from '../../terminal/paint.ts';
import { toolList } from '../../terminal/tool-views.ts';
import type { App } from './app.ts';
import { type Toolbox, toolNamed } from './toolbox.ts';

const USAGE = 'To switch: /tools on NAME…, /tools off NAME…, or "all" for a name.';

/** `/tools` in a chat. The model and `runTool` both follow it from the next turn on. */
export function toolsCommand({ terminal }: App, { toolbox }: { toolbox: Toolbox }, argument: string): void {
  const [action, ...words] = argument.split(/[\s,]+/).filter(Boolean);
  const { all } = toolbox;
  const on = toolbox.offered();
  if (!action) {
    const off = all.filter((tool) => !on.includes(tool));
    terminal.say(
      toolList(
        [
          ['On', on],
          ['Off', off],
        ],
        terminal.columns,
      ),
    );
    terminal.say(paint.dim(USAGE));
    return;
  }
  if (!/^(on|off)$/i.test(action) || words.length === 0) throw new UsageError(USAGE);

  const named = words.join() === 'all' ? all : words.map((name) => toolNamed(all, name));
  const turnsOn = action.toLowerCase() === 'on';
  toolbox.offer(all.filter((tool) => (named.includes(tool) ? turnsOn : on.includes(tool))).map(({ name }) => name));
  terminal.say(
    `Turned ${action.toLowerCase()} ${words.join(', ')}. On offer: ${counted(toolbox.offered().length, 'tool')}.`,
  );
}
