import { existsSync } from 'node:fs';
import type { Agent } from '../../agents/agent.ts';
import type { ToolContext } from '../../core/context.ts';
import { UsageError } from '../../core/errors.ts';
import { ToolRegistry } from '../../core/registry.ts';
import type { ToolSpec } from '../../core/tool.ts';
import { bundledAgents } from '../../generated/agents.ts';
import { builtInTools } from '../../tools/built-in.ts';
import type { App } from './app.ts';
import { askForApproval } from './approvals.ts';

/** The agent, and the tools that it and the options bring. */
export interface Toolbox {
  agent: Agent;
  registry: ToolRegistry;
  /** Every tool that can be reached, on offer or not. */
  all: readonly ToolSpec[];
  /** The file or MCP server of each tool that is not built in. */
  origins: ReadonlyMap<string, string>;
  offered(): readonly ToolSpec[];
  /** Replaces the offer, from the next turn on. An unknown name or a missing credential leaves it as it was. */
  offer(names: readonly string[]): void;
  confirm: ToolContext['confirm'];
}

export function toolNamed(all: readonly ToolSpec[], name: string, place?: string): ToolSpec {
  const tool = all.find((tool) => tool.name === name);
  if (tool) return tool;
  const alike = all.map((tool) => tool.name).filter((other) => name.length > 2 && other.includes(name.toLowerCase()));
  const remedy = alike.length > 0 ? `Did you mean ${alike.join(' or ')}?` : 'See them all with: vuelta tools';
  throw new UsageError(`${place ? `${place}: there` : 'There'} is no tool "${name}". ${remedy}`);
}

async function openAgent(wanted = 'assistant'): Promise<Agent> {
  const bundled = bundledAgents.find(({ name }) => name === wanted);
  if (bundled) return bundled;
  if (/[./\\]/.test(wanted) || existsSync(wanted))
    return (await import('../../agents/agent-file.ts')).readAgentFile(wanted);
  const names = bundledAgents.map(({ name }) => name).join(', ');
  throw new UsageError(`There is no agent "${wanted}". Use one of ${names}, or the path of an agent_definition.yaml.`);
}

/** One line for each credential that has no value. Reading one that has also gets its value redacted from then on. */
function missingCredentials({ config }: App, owners: { name: string; credentials?: readonly string[] }[]): string[] {
  return owners.flatMap(({ name, credentials = [] }) =>
    credentials
      .filter((wanted) => !config.credential(wanted))
      .map((wanted) => `${name} needs the credential ${wanted}. Set that variable, or run: vuelta keys set ${wanted}`),
  );
}

/** A command that only looks at tools, or runs just one, sets `needsCredentials` to false. */
export async function openToolbox(app: App, { needsCredentials = true } = {}): Promise<Toolbox> {
  const { options } = app;
  const agent = await openAgent(options.agent);
  const registry = new ToolRegistry();
  const origins = new Map<string, string>();
  function demandCredentials(owners: Parameters<typeof missingCredentials>[1]): void {
    const missing = missingCredentials(app, owners);
    if (needsCredentials && missing.length > 0) throw new UsageError(missing.join('\n'));
  }
  demandCredentials([agent]);

  const files = [...(agent.tool_files ?? []), ...(options.load ?? [])];
  if (files.length > 0) await (await import('./tool-files.ts')).addToolFiles(app, files, registry, origins);
  const servers = agent.mcp_servers ?? [];
  if (servers.length > 0 || options.mcp)
    await (await import('./mcp-servers.ts')).addMcpServers(app, servers, registry, origins);
  const own = registry.getAllTools();
  const all = [...builtInTools, ...own];
  // A tool that is not on offer can still be run by name, so its values are secrets too.
  missingCredentials(app, own);

  let offered: readonly ToolSpec[] = [];
  function offer(names: readonly string[]): void {
    for (const name of names) toolNamed(all, name);
    demandCredentials(own.filter(({ name }) => names.includes(name)));
    offered = all.filter(({ name }) => names.includes(name));
  }
  offer(options.tools ?? namesOfferedBy(agent, all, registry));

  return { agent, registry, all, origins, offered: () => offered, offer, confirm: askForApproval(app) };
}

/** What a command that lists, exports or serves tools takes: all of them, unless `--tools` or `--agent` chose. */
export const chosenTools = ({ options }: App, toolbox: Toolbox): readonly ToolSpec[] =>
  options.tools || options.agent ? toolbox.offered() : toolbox.all;

function namesOfferedBy(agent: Agent, all: readonly ToolSpec[], registry: ToolRegistry): string[] {
  const listed = agent.tools?.map((name, index) => toolNamed(all, name, agent.where?.(['tools', index])).name);
  if (agent.where)
    for (const [index, name] of agent.exclude_tools?.entries() ?? [])
      toolNamed(all, name, agent.where(['exclude_tools', index]));
  const names = [...(listed ?? builtInTools.map(({ name }) => name)), ...registry.listTools()];
  return names.filter((name) => !agent.exclude_tools?.includes(name));
}
