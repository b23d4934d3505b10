import { crc32 } from 'node:zlib';

const words = (size, ...values) =>
  values.map((value) => Buffer.from(new (size === 2 ? Uint16Array : Uint32Array)([value]).buffer));

/** A zip archive that stores its files as they are. */
function zip(files) {
  const [entries, index] = [[], []];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const header = [
      ...words(2, 20, 0, 0, 0, 33),
      ...words(4, crc32(data), data.length, data.length),
      ...words(2, name.length, 0),
    ];
    const offset = Buffer.concat(entries).length;
    index.push(...words(4, 0x02014b50), ...words(2, 20), ...header, ...words(2, 0, 0, 0), ...words(4, 0, offset), name);
    entries.push(...words(4, 0x04034b50), ...header, name, data);
  }
  const count = Object.keys(files).length;
  const sizes = [index, entries].map((parts) => Buffer.concat(parts).length);
  return Buffer.concat([
    ...entries,
    ...index,
    ...words(4, 0x06054b50),
    ...words(2, 0, 0, count, count),
    ...words(4, ...sizes),
    ...words(2, 0),
  ]);
}

/** An .xlsx file with one sheet of texts and dates. */
export function workbook(rows) {
  const office = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const content = (text) =>
    /^\d{4}-\d\d-\d\d$/.test(text) ? `t="d"><v>${text}</v>` : `t="inlineStr"><is><t>${text}</t></is>`;
  const cell = (text, column, row) => `<c r="${'ABCDEFGHIJ'[column]}${row}" ${content(text)}</c>`;
  const lines = rows.map(
    (cells, at) => `<row r="${at + 1}">${cells.map((text, column) => cell(text, column, at + 1)).join('')}</row>`,
  );
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="${office}"><sheets><sheet name="Hoja1" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Type="${office}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${lines.join('')}</sheetData></worksheet>`,
  });
}
