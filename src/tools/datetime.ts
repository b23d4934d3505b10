import { Temporal } from 'temporal-polyfill';
import type { Clock } from '../core/context.ts';
import type { InputOf } from './built-in.ts';
import { formatMoment, isWeekend, type Moment, momentAt, parseMoment, weekdayOf } from './moments.ts';

const SECONDS_IN = { seconds: 1, minutes: 60, hours: 3600 };
const HOLIDAYS_NOTE = 'Business days skip Saturdays and Sundays, but not holidays.';

const describe = (moment: Moment) => ({
  datetime: formatMoment(moment),
  timezone: moment.timeZoneId,
  weekday: weekdayOf(moment),
});

export function getCurrentDatetime({ timezone }: InputOf<'get_current_datetime'>, clock: Clock) {
  return describe(momentAt(clock.now().getTime(), timezone || clock.timezone));
}

export function addDuration({ datetime, duration, unit, timezone }: InputOf<'add_duration_to_datetime'>, clock: Clock) {
  const { moment } = parseMoment(datetime, timezone || clock.timezone);
  const isClockUnit = unit === 'seconds' || unit === 'minutes' || unit === 'hours';
  if (!isClockUnit && !Number.isInteger(duration)) {
    throw new Error(`"duration" must be a whole number of ${unit}. For a fraction, use a smaller unit, such as hours.`);
  }
  // Clock units are elapsed time. Calendar units keep the wall clock, and stop at the end of a shorter month.
  const result = withinRange(() => {
    if (isClockUnit) return moment.add({ seconds: Math.round(duration * SECONDS_IN[unit]) });
    if (unit === 'business_days') return moment.add({ days: daysSpanning(duration, moment.toPlainDate()) });
    return moment.add({ [unit]: duration });
  });
  return { ...describe(result), ...(unit === 'business_days' && { note: HOLIDAYS_NOTE }) };
}

export function timeBetween({ start, end, unit = 'days' }: InputOf<'time_between'>, { timezone }: Clock) {
  const from = parseMoment(start, timezone).moment;
  const to = parseMoment(end, timezone).moment;
  if (unit === 'business_days') {
    return { value: businessDaysBetween(from.toPlainDate(), to.toPlainDate()), unit, note: HOLIDAYS_NOTE };
  }
  const total = from.until(to).total({ unit, relativeTo: from });
  return { value: Number(total.toFixed(4)), unit };
}

function withinRange(compute: () => Moment): Moment {
  try {
    const result = compute();
    if (result.year >= 1 && result.year <= 9999) return result;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new Error('The result would fall outside the years 1 to 9999. Check "duration" and "unit".');
}

/** How many calendar days it takes to pass `count` business days. Whole weeks are jumped, not walked. */
function daysSpanning(count: number, from: Temporal.PlainDate): number {
  const direction = Math.sign(count);
  const weeks = Math.max(0, Math.ceil(Math.abs(count) / 5) - 1);
  let days = weeks * 7 * direction;
  from.add({ days }); // Throws for a count too large to step through.
  for (let left = Math.abs(count) - weeks * 5; left > 0; ) {
    days += direction;
    if (!isWeekend(from.add({ days }))) left--;
  }
  return days;
}

/** Counts the business days after the earlier date, up to and including the later one. */
function businessDaysBetween(from: Temporal.PlainDate, to: Temporal.PlainDate): number {
  if (Temporal.PlainDate.compare(from, to) > 0) return -businessDaysBetween(to, from);
  const { days } = from.until(to);
  let count = Math.floor(days / 7) * 5;
  for (let day = 1; day <= days % 7; day++) if (!isWeekend(from.add({ days: day }))) count++;
  return count;
}
