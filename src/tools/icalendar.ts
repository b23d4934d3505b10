/** Reminders as an iCalendar file (RFC 5545): one event each, with an alarm and its repeat rule. */
import { createHash } from 'node:crypto';
import { Temporal } from 'temporal-polyfill';
import type { Reminder } from '../core/reminders.ts';
import { type Moment, momentAt } from './moments.ts';
import { wallClockAfter } from './recurrence.ts';

const LINE_OCTETS = 75;
/** Calendars know most zones by name. One that does not follows the clock changes listed for this long. */
const YEARS_OF_CLOCK_CHANGES = 25;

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

/** A plain rule skips a month that lacks the day, where a reminder falls on that month's last day. */
function ruleFor({ repeat, origin }: Reminder): string {
  const { month, day } = Temporal.PlainDateTime.from(origin);
  if (repeat === 'weekdays') return 'FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR';
  if (repeat === 'yearly' && month === 2 && day === 29) return 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=-1';
  if (repeat === 'monthly' && day === 31) return 'FREQ=MONTHLY;BYMONTHDAY=-1';
  if (repeat === 'monthly' && day > 28) return `FREQ=MONTHLY;BYMONTHDAY=${day},-1;BYSETPOS=1`;
  return `FREQ=${repeat?.toUpperCase()}`;
}

function eventFor(reminder: Reminder, now: Date): string[] {
  const { id, content, origin, timezone, dueAt } = reminder;
  // The same reminder has the same id in every export, so that importing again updates it.
  const uid = createHash('sha256')
    .update(JSON.stringify([id, content, origin]))
    .digest('hex')
    .slice(0, 32);
  const next = wallClockAfter(reminder, dueAt - 1);
  const when = next
    ? [`DTSTART;TZID=${timezone}:${basic(next)}`, `RRULE:${ruleFor(reminder)}`]
    : [`DTSTART:${inUtc(dueAt)}`];
  return component('VEVENT', [
    `UID:${uid}@vuelta`,
    `DTSTAMP:${inUtc(now.getTime())}`,
    ...when,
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
  const lastYear = start.year + 1 + YEARS_OF_CLOCK_CHANGES;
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
