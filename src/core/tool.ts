import type { ToolContext } from './context.ts';
import type { JsonObject, ToolUseBlock } from './messages.ts';
import { withPlainRoot } from './plain-root.ts';

/** All that a model is told about a tool. */
export interface ToolSchema {
  name: string;
  description: string;
  input_schema: JsonObject;
}

/** `store` changes our own data; `outside` reaches beyond this program. Replay and evaluation decide by it. */
export type Effect = 'none' | 'store' | 'outside';

export interface ToolSpec extends ToolSchema {
  /** `outside` when left out. */
  effect?: Effect;
  /** Ask the user before running. */
  confirm?: boolean;
  /** The same input may be answered from the cache. */
  cache?: boolean;
}

/** The documented part of the context, which is all that a tool added at run time gets. */
export interface ToolRunContext extends Pick<ToolContext, 'signal' | 'now' | 'timezone' | 'language'> {
  credentials: Record<string, string>;
}

/** A tool added at run time. */
export interface Tool<Input = JsonObject> extends ToolSpec {
  /** The names of the credentials it needs. It is handed no others. */
  credentials?: readonly string[];
  run(input: Input, context: ToolRunContext): unknown;
}

export type ToolCall = Omit<ToolUseBlock, 'type' | 'id'> & { id?: string };

export interface ToolOutcome {
  content: string;
  is_error: boolean;
  /** Which part of `runTool` took the call. Absent when it got to neither. */
  route?: 'switch' | 'registry';
  /** What the user did to the call under `--step`, other than run it. */
  stepper?: { action: 'edited'; input: JsonObject } | { action: 'supplied' | 'failed' };
}

/** The second seam: the stepper, replay, caching and logging wrap `runTool` in one of these. It never rejects. */
export type Dispatch = (call: ToolCall, context: ToolContext) => Promise<ToolOutcome>;

export const schemaOf = ({ name, description, input_schema }: ToolSchema): ToolSchema => ({
  name,
  description,
  input_schema: withPlainRoot(input_schema),
});
