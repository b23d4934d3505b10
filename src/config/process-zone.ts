/**
 * The first `Intl.DateTimeFormat` takes a sixth of a short turn. `Date` already knows the process's own zone, from the
 * same data, so that zone does without one. Any other zone, and any name that is in doubt, goes through `Intl`.
 */
import { readlinkSync } from 'node:fs';

let canonicalNames: string[] | undefined;

function systemZoneLink(): string | undefined {
  try {
    return /\/zoneinfo\/(.+)/.exec(readlinkSync('/etc/localtime'))?.[1];
  } catch {
    return undefined;
  }
}

/** The canonical name of the zone that `Date` uses, where that is plain to see. */
export function processZone(): string | undefined {
  const name = process.env.TZ ?? systemZoneLink();
  if (name === 'UTC' || name === 'Etc/UTC') return 'UTC';
  canonicalNames ??= Intl.supportedValuesOf('timeZone');
  return name && canonicalNames.includes(name) ? name : undefined;
}

/** As much of a format as Temporal's polyfill reads offsets from. scripts/lean-libraries.js hands it over. */
export function processZoneFormat(timeZone: string) {
  if (timeZone !== processZone()) return undefined;
  return {
    resolvedOptions: () => ({ timeZone }),
    formatToParts(epochMs: number) {
      const date = new Date(epochMs);
      const day = { year: date.getFullYear(), month: date.getMonth() + 1, day: date.getDate() };
      const time = { hour: date.getHours(), minute: date.getMinutes(), second: date.getSeconds() };
      return Object.entries({ ...day, ...time }).map(([type, value]) => ({ type, value: String(value) }));
    },
  };
}
