import type { ToolContext } from '../core/context.ts';
import { LIMITS } from '../core/limits.ts';
import type { Reminder } from '../core/reminders.ts';
import type { InputOf } from './built-in.ts';
import { clockChangeNote, formatMoment, isWeekend, momentAt, parseMoment, weekdayOf } from './moments.ts';
import { occurrenceAfter } from './recurrence.ts';

const DEFAULT_TIME = '09:00';
// Small models guess today's date, and need telling how to recover.
const LATER_TIME = 'Give a later time. To count from now, call add_duration_to_datetime with the present time first.';
const NOT_WATCHED =
  'Nothing is watching for reminders, so they arrive only while a chat is open. To get them on the desktop, keep this running: vuelta reminders watch';

/** A reminder as the model and the user see it, in the user's present zone. */
export function describeReminder({ id, content, dueAt, repeat, status }: Reminder, timezone: string) {
  const due = momentAt(dueAt, timezone);
  return { id, content, due: formatMoment(due), weekday: weekdayOf(due), ...(repeat && { repeat }), status };
}

export async function setReminder({ content, timestamp, repeat }: InputOf<'set_reminder'>, context: ToolContext) {
  const { timezone } = context;
  if (content.trim() === '') throw new Error('"content" is blank. Say what the user should be reminded of.');
  const parsed = parseMoment(timestamp, timezone, DEFAULT_TIME);
  const { moment, wallClock, hasTime } = parsed;
  const now = context.now().getTime();
  if (moment.epochMilliseconds <= now) {
    const times = `${formatMoment(moment)} is in the past: it is now ${formatMoment(momentAt(now, timezone))}`;
    const remedy = repeat ? 'Give the next time that it should ring.' : LATER_TIME;
    const assumed = hasTime ? '' : ` A date alone means ${DEFAULT_TIME}.`;
    throw new Error(`${times}. No reminder was set.${assumed} ${remedy}`);
  }

  const schedule = { origin: wallClock.toString(), timezone, repeat };
  const startsOnMonday = repeat === 'weekdays' && isWeekend(wallClock);
  const dueAt = (startsOnMonday && occurrenceAfter(schedule, moment.epochMilliseconds)) || moment.epochMilliseconds;
  const store = await context.reminders();
  const isWatched = store.isWatched();
  // The turn may have been cancelled while the store opened, and nobody would hear of this reminder.
  context.signal.throwIfAborted();
  const { reminder, isNew } = store.add({ content: content.trim(), dueAt, ...schedule });
  if (!isWatched) context.notify(NOT_WATCHED);

  const notes = [
    !hasTime && `No time was given, so it is set for ${DEFAULT_TIME}.`,
    startsOnMonday ? 'That day is at a weekend, so it starts on the Monday.' : clockChangeNote(parsed),
    !isNew && 'This reminder already existed, so no second one was made.',
    !isWatched && NOT_WATCHED,
  ].filter(Boolean);
  return { ...describeReminder(reminder, timezone), ...(notes.length > 0 && { note: notes.join(' ') }) };
}

export async function listReminders({ reminders, timezone }: ToolContext) {
  const pending = (await reminders()).list('pending');
  // Whole reminders are left off the end, so that a long list is still JSON.
  const results = [];
  let room = LIMITS.toolResultCharacters - 200;
  for (const reminder of pending) {
    const described = describeReminder(reminder, timezone);
    room -= JSON.stringify(described).length + 1;
    if (room < 0) break;
    results.push(described);
  }
  const note = 'These are the earliest. The user can see them all with: vuelta reminders';
  return { count: results.length, results, ...(results.length < pending.length && { total: pending.length, note }) };
}

export async function cancelReminder({ id }: InputOf<'cancel_reminder'>, context: Pick<ToolContext, 'reminders'>) {
  const store = await context.reminders();
  const reminder = store.get(id);
  if (!reminder) throw new Error(`There is no reminder with the id "${id}". List the reminders to see their ids.`);
  if (reminder.status !== 'pending') throw new Error(`Reminder ${id} was already ${reminder.status}.`);
  store.cancel(id);
  return { id: reminder.id, content: reminder.content, status: 'cancelled' };
}
