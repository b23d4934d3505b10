/** JSON and JSON Lines files. */
import { messageOf, UsageError } from '../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../core/messages.ts';
import { oneLine } from '../../core/text.ts';
import { recognise } from './columns.ts';
import type { Report, Row, Table } from './table.ts';

const WRAPPER = /^(services|servicios|servi[cç]os|tr[aá]mites|data|datos|dados|results?|items|records|rows)$/i;
const DEEPEST = 32;

const isTooDeep = (value: unknown, left = DEEPEST): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (left === 0 || Object.values(value).some((v) => isTooDeep(v, left - 1)));

/** The records in a value: itself, the list that it wraps, or the values of an object keyed by id. */
export function recordsIn(value: unknown): unknown[] {
  if (!isJsonObject(value)) return Array.isArray(value) ? value : [value];
  const wrapped = Object.keys(value).find((key) => WRAPPER.test(key) && value[key] && typeof value[key] === 'object');
  if (wrapped) return recordsIn(value[wrapped]);
  if (Array.isArray(value.documents) && isJsonObject(value.documents[0]) && 'text' in value.documents[0]) return [];

  const values = Object.values(value);
  const lists = values.filter((item): item is unknown[] => Array.isArray(item) && item.some(isJsonObject));
  const fields = [...recognise(Object.keys(value)).values()];
  const isRecord = fields.includes('name') && (lists.length === 0 || fields.length > 2);
  if (isRecord) return [value];
  if (lists.length > 0) return lists.reduce((longest, list) => (list.length > longest.length ? list : longest));
  if (values.length === 0 || !values.every(isJsonObject)) return [value];
  return Object.entries(value).map(([id, record]) => ({ id, ...(record as JsonObject) }));
}

function rowsFrom(file: string, records: [place: string, value: unknown][], report: Report): Row[] {
  return records.flatMap(([place, values]) => {
    if (isJsonObject(values)) return [{ place, values }];
    report.skipped.push({ file, place, cause: 'it is not an object' });
    return [];
  });
}

/** A string, or else what JSON forbids and people write anyway: a last comma, a comment, a code fence, NaN. */
const LOOSE =
  /("[^"\\\n]*(?:\\.[^"\\\n]*)*")|,(?=\s*(?:[\]}]|$(?![\s\S])))|^[ \t]*(?:\/\/|```).*|(-?\b(?:NaN|Infinity)\b)/gm;
const strict = (text: string) => text.replace(LOOSE, (_, string, number) => string ?? (number ? 'null' : ''));

function parsed(text: string, isMended = false): { value: unknown } | { problem: string } {
  try {
    const value: unknown = JSON.parse(text);
    return isTooDeep(value) ? { problem: `it is nested more than ${DEEPEST} levels deep` } : { value };
  } catch (error) {
    return isMended ? { problem: oneLine(messageOf(error), 160) } : parsed(strict(text), true);
  }
}

export function tableOfRecords(file: string, records: unknown[], report: Report): Table {
  const placed = records.map((record, at): [string, unknown] => [`record ${at + 1}`, record]);
  return { file, rows: rowsFrom(file, placed, report) };
}

export function readJson(file: string, text: string, report: Report): Table {
  const whole = parsed(text);
  if ('value' in whole) {
    const envelope = isJsonObject(whole.value) ? whole.value : undefined;
    return { ...tableOfRecords(file, recordsIn(whole.value), report), envelope };
  }
  const lines = text
    .split('\n')
    .flatMap((line, at) => (strict(line).trim() ? [{ place: `line ${at + 1}`, line }] : []));
  const isLines = /\.(jsonl|ndjson)$/i.test(file) || 'value' in parsed(lines[0]?.line ?? '');
  if (!isLines) {
    const [, position] = /position (\d+)/.exec(whole.problem) ?? [];
    const where = position ? `, line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new UsageError(`${file}${where}: it is not valid JSON (${whole.problem}). Correct it, or fetch it again.`);
  }
  const records = lines.flatMap(({ place, line }): [string, unknown][] => {
    const one = parsed(line);
    if ('value' in one) return [[place, one.value]];
    report.skipped.push({ file, place, cause: `it is not valid JSON (${one.problem})` });
    return [];
  });
  return { file, rows: rowsFrom(file, records, report) };
}
