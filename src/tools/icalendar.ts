/** Reminders as an iCalendar file (RFC 5545): one event each, with an alarm and its repeat rule. */
import { createHash } from 'node:crypto';
import { Temporal } from 'temporal-polyfill';
import type { Reminder } from '../core/reminders.ts';
import { type Moment, momentAt } from './moments.ts';
import { wallClockAfter } from './recurrence.ts';

const LINE_OCTETS = 75;
/** How far ahead the dates go that have to be listed one by one: clock changes, and some ends of February. */
const YEARS_LISTED = 25;

const basic = (time: Temporal.PlainDateTime) => time.toString({ smallestUnit: 'second' }).replace(/[-:]/g, '');
const inUtc = (epochMs: number) => `${basic(momentAt(epochMs, 'UTC').toPlainDateTime())}Z`;
const component = (name: string, lines: string[]) => [`BEGIN:${name}`, ...lines, `END:${name}`];

const asText = (text: string) =>
  text
    .replace(/[\\;,]/g, '\\$&')
    .replace(/\r\n?|\n/g, '\\n')
    .replace(/[^\P{Cc}\t]/gu, '');

/** The limit is in bytes, and a character is never split. */
function folded(line: string): string {
  let [text, octets] = ['', 0];
  for (const character of line) {
    const size = Buffer.byteLength(character);
    if (octets + size > LINE_OCTETS) [text, octets] = [`${text}\r\n `, 1];
    text += character;
    octets += size;
  }
  return `${text}\r\n`;
}

/** Where a month lacks the day, a plain rule skips it, while a reminder falls on that month's last day. */
function repeatsOf({ repeat, origin, timezone }: Reminder, next: Temporal.PlainDateTime): string[] {
  const { month, day } = Temporal.PlainDateTime.from(origin);
  const at = (name: string, time: Temporal.PlainDateTime) => `${name};TZID=${timezone}:${basic(time)}`;
  const ruled = (rule: string, start = next) => [at('DTSTART', start), `RRULE:FREQ=${rule}`];

  if (repeat === 'weekdays') return ruled('WEEKLY;BYDAY=MO,TU,WE,TH,FR');
  if (repeat === 'yearly' && month === 2 && day === 29) return ruled('YEARLY;BYMONTH=2;BYMONTHDAY=-1');
  if (repeat !== 'monthly' || day <= 28) return ruled(String(repeat).toUpperCase());
  if (day === 31) return ruled('MONTHLY;BYMONTHDAY=-1');

  // BYSETPOS could say "the 30th, or else the last day", but some readers ignore it and ring twice a month.
  const start = next.day === day ? next : next.with({ month: 1, day });
  const shortFebruaries = Array.from({ length: YEARS_LISTED }, (_, years) =>
    start.add({ years }).with({ month: 2, day }),
  )
    .filter((february) => february.day < day && Temporal.PlainDateTime.compare(february, start) > 0)
    .map((february) => at('RDATE', february));
  return [...ruled(`MONTHLY;BYMONTHDAY=${day}`, start), ...shortFebruaries];
}

function eventFor(reminder: Reminder, now: Date): string[] {
  const { id, content, origin, dueAt } = reminder;
  // The same reminder has the same id in every export, so that importing again updates it.
  const uid = createHash('sha256')
    .update(JSON.stringify([id, content, origin]))
    .digest('hex')
    .slice(0, 32);
  const next = wallClockAfter(reminder, dueAt - 1);
  return component('VEVENT', [
    `UID:${uid}@vuelta`,
    `DTSTAMP:${inUtc(now.getTime())}`,
    ...(next ? repeatsOf(reminder, next) : [`DTSTART:${inUtc(dueAt)}`]),
    `SUMMARY:${asText(content)}`,
    'TRANSP:TRANSPARENT',
    ...component('VALARM', ['ACTION:DISPLAY', `DESCRIPTION:${asText(content)}`, 'TRIGGER:PT0S']),
  ]);
}

function observance(before: Moment, after: Moment): string[] {
  const onOldClock = after.withTimeZone(before.offset).toPlainDateTime();
  return component(after.offsetNanoseconds > before.offsetNanoseconds ? 'DAYLIGHT' : 'STANDARD', [
    `DTSTART:${basic(onOldClock)}`,
    `TZOFFSETFROM:${before.offset.replaceAll(':', '')}`,
    `TZOFFSETTO:${after.offset.replaceAll(':', '')}`,
  ]);
}

function zoneFor(timezone: string, reminders: Reminder[]): string[] {
  const times = reminders.map(({ dueAt }) => dueAt).sort((a, b) => a - b);
  const start = momentAt(times[0] ?? 0, timezone).subtract({ years: 1 });
  const lastYear = start.year + 1 + YEARS_LISTED;
  const lines = [`TZID:${timezone}`, ...observance(start, start)];
  for (let before = start; ; ) {
    const after = before.getTimeZoneTransition('next');
    if (!after || after.year > lastYear) return component('VTIMEZONE', lines);
    lines.push(...observance(before, after));
    before = after;
  }
}

export function calendarOf(reminders: Reminder[], now: Date): string {
  const repeating = reminders.filter(({ repeat }) => repeat);
  const zones = [...new Set(repeating.map(({ timezone }) => timezone))];
  return component('VCALENDAR', [
    'VERSION:2.0',
    'PRODID:-//vuelta//reminders//EN',
    ...zones.flatMap((zone) =>
      zoneFor(
        zone,
        repeating.filter(({ timezone }) => timezone === zone),
      ),
    ),
    ...reminders.flatMap((reminder) => eventFor(reminder, now)),
  ])
    .map(folded)
    .join('');
}
