import { messageOf } from '../../core/errors.ts';
import { paint } from '../../terminal/paint.ts';
import { type DueReminder, deliverDue } from '../../tools/reminder-delivery.ts';
import type { App } from './app.ts';
import { openReminders } from './context.ts';

/** Short, and checked against the wall clock: a long timer overflows, and stands still while a laptop sleeps. */
const POLL_MS = 250;

export type Announce = (reminder: DueReminder) => void | Promise<void>;

export function announceOnTerminal({ terminal }: App): Announce {
  return ({ content, due, wasMissed }) => {
    const label = wasMissed ? `Missed reminder (overdue since ${due.slice(0, 16).replace('T', ' ')})` : 'Reminder';
    terminal.say(`${paint.bold(paint.magenta(`⏰ ${label}:`))} ${content}`);
    terminal.bell();
  };
}

/** Announces what is due now. A failure is a warning, since the reminders stay stored for the next try. */
export async function announceDue(app: App, announce = announceOnTerminal(app)): Promise<void> {
  try {
    await deliverDue(await openReminders(app), app.config, announce);
  } catch (error) {
    app.notify(`Reminders cannot be delivered. ${messageOf(error)}`);
  }
}

/** Announces what was missed, and from then on each reminder as it falls due, until the command ends. */
export async function keepAnnouncing(app: App, announce = announceOnTerminal(app)): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let isEnding = false;
  async function check(): Promise<void> {
    await announceDue(app, announce);
    if (!isEnding) timer = setTimeout(() => (checking = check()), POLL_MS);
  }
  let checking = check();
  // A reminder that is being shown gets marked before the process ends.
  app.onExit(() => {
    isEnding = true;
    clearTimeout(timer);
    return checking;
  });
  await checking;
}
