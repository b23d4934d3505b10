import { writeFileSync } from 'node:fs';
import { messageOf } from '../core/errors.ts';
import { counted } from '../core/text.ts';
import { OWNER_ONLY } from '../files/write-file.ts';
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

export async function exportCalendar(app: App, file?: string): Promise<void> {
  const { terminal, config } = app;
  const { calendarOf } = await import('../tools/icalendar.ts');
  const pending = (await openReminders(app)).list('pending');
  const reminders = pending.map((reminder) => ({ ...reminder, content: config.redact(reminder.content) }));
  const calendar = calendarOf(reminders, config.now());
  if (reminders.length === 0) terminal.warn('There are no pending reminders, so the calendar is empty.');

  if (file === undefined || file === '-') {
    // The terminal would strip the carriage returns that the format requires. The calendar has no other controls.
    process.stdout.write(calendar);
    return;
  }
  try {
    writeFileSync(file, calendar, { mode: OWNER_ONLY.file });
  } catch (error) {
    throw new Error(`Cannot write ${file} (${messageOf(error)}). Name a file in a folder that you can write to.`);
  }
  terminal.say(`Wrote ${counted(reminders.length, 'reminder')} to ${file}.`);
}
