import { Temporal } from 'temporal-polyfill';
import type { Reminder } from '../core/reminders.ts';
import { isWeekend, momentAt } from './moments.ts';

const UNITS = { daily: 'days', weekdays: 'days', weekly: 'weeks', monthly: 'months', yearly: 'years' } as const;

/** The first time after `afterMs` that a reminder repeats, or nothing if it does not. */
export function occurrenceAfter(
  { origin, timezone, repeat }: Pick<Reminder, 'origin' | 'timezone' | 'repeat'>,
  afterMs: number,
): number | undefined {
  if (!repeat) return undefined;
  const unit = UNITS[repeat];
  const first = Temporal.PlainDateTime.from(origin);
  const passed = first.until(momentAt(afterMs, timezone).toPlainDateTime(), { largestUnit: unit })[unit];
  // Always counted from the first time, so that a short month or a clock change moves one occurrence only.
  for (let count = Math.max(0, passed); ; count++) {
    const wallClock = first.add({ [unit]: count });
    const { epochMilliseconds } = wallClock.toZonedDateTime(timezone);
    if (epochMilliseconds > afterMs && !(repeat === 'weekdays' && isWeekend(wallClock))) return epochMilliseconds;
  }
}
