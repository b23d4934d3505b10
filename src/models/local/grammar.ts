/**
 * A JSON Schema, in the subset that node-llama-cpp turns into a grammar. What the subset cannot say, such as a
 * minimum or a pattern, is left to `runTool`, which checks every call against the original.
 */
import { isJsonObject, type JsonObject } from '../../core/messages.ts';

const SCALARS = ['string', 'number', 'integer', 'boolean', 'null'];
const ANYTHING = { oneOf: [{ type: SCALARS }, { type: 'array' }, { type: 'object', additionalProperties: true }] };
/** A grammar writes every property, so an object gets one form for each choice of the optional ones. */
const MOST_OPTIONAL_FIELDS = 5;
const MOST_DEPTH = 6;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const fieldsOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {});
const oneOf = (forms: JsonObject[]): JsonObject => (forms.length === 1 && forms[0]) || { oneOf: forms };

function objectForms(schema: JsonObject, convert: (inner: unknown) => JsonObject, depth: number): JsonObject {
  const fields = Object.entries(fieldsOf(schema.properties)).map(([name, inner]) => ({ name, form: convert(inner) }));
  if (fields.length === 0) {
    const isOpen = schema.additionalProperties ?? (depth > 0 || !schema.properties);
    return { type: 'object', additionalProperties: isJsonObject(isOpen) ? convert(isOpen) : isOpen };
  }
  const optional = fields.filter(({ name }) => !listOf(schema.required).includes(name));
  const choosable = depth === 0 ? optional.slice(0, MOST_OPTIONAL_FIELDS) : [];
  // The rest are always written, and may be null.
  for (const field of optional.slice(choosable.length)) field.form = oneOf([{ type: 'null' }, field.form]);
  const choices = choosable.reduce(
    (sofar, field) => sofar.flatMap((chosen) => [chosen, chosen.filter((other) => other !== field)]),
    [fields],
  );
  const formOf = (chosen: typeof fields) => Object.fromEntries(chosen.map(({ name, form }) => [name, form]));
  return oneOf(choices.map((chosen) => ({ type: 'object', properties: formOf(chosen) })));
}

function resolved(schema: unknown, root: JsonObject): JsonObject {
  const { $ref, allOf } = fieldsOf(schema);
  if (listOf(allOf).length === 1) return resolved(listOf(allOf)[0], root);
  if (typeof $ref !== 'string') return fieldsOf(schema);
  const [, ...keys] = $ref.split('/');
  return keys.reduce((node, key) => fieldsOf(node[key]), root);
}

export function grammarFor(root: JsonObject, given: unknown = root, depth = 0): JsonObject {
  if (depth > MOST_DEPTH) return ANYTHING;
  const schema = resolved(given, root);
  const convert = (inner: unknown) => grammarFor(root, inner ?? true, depth + 1);
  const literals = 'const' in schema ? [schema.const] : listOf(schema.enum);
  if (literals.length > 0 && literals.every((value) => value === null || typeof value !== 'object')) {
    return { enum: literals };
  }
  const types = [schema.type ?? (schema.properties ? 'object' : [])].flat();
  const alternatives = listOf(schema.anyOf ?? schema.oneOf);
  if (types.length === 0) return alternatives.length > 0 ? oneOf(alternatives.map(convert)) : ANYTHING;
  return oneOf(
    types.map((type) => {
      if (type === 'object') return objectForms(schema, convert, depth);
      if (type === 'array') return { type, items: convert(schema.items) };
      return SCALARS.includes(String(type)) ? { type } : ANYTHING;
    }),
  );
}

/** Takes out the nulls that the grammar made the model write for the optional fields it had no use for. */
export function withoutFillers(value: unknown, root: JsonObject, given: unknown = root): unknown {
  const schema = resolved(given, root);
  const forms = [schema, ...listOf(schema.anyOf ?? schema.oneOf).map((form) => resolved(form, root))];
  const { properties, required, items } = forms.find((form) => form.properties ?? form.items) ?? {};
  if (Array.isArray(value)) return value.map((item) => withoutFillers(item, root, items ?? true));
  if (!isJsonObject(value) || !isJsonObject(properties)) return value;
  const kept = Object.entries(value).filter(([name, field]) => field !== null || listOf(required).includes(name));
  return Object.fromEntries(kept.map(([name, field]) => [name, withoutFillers(field, root, properties[name] ?? true)]));
}
