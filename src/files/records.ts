/** Files of records, however they were written: JSON Lines, indented JSON, a JSON array or a YAML list. */
import { messageOf, UsageError } from '../core/errors.ts';
import type { JsonObject } from '../core/messages.ts';
import { oneLine } from '../core/text.ts';
import { problemsWith } from '../core/validation.ts';
import { readTextFile } from './read-text.ts';

export interface FileRecord {
  value: unknown;
  /** The file and the line or item, for error messages. */
  where: string;
}

const LIMIT_MEGABYTES = 256;
/** Between records: commas, comments, and the fences that come with a block copied from a chat. */
const GAP = /(?:[\s,\ufeff]|(?:#|\/\/|```).*)*/y;

/** Where the object or list that opens at `start` closes. A string never runs past its line. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === '\n') return at;
    if (inString && character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === '{' || character === '[')) depth++;
    else if (!inString && (character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

/** A record may span many lines. The parser names the place of most faults, and that line is the one to show. */
function notJson(source: string, error: unknown, path: string, firstLine: number): UsageError {
  const position = Number(/at position (\d+)/.exec(messageOf(error))?.[1] ?? 0);
  const offset = position < source.length ? source.slice(0, position).split('\n').length - 1 : 0;
  const shown = oneLine(source.split('\n', offset + 1)[offset]?.slice(0, 200) ?? '', 60);
  return new UsageError(
    `${path}, line ${firstLine + offset} is not valid JSON: ${shown} Check the straight quotes, commas and brackets up to there.`,
  );
}

function jsonRecords(text: string, path: string): FileRecord[] {
  const records: FileRecord[] = [];
  let [at, line] = [0, 1];
  const moveTo = (end: number) => {
    for (; at < end; at++) if (text[at] === '\n') line++;
  };
  for (;;) {
    GAP.lastIndex = at;
    moveTo(at + (GAP.exec(text)?.[0].length ?? 0));
    if (at === text.length) return records;
    const where = `${path}, line ${line}`;
    const source = text.slice(at, endOfValue(text, at));
    try {
      records.push({ value: JSON.parse(source), where });
    } catch (error) {
      throw notJson(source, error, path, line);
    }
    moveTo(at + source.length);
  }
}

async function yamlRecord(text: string, path: string): Promise<FileRecord> {
  const { default: yaml } = await import('yaml');
  try {
    return { value: yaml.parse(text, { logLevel: 'error' }) ?? [], where: path };
  } catch (error) {
    throw new UsageError(`${path} is not valid YAML: ${messageOf(error).split(':\n')[0]}. Correct it there.`);
  }
}

export async function readRecords(path: string): Promise<FileRecord[]> {
  const text = readTextFile(path, LIMIT_MEGABYTES);
  const found = /\.ya?ml$/i.test(path) ? [await yamlRecord(text, path)] : jsonRecords(text, path);
  return found.flatMap(({ value, where }) =>
    Array.isArray(value)
      ? value.map((item, n) => ({ value: item, where: `${path}, item ${n + 1}` }))
      : { value, where },
  );
}

/** The record's value, once it has passed the schema that stands for `Shape`. */
export function checked<Shape>({ value, where }: FileRecord, schema: JsonObject, remedy: string): Shape {
  const [problem] = problemsWith(value, schema);
  if (problem) throw new UsageError(`${where}: ${problem.message.replace(/^the input/, 'it')}. ${remedy}`);
  return value as Shape;
}
