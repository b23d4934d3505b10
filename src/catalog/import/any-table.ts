/** Reads a table that is in no publisher's format, by the names of its columns. */
import { UsageError } from '../../core/errors.ts';
import type { JsonObject } from '../../core/messages.ts';
import type { Question } from '../../core/service.ts';
import { grouped, oneLine } from '../../core/text.ts';
import { Fields, flattened, questionFrom, type Reading, serviceFrom } from './any-record.ts';
import { type ColumnMap, type Field, recognise } from './columns.ts';
import { dateOrderOf } from './dates.ts';
import { decimalMarkOf } from './prices.ts';
import type { ServiceList } from './service-list.ts';
import type { Remark, Report, Table } from './table.ts';
import { objectsIn, textOf } from './values.ts';

export class UnrecognisedTable extends UsageError {}

const LIKE_REMARKS = 5;
const TOTAL_ROW = /^(sub)?total(es| general| geral)?\W*\d*$/i;

const idIn = (fields: Fields) => fields.line('id')?.replace(/^(\d+)\.0$/, '$1') ?? '';

export const namesServices = ({ rows }: Table, map: ColumnMap): boolean =>
  [...recognise(Object.keys(flattened(rows[0]?.values ?? {})), map).values()].includes('name');

function readerOf(map: ColumnMap): Reading['fieldsOf'] {
  // Records of one file mostly share their keys, and recognising those is the slow part.
  const known = new Map<string, Map<string, Field>>();
  return (record, nested) => {
    const key = `${nested} ${Object.keys(record).join('\n')}`;
    if (!known.has(key)) known.set(key, recognise(Object.keys(record), nested ? undefined : map));
    return known.get(key) ?? new Map();
  };
}

/** Adds the table's services to the list, and returns the questions that belong to none. */
export function readAnyTable({ file, rows }: Table, map: ColumnMap, list: ServiceList, report: Report): Question[] {
  const records: JsonObject[] = rows.map(({ values }) => flattened(values));
  const fieldsOf = readerOf(map);
  const columns = new Map<string, Field | null>();
  for (const record of records) {
    const fields = fieldsOf(record, false);
    for (const header of Object.keys(record)) columns.set(header, columns.get(header) ?? fields.get(header) ?? null);
  }
  const has = (field: Field) => [...columns.values()].includes(field);
  const all = records.map((record) => new Fields(record, { fieldsOf, doubt() {} }));
  // A second file or sheet may add offices or prices to the services of the first, by their ids.
  const addsTo = !has('name') && all.some((fields) => list.nameOf(idIn(fields)));
  if (!has('name') && !addsTo && !(has('question') && has('answer'))) {
    const found = oneLine([...columns.keys()].join(', '), 400);
    throw new UnrecognisedTable(
      `${file}: no column holds the service's name (the columns are: ${found}). Say which does with --map name=COLUMN.`,
    );
  }
  report.files.push({ file, format: 'by column names', records: rows.length, columns: Object.fromEntries(columns) });

  const mark = decimalMarkOf(all.flatMap((fields) => fields.values('cost')));
  const order = dateOrderOf(all.flatMap((fields) => fields.values('updated')));
  const nameless = has('name')
    ? 'it has no name'
    : addsTo
      ? 'no service has its id'
      : 'it lacks a question or an answer';
  const questions: Question[] = [];
  const invalid = new Map<Field, Remark[]>();
  for (const [at, record] of records.entries()) {
    const where = { file, place: rows[at]?.place };
    const doubt = (cause: string) => report.warnings.push({ ...where, cause });
    const fields = new Fields(record, { fieldsOf, mark, order, doubt });
    const name = addsTo ? list.nameOf(idIn(fields)) : fields.line('name');
    const question = name ? undefined : questionFrom(fields);
    if (question) questions.push(question);
    else if (!name) report.skipped.push({ ...where, cause: nameless });
    else if (TOTAL_ROW.test(name)) report.skipped.push({ ...where, cause: 'it is a row of totals' });
    else {
      const service = serviceFrom(fields, idIn(fields), name);
      list.add(service, where);
      const read = { url: service.channels, phone: service.contact?.phones, email: service.contact?.emails };
      for (const field of ['url', 'phone', 'email'] as const) {
        const written = objectsIn(fields.values(field).flat()).length === 0 && textOf(fields.values(field));
        if (!written || read[field] || (field === 'phone' && read.email)) continue;
        const remarks = invalid.get(field) ?? invalid.set(field, []).get(field);
        remarks?.push({ ...where, cause: `"${oneLine(written, 40)}" is not a valid ${field}, so it is left out` });
      }
    }
  }
  // When a whole column is not what its name says, once is enough.
  for (const [first, ...rest] of invalid.values()) {
    if (first && rest.length >= LIKE_REMARKS)
      report.warnings.push({ ...first, cause: `${first.cause}, as are ${grouped(rest.length)} more like it` });
    else if (first) report.warnings.push(first, ...rest);
  }
  return questions;
}

export function questionsIn(value: unknown): Question[] {
  const reading = { fieldsOf: readerOf(new Map()), doubt() {} };
  return objectsIn(value).flatMap((record) => questionFrom(new Fields(record, reading)) ?? []);
}
