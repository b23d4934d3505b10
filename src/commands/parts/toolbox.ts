import type { Agent } from '../../agents/agent.ts';
import type { ToolContext } from '../../core/context.ts';
import { UsageError } from '../../core/errors.ts';
import { ToolRegistry } from '../../core/registry.ts';
import type { ToolSpec } from '../../core/tool.ts';
import { bundledAgents } from '../../generated/agents.ts';
import { builtInTools } from '../../tools/built-in.ts';
import type { App } from './app.ts';

/** The agent, and the tools that it and the options bring. */
export interface Toolbox {
  agent: Agent;
  registry: ToolRegistry;
  /** Every tool that can be reached, on offer or not. */
  all: readonly ToolSpec[];
  offered(): readonly ToolSpec[];
  confirm: ToolContext['confirm'];
}

export async function openToolbox({ options, terminal }: App): Promise<Toolbox> {
  const wanted = options.agent ?? 'assistant';
  const agent = bundledAgents.find(({ name }) => name === wanted);
  if (!agent) throw new UsageError(`There is no agent "${wanted}".`);

  const names = options.tools ?? agent.tools;
  const unknown = names?.find((name) => !builtInTools.some((tool) => tool.name === name));
  if (unknown) throw new UsageError(`There is no tool "${unknown}". See them all with: vuelta tools`);
  const offered = builtInTools.filter(({ name }) => names?.includes(name) ?? !agent.exclude_tools?.includes(name));

  return {
    agent,
    registry: new ToolRegistry(),
    all: builtInTools,
    offered: () => offered,
    confirm: async ({ name, input }, signal) =>
      options.yes || terminal.confirm(`Run ${name} ${JSON.stringify(input)}?`, signal),
  };
}
