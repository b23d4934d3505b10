import type { Temporal } from 'temporal-polyfill';
import type { Clock } from '../core/context.ts';
import type { InputOf } from './built-in.ts';
import { clockChangeNote, formatMoment, isWeekend, type Moment, momentAt, parseMoment, weekdayOf } from './moments.ts';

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
  const { moment, wallClock, hasTime } = parseMoment(datetime, timezone || clock.timezone);
  const isClockUnit = unit === 'seconds' || unit === 'minutes' || unit === 'hours';
  if (!isClockUnit && !Number.isInteger(duration)) {
    throw new Error(`"duration" must be a whole number of ${unit}. For a fraction, use a smaller unit, such as hours.`);
  }
  if (isClockUnit) {
    const seconds = Math.sign(duration) * Math.round(Math.abs(duration) * SECONDS_IN[unit]);
    return describe(withinRange(() => moment.add({ seconds })));
  }
  // Calendar units keep the wall clock that was asked for, and stop at the end of a shorter month.
  const target = withinRange(() =>
    wallClock.add(
      unit === 'business_days' ? { days: daysSpanning(duration, wallClock.toPlainDate()) } : { [unit]: duration },
    ),
  );
  const result = duration === 0 ? moment : target.toZonedDateTime(moment.timeZoneId);
  const notes = [
    unit === 'business_days' && HOLIDAYS_NOTE,
    hasTime && clockChangeNote({ moment: result, wallClock: target }),
  ].filter(Boolean);
  return { ...describe(result), ...(notes.length > 0 && { note: notes.join(' ') }) };
}

export function timeBetween({ start, end, unit = 'days' }: InputOf<'time_between'>, { timezone }: Clock) {
  const [from, to] = [parseMoment(start, timezone), parseMoment(end, timezone)];
  const [firstDay, lastDay] = [from.wallClock.toPlainDate(), to.wallClock.toPlainDate()];
  if (unit === 'business_days') return { value: businessDaysBetween(firstDay, lastDay), unit, note: HOLIDAYS_NOTE };

  // Two bare dates are whole days apart even where the clocks skip midnight, as they do in Chile.
  const total =
    from.hasTime || to.hasTime || unit in SECONDS_IN
      ? from.moment.until(to.moment).total({ unit, relativeTo: from.moment })
      : firstDay.until(lastDay).total({ unit, relativeTo: firstDay });
  // A minute before an 18th birthday must not be rounded up to 18 years, nor a second down to 0 days.
  const rounded = Number(total.toFixed(4));
  return { value: Number.isInteger(rounded) ? Number(total.toFixed(10)) : rounded, unit };
}

function withinRange<Result extends { year: number }>(compute: () => Result): Result {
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

/** Counts the business days after leaving `from`, up to and including `to`, so it undoes `daysSpanning`. */
function businessDaysBetween(from: Temporal.PlainDate, to: Temporal.PlainDate): number {
  const { days, sign } = from.until(to);
  let count = Math.trunc(days / 7) * 5;
  for (let day = 1; day <= Math.abs(days) % 7; day++) if (!isWeekend(from.add({ days: day * sign }))) count += sign;
  return count;
}
