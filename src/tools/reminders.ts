import type { ToolContext } from '../core/context.ts';
import type { Reminder } from '../core/reminders.ts';
import type { InputOf } from './built-in.ts';
import { formatMoment, momentAt, parseMoment, weekdayOf } from './moments.ts';
import { occurrenceAfter } from './recurrence.ts';

const DEFAULT_TIME = '09:00';

/** A reminder as the model and the user see it, in the user's present zone. */
export function describeReminder({ id, content, dueAt, repeat, status }: Reminder, timezone: string) {
  const due = momentAt(dueAt, timezone);
  return { id, content, due: formatMoment(due), weekday: weekdayOf(due), ...(repeat && { repeat }), status };
}

export async function setReminder({ content, timestamp, repeat }: InputOf<'set_reminder'>, context: ToolContext) {
  const { timezone } = context;
  if (content.trim() === '') throw new Error('"content" is blank. Say what the user should be reminded of.');
  const { moment, wallClock, hasTime } = parseMoment(timestamp, timezone, DEFAULT_TIME);
  const now = context.now().getTime();
  if (moment.epochMilliseconds <= now) {
    const times = `${formatMoment(moment)} is in the past: it is now ${formatMoment(momentAt(now, timezone))}`;
    throw new Error(`${times}. No reminder was set. Give a later time.`);
  }

  const schedule = { origin: wallClock.toString(), timezone, repeat };
  // A weekday repeat that is set for a Saturday starts on the Monday.
  const firstWeekday = repeat === 'weekdays' ? occurrenceAfter(schedule, moment.epochMilliseconds - 1) : undefined;
  const dueAt = firstWeekday ?? moment.epochMilliseconds;
  const { reminder, isNew } = (await context.reminders()).add({ content: content.trim(), dueAt, ...schedule });

  const notes = [
    !hasTime && `No time was given, so it is set for ${DEFAULT_TIME}.`,
    !wallClock.equals(moment.toPlainDateTime()) && 'The clocks skip that time on that day, so it was moved forward.',
    !isNew && 'This reminder already existed, so no second one was made.',
  ].filter(Boolean);
  return { ...describeReminder(reminder, timezone), ...(notes.length > 0 && { note: notes.join(' ') }) };
}

export async function listReminders({ reminders, timezone }: ToolContext) {
  const pending = (await reminders()).list('pending');
  return { count: pending.length, results: pending.map((reminder) => describeReminder(reminder, timezone)) };
}

export async function cancelReminder({ id }: InputOf<'cancel_reminder'>, context: Pick<ToolContext, 'reminders'>) {
  const store = await context.reminders();
  const reminder = store.get(id);
  if (!reminder) throw new Error(`There is no reminder with the id "${id}". List the reminders to see their ids.`);
  if (reminder.status !== 'pending') throw new Error(`Reminder ${id} was already ${reminder.status}.`);
  store.cancel(id);
  return { id: reminder.id, content: reminder.content, status: 'cancelled' };
}
