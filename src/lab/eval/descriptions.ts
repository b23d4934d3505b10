/** The edited descriptions of `--compare`: names with their new texts, or edited copies of whole schemas. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { isJsonObject } from '../../core/messages.ts';
import type { ToolSchema, ToolSpec } from '../../core/tool.ts';
import { checked, type FileRecord, readRecords } from '../../files/records.ts';

type Edit = Pick<ToolSchema, 'name' | 'description'> & Partial<ToolSchema>;

const FORM = 'Write it like {"get_weather": "The new description."}, or give edited copies of schema files.';
const SCHEMA = {
  type: 'object',
  properties: { name: { type: 'string' }, description: { type: 'string' }, input_schema: { type: 'object' } },
  required: ['name', 'description'],
};

function editsIn(record: FileRecord): Edit[] {
  if (isJsonObject(record.value) && 'name' in record.value) return [checked<Edit>(record, SCHEMA, FORM)];
  return Object.entries(checked<object>(record, { type: 'object' }, FORM)).map(([name, value]) =>
    checked<Edit>(
      { ...record, value: isJsonObject(value) ? { ...value, name } : { name, description: value } },
      SCHEMA,
      FORM,
    ),
  );
}

/** Returns a function that rewords tools. A tool's effect is never taken from the file. */
export async function readDescriptions(
  path: string,
  known: Set<string>,
): Promise<(tools: readonly ToolSpec[]) => ToolSpec[]> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = isFolder
    ? readdirSync(path).flatMap((name) => (name.endsWith('.json') ? join(path, name) : []))
    : [path];
  const edits = (await Promise.all(files.map(readRecords))).flat().flatMap(editsIn);
  if (edits.length === 0) throw new UsageError(`${path} holds no descriptions. ${FORM}`);
  const unknown = edits.find(({ name }) => !known.has(name));
  if (unknown) throw new UsageError(`${path}: there is no tool "${unknown.name}". See them all with: vuelta tools`);

  return (tools) =>
    tools.map((tool) => {
      const { description, input_schema = tool.input_schema } =
        edits.findLast(({ name }) => name === tool.name) ?? tool;
      return { ...tool, description, input_schema };
    });
}
