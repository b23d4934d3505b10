/** Checks a JSON Schema itself. The validator takes any object for one, and fails only when a call arrives. */
import { isJsonObject, type JsonObject } from './messages.ts';

const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions'];
const SCHEMA_LISTS = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const SINGLE_SCHEMAS = ['items', 'additionalProperties', 'contains', 'propertyNames', 'not', 'if', 'then', 'else'];
const BOUNDS = ['minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength', 'minItems', 'maxItems'];

const isText = (value: unknown): value is string => typeof value === 'string';

function compiles(pattern: unknown): boolean {
  try {
    return isText(pattern) && Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

function resolves(reference: unknown, root: JsonObject): boolean {
  if (!isText(reference)) return false;
  if (!reference.startsWith('#/')) return reference.startsWith('#') || JSON.stringify(root).includes('"$id"');
  const keys = decodeURIComponent(reference).split('/').slice(1);
  const step = (node: unknown, key: string) => Object(node)[key.replaceAll('~1', '/').replaceAll('~0', '~')];
  return keys.reduce(step, root) !== undefined;
}

/** What a keyword's value should have been, if it is something else. */
function unmet(keyword: string, value: unknown, root: JsonObject): string | false {
  if (keyword === 'type') return ![value].flat().every((type) => TYPES.includes(type)) && `one of ${TYPES.join(', ')}`;
  if (keyword === 'required') return !(Array.isArray(value) && value.every(isText)) && 'a list of field names';
  if (keyword === 'pattern') return !compiles(value) && 'a regular expression in a string';
  if (keyword === '$ref') return !resolves(value, root) && 'a pointer to a part of this schema';
  if (keyword === 'enum' || SCHEMA_LISTS.includes(keyword)) return !Array.isArray(value) && 'a list';
  if (SCHEMA_MAPS.includes(keyword)) return !isJsonObject(value) && 'an object';
  return BOUNDS.includes(keyword) && typeof value !== 'number' && 'a number';
}

function schemasUnder(keyword: string, value: unknown): [path: string, schema: unknown][] {
  if (SINGLE_SCHEMAS.includes(keyword) && !Array.isArray(value)) return [[keyword, value]];
  if (![...SCHEMA_MAPS, ...SCHEMA_LISTS, 'items'].includes(keyword)) return [];
  return Object.entries(Object(value)).map(([key, schema]) => [`${keyword}.${key}`, schema]);
}

/** The first thing wrong with a schema, with the path that leads to it. */
export function flawIn(root: JsonObject, path: string, schema: unknown = root): string | undefined {
  if (typeof schema === 'boolean') return undefined;
  if (!isJsonObject(schema)) return `"${path}" must be a schema, such as { "type": "string" }`;
  for (const [keyword, value] of Object.entries(schema).filter(([, value]) => value !== undefined)) {
    const expected = unmet(keyword, value, root);
    if (expected) return `"${path}.${keyword}" must be ${expected}, not ${JSON.stringify(value)}`;
    for (const [step, child] of schemasUnder(keyword, value)) {
      const flaw = flawIn(root, `${path}.${step}`, child ?? null);
      if (flaw) return flaw;
    }
  }
  return undefined;
}
