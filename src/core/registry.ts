import type { ToolContext } from './context.ts';
import type { JsonObject } from './messages.ts';
import type { Tool } from './tool.ts';

/** The tools added at run time, which `runTool` reaches through its `default` branch. */
export class ToolRegistry {
  readonly #tools = new Map<string, Tool>();

  register(tool: Tool): void {
    if (this.#tools.has(tool.name)) throw new Error(`There is already a tool named "${tool.name}". Rename one.`);
    this.#tools.set(tool.name, tool);
  }

  getTool(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  getAllTools(): Tool[] {
    return [...this.#tools.values()];
  }
}

export function runRegistered(name: string, input: JsonObject, context: ToolContext): unknown {
  const tool = context.registry.getTool(name);
  if (!tool) throw new Error(`${name} has a schema but no code: it has no case in runTool and is not in the registry.`);

  const credentials: Record<string, string> = {};
  for (const wanted of tool.credentials ?? []) {
    const value = context.credential(wanted);
    if (!value) throw new Error(`${name} needs the credential ${wanted}. The user can run: vuelta keys set ${wanted}`);
    credentials[wanted] = value;
  }
  const { signal, now, timezone, language } = context;
  return tool.run(input, { credentials, signal, now, timezone, language });
}
