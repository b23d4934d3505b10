import { table } from '../terminal/layout.ts';
import { paint } from '../terminal/paint.ts';
import { cancelReminder, describeReminder } from '../tools/reminders.ts';
import type { App } from './parts/app.ts';
import { openReminders } from './parts/context.ts';

export async function list(app: App<{ all?: boolean }>): Promise<void> {
  const { options, terminal, config } = app;
  const stored = (await openReminders(app)).list(options.all ? 'all' : 'pending');
  const reminders = stored.map((reminder) => describeReminder(reminder, config.timezone));
  if (options.json) return terminal.printJson(reminders);
  if (reminders.length === 0)
    return terminal.print('No reminders. To set one: vuelta "Remind me to stretch in 20 minutes"');

  const rows = reminders.map(({ id, due, repeat = '', status, content }) => [
    id,
    due.slice(0, 16).replace('T', ' '),
    repeat,
    status,
    content.replace(/\s+/g, ' '),
  ]);
  terminal.print(table([['id', 'due', 'repeats', 'status', 'reminder'].map(paint.bold), ...rows]));
}

export async function cancel(app: App, id: string): Promise<void> {
  const cancelled = await cancelReminder({ id }, { reminders: () => openReminders(app) });
  if (app.options.json) app.terminal.printJson(cancelled);
  else app.terminal.print(`Cancelled reminder ${cancelled.id}: ${cancelled.content}`);
}
