/** What a tool added at run time must look like. A vendor refuses a whole request over one bad tool, so we do first. */
import { messageOf } from './errors.ts';
import { isJsonObject, type JsonObject } from './messages.ts';
import { flawIn } from './schema-flaws.ts';
import type { Tool } from './tool.ts';

/** The names that every vendor accepts. */
export const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;
export const TOOL_NAME_RULE = 'up to 64 letters, digits, "_" and "-", starting with a letter or "_"';

const EFFECTS: unknown[] = ['none', 'store', 'outside'];
/** What other frameworks call our fields. */
const LOOKALIKES = { input_schema: ['inputSchema', 'parameters', 'schema'], run: ['execute', 'handler', 'func'] };

const isVariableName = (name: unknown) => typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name);

function renameHint(tool: JsonObject, field: keyof typeof LOOKALIKES): string {
  const found = tool[field] === undefined && LOOKALIKES[field].find((name) => name in tool);
  return found ? ` (rename "${found}")` : '';
}

function flawInSchema(schema: JsonObject): string | undefined {
  try {
    JSON.stringify(schema);
  } catch (error) {
    return `"input_schema" must be plain JSON (${messageOf(error).split('\n')[0]})`;
  }
  return flawIn(schema, 'input_schema');
}

function flawInTool(tool: JsonObject): string | undefined {
  const { name, description, input_schema, run, credentials = [], confirm = false, effect = 'outside' } = tool;
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) return `"name" must be ${TOOL_NAME_RULE}`;
  if (typeof description !== 'string' || !description.trim())
    return '"description" must be a text that tells the model when to use it';
  if (!isJsonObject(input_schema) || input_schema.type !== 'object' || '~standard' in input_schema)
    return `"input_schema" must be a JSON Schema with type "object"${renameHint(tool, 'input_schema')}`;
  if (typeof run !== 'function') return `"run" must be a function${renameHint(tool, 'run')}`;
  if (!Array.isArray(credentials) || !credentials.every(isVariableName))
    return '"credentials" must be a list of variable names, such as ["SHOP_TOKEN"]';
  if (typeof confirm !== 'boolean') return '"confirm" must be true or false';
  if (!EFFECTS.includes(effect)) return `"effect" must be one of ${EFFECTS.join(', ')}`;
  return flawInSchema(input_schema);
}

export function assertIsTool(tool: unknown): asserts tool is Tool {
  if (!isJsonObject(tool)) throw new Error('A tool must be an object with name, description, input_schema and run.');
  const flaw = flawInTool(tool);
  if (flaw)
    throw new Error(`${typeof tool.name === 'string' ? `Tool "${tool.name}"` : 'A tool'} is malformed: ${flaw}.`);
}
