import { Temporal } from 'temporal-polyfill';
import type { Reminder } from '../core/reminders.ts';
import { isWeekend, momentAt } from './moments.ts';

const UNITS = { daily: 'days', weekdays: 'days', weekly: 'weeks', monthly: 'months', yearly: 'years' } as const;

type Schedule = Pick<Reminder, 'origin' | 'timezone' | 'repeat'>;

/** The wall clock of a reminder's first repeat after `afterMs`, or nothing if it does not repeat. */
export function wallClockAfter(
  { origin, timezone, repeat }: Schedule,
  afterMs: number,
): Temporal.PlainDateTime | undefined {
  if (!repeat) return undefined;
  const unit = UNITS[repeat];
  const first = Temporal.PlainDateTime.from(origin);
  const passed = first.until(momentAt(afterMs, timezone).toPlainDateTime(), { largestUnit: unit })[unit];
  // Always counted from the first time, so that a short month or a clock change moves one occurrence only.
  for (let count = Math.max(0, passed); ; count++) {
    const wallClock = first.add({ [unit]: count });
    const isAfter = wallClock.toZonedDateTime(timezone).epochMilliseconds > afterMs;
    if (isAfter && !(repeat === 'weekdays' && isWeekend(wallClock))) return wallClock;
  }
}

export const occurrenceAfter = (schedule: Schedule, afterMs: number): number | undefined =>
  wallClockAfter(schedule, afterMs)?.toZonedDateTime(schedule.timezone).epochMilliseconds;
