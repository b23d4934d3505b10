import { isJsonObject, type JsonObject } from './messages.ts';

const objectsIn = (value: unknown) => (Array.isArray(value) ? value.filter(isJsonObject) : []);

/**
 * Anthropic refuses a whole request if one schema has `anyOf`, `oneOf` or `allOf` at its root, as those of some MCP
 * servers have. The model gets the fields of every branch, and the rule as text. Input is still held to the original.
 */
export function withPlainRoot(schema: JsonObject): JsonObject {
  const { anyOf, oneOf, allOf, ...plain } = schema;
  if (!anyOf && !oneOf && !allOf) return schema;

  const forms = new Map<string, Map<string, unknown>>();
  for (const { properties } of [anyOf, oneOf, allOf].flatMap(objectsIn)) {
    for (const [name, form] of Object.entries(properties ?? {}))
      forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form));
  }
  const fields = [...forms].map(([name, known]) => {
    const distinct = [...known.values()];
    return [name, distinct.length === 1 ? distinct[0] : { anyOf: distinct }];
  });
  const rule = `The input must also match: ${JSON.stringify({ anyOf, oneOf, allOf })}`;
  return {
    ...plain,
    description: [plain.description, rule].filter(Boolean).join(' '),
    properties: { ...Object.fromEntries(fields), ...Object(plain.properties) },
  };
}
