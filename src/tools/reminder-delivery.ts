import type { Clock } from '../core/context.ts';
import type { Reminder, ReminderStore } from '../core/reminders.ts';

/** Later than this, a reminder is announced as missed. */
const GRACE_MS = 5000;

export interface DueReminder extends Pick<Reminder, 'id' | 'content'> {
  /** In the user's zone, as results give it. */
  due: string;
  wasMissed: boolean;
}

/** Announces each due reminder once across all processes. One counts as delivered only after `announce` returns. */
export async function deliverDue(
  store: ReminderStore,
  clock: Clock,
  announce: (reminder: DueReminder) => void | Promise<void>,
): Promise<void> {
  const now = clock.now().getTime();
  const claimed = store.claimDue(now);
  if (claimed.length === 0) return;

  const [{ formatMoment, momentAt }, { occurrenceAfter }] = await Promise.all([
    import('./moments.ts'),
    import('./recurrence.ts'),
  ]);
  for (const [index, reminder] of claimed.entries()) {
    const { id, content, dueAt } = reminder;
    try {
      await announce({
        id,
        content,
        due: formatMoment(momentAt(dueAt, clock.timezone)),
        wasMissed: now - dueAt > GRACE_MS,
      });
    } catch (error) {
      for (const unannounced of claimed.slice(index)) store.release(unannounced.id);
      throw error;
    }
    // From now, not from when it was due, so that many missed repeats are announced as one.
    store.settle(id, occurrenceAfter(reminder, now));
  }
}
