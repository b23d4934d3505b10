import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { processZone, processZoneFormat } from '../../src/config/process-zone.ts';
import { newUser } from '../support/cli.js';

afterEach(() => vi.unstubAllEnvs());

const FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second'];
const fieldsOf = (format, epochMs) => {
  const parts = format.formatToParts(epochMs);
  return FIELDS.map((field) => Number(parts.find(({ type }) => type === field).value)).join();
};

test('in every zone, Date gives the wall clock that Intl does', () => {
  const instants = fc.noBias(fc.integer({ min: Date.UTC(1850, 0), max: Date.UTC(2100, 0) }));
  const numeric = Object.fromEntries(FIELDS.map((field) => [field, 'numeric']));
  for (const [seed, timeZone] of Intl.supportedValuesOf('timeZone').entries()) {
    vi.stubEnv('TZ', timeZone);
    const formats = [processZoneFormat(timeZone), new Intl.DateTimeFormat('en-u-hc-h23', { timeZone, ...numeric })];
    const times = fc.sample(instants, { seed, numRuns: 20 });
    const [ours, theirs] = formats.map((format) => times.map((epochMs) => fieldsOf(format, epochMs)));
    expect(ours, timeZone).toEqual(theirs);
  }
});

test.each(['Europe/Madird', 'CET-1CEST', ':Europe/Madrid', 'europe/madrid', ''])('TZ="%s" is left to Intl', (name) => {
  vi.stubEnv('TZ', name);
  expect([processZone(), processZoneFormat('Europe/Madrid')]).toEqual([undefined, undefined]);
});

test('the built command gives the same answer in its own zone as in another, across a change of the clocks', async () => {
  const input = ['datetime=2027-03-27T02:30', 'duration=1', 'unit=days', 'timezone=Europe/Madrid'];
  for (const TZ of ['Europe/Madrid', 'America/Bogota']) {
    const { datetime } = await newUser({ TZ }).json(['tool', 'add_duration_to_datetime', ...input]);
    expect(datetime).toBe('2027-03-28T03:30:00+02:00');
  }
});
