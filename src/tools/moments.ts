/** Reading and writing the date-times that tools exchange with a model. */
import { Temporal } from 'temporal-polyfill';
import { oneLine } from '../core/text.ts';

export type Moment = Temporal.ZonedDateTime;

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const SHAPE =
  /^(?<a>\d{1,4})[-/.](?<b>\d{1,2})[-/.](?<c>\d{1,4})(?:(?:T|,?\s+)(?<hour>\d{1,2})(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)?)?\s*(?<half>[ap]\.? ?m\.?)?\s*(?<offset>Z|UTC|[+-]\d\d(?::?\d\d)?)?(?:\[(?<zone>[^\]]+)\])?)?$/i;
const OFFSET = /^(Z|UTC|[+-](0\d|1[0-4])(:?[0-5]\d)?)$/i;
const LONGEST_TEXT = 100;
const EXAMPLE = 'Write it as ISO 8601, such as 2027-04-03 or 2027-04-03T09:30:00.';

export function momentAt(epochMs: number, timezone: string): Moment {
  const instant = Temporal.Instant.fromEpochMilliseconds(epochMs);
  try {
    return instant.toZonedDateTimeISO(timezone);
  } catch {
    throw new Error(
      `Unknown time zone "${oneLine(timezone, 60)}". Use an IANA name, such as Europe/Madrid or America/Bogota.`,
    );
  }
}

export const formatMoment = (moment: Moment): string =>
  moment.toString({ smallestUnit: 'second', timeZoneName: 'never' });

export const weekdayOf = (moment: Moment): string => WEEKDAYS[moment.dayOfWeek - 1] ?? '';

export const isWeekend = ({ dayOfWeek }: { dayOfWeek: number }): boolean => dayOfWeek > 5;

function calendarDate(text: string, first: string, second: string, third: string): Temporal.PlainDate {
  const [a, b, c] = [Number(first), Number(second), Number(third)];
  if (first.length !== 4 && third.length !== 4) throw new Error(`"${text}" has no four-digit year. ${EXAMPLE}`);
  if (first.length !== 4 && a <= 12 && b <= 12 && a !== b && a * b > 0) {
    const readings = `${a} ${MONTHS[b - 1]} or ${b} ${MONTHS[a - 1]}`;
    throw new Error(`"${text}" is ambiguous: it could be ${readings}. Ask the user if unsure. ${EXAMPLE}`);
  }
  const [year, month, day] = first.length === 4 ? [a, b, c] : b > 12 ? [c, a, b] : [c, b, a];
  if (year === 0) throw new Error(`"${text}" is not a real date: there is no year 0.`);
  if (month < 1 || month > 12) throw new Error(`"${text}" is not a real date: there is no month ${month}.`);
  const { daysInMonth } = new Temporal.PlainDate(year, month, 1);
  if (day < 1 || day > daysInMonth) {
    throw new Error(`"${text}" is not a real date: ${MONTHS[month - 1]} ${year} has ${daysInMonth} days.`);
  }
  return new Temporal.PlainDate(year, month, day);
}

function clockTime(text: string, { hour, minute = '0', second = '0', half }: Record<string, string | undefined>) {
  const hours = half ? (Number(hour) % 12) + (/^p/i.test(half) ? 12 : 0) : Number(hour);
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) {
    throw new Error(`"${text}" is not a real time of day: hours run to 23, and minutes and seconds to 59.`);
  }
  return new Temporal.PlainTime(hours, Number(minute), Number(second));
}

export interface ParsedMoment {
  moment: Moment;
  /** The wall clock asked for. It differs from the moment's when the clocks skip over it. */
  wallClock: Temporal.PlainDateTime;
  hasTime: boolean;
}

/** With no offset, the text is a wall clock in `timezone`: a skipped time moves forward, a repeated one is the earlier. */
export function parseMoment(given: string, timezone: string, defaultTime = '00:00'): ParsedMoment {
  const text = oneLine(given, LONGEST_TEXT);
  const parts = SHAPE.exec(text)?.groups;
  if (!parts?.a || !parts.b || !parts.c) {
    throw new Error(`"${text}" is not a date. ${EXAMPLE} For today's date, call get_current_datetime.`);
  }
  const hasTime = parts.hour !== undefined;
  const date = calendarDate(text, parts.a, parts.b, parts.c);
  const wallClock = date.toPlainDateTime(hasTime ? clockTime(text, parts) : defaultTime);

  if (parts.offset && !OFFSET.test(parts.offset)) {
    throw new Error(`"${text}" has no real offset: they run from -12:00 to +14:00. Leave it out for the user's zone.`);
  }
  const writtenIn = parts.offset?.replace(/^z$/i, 'UTC') ?? parts.zone;
  const written = wallClock.toZonedDateTime(momentAt(0, writtenIn ?? timezone).timeZoneId);
  if (!writtenIn) return { moment: written, wallClock, hasTime };
  const moment = momentAt(written.epochMilliseconds, timezone);
  return { moment, wallClock: moment.toPlainDateTime(), hasTime };
}

export function clockChangeNote({ moment, wallClock }: Omit<ParsedMoment, 'hasTime'>): string | undefined {
  if (wallClock.equals(moment.toPlainDateTime())) return undefined;
  return 'The clocks skip that time on that day, so it was moved forward.';
}
