import type { FromSchema } from 'json-schema-to-ts';
import type { ToolSpec } from '../core/tool.ts';
import { schemas } from '../generated/schemas.ts';

type Schema = (typeof schemas)[number];

export type BuiltInName = Schema['name'];

/** A built-in tool's input, derived from its file in `schemas/`. */
export type InputOf<Name extends BuiltInName> = FromSchema<Extract<Schema, { name: Name }>['input_schema']>;

export type BuiltInCall = { [Name in BuiltInName]: { name: Name; input: InputOf<Name> } }[BuiltInName];

export const builtInTools: readonly ToolSpec[] = schemas;

export const isBuiltIn = (name: string): boolean => builtInTools.some((tool) => tool.name === name);
