import { coerce } from '../core/coercion.ts';
import type { JsonObject } from '../core/messages.ts';
import type { ToolCall, ToolSchema } from '../core/tool.ts';
import { parseArguments } from '../core/validation.ts';

/** Typed values are all text, where a model would have written a number or a list. */
export const withSchemaTypes = (input: JsonObject, tool: ToolSchema | undefined): JsonObject =>
  coerce(input, tool?.input_schema) as JsonObject;

export const isPairs = (text: string): boolean => /^\s*[\w-]+=/.test(text);

/** A tool's input as a person types it: JSON, or key=value pairs whose values may hold spaces. */
export function typedInput(text: string, tool: ToolSchema | undefined): Pick<ToolCall, 'input' | 'input_error'> {
  if (!isPairs(text)) return parseArguments(text);
  const pairs = text.trim().matchAll(/([\w-]+)=(?:"([^"]*)"|'([^']*)'|(.*?))(?=\s+[\w-]+=|$)/gs);
  const entries = [...pairs].map(([, key, double, single, bare]) => [key, double ?? single ?? bare]);
  return { input: withSchemaTypes(Object.fromEntries(entries), tool) };
}
