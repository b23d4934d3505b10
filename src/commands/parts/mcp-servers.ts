/** Fills the registry from MCP servers. Loaded only when there are any. */
import { unlessAborted } from '../../core/async.ts';
import { messageOf, UsageError } from '../../core/errors.ts';
import type { ToolRegistry } from '../../core/registry.ts';
import { addressOf } from '../../mcp/address.ts';
import { aliasesFor } from '../../mcp/aliases.ts';
import { Connection } from '../../mcp/connection.ts';
import { asTool, listRemoteTools } from '../../mcp/remote-tools.ts';
import { type McpServer, readMcpFile } from '../../mcp/settings.ts';
import { paint } from '../../terminal/paint.ts';
import { builtInTools } from '../../tools/built-in.ts';
import type { App } from './app.ts';
import { toolTimeoutMs } from './context.ts';

/** A short time-out for calls should not fail a start, which may include a download. */
const SHORTEST_START_MS = 10_000;

function connectionTo(server: McpServer, { config, options, terminal }: App): Connection {
  let hasWarned = false;
  return new Connection(server.name, addressOf(server, config), {
    startMs: Math.max(toolTimeoutMs(config), SHORTEST_START_MS),
    redact: config.redact,
    log(line, stream) {
      if (options.trace) return terminal.say(paint.dim(`[${server.name}] ${line}`));
      if (stream === 'stderr' || hasWarned) return;
      hasWarned = true;
      terminal.say(paint.dim(`Skipping what the MCP server "${server.name}" prints that is not a message: ${line}`));
    },
  });
}

/** `origins` learns where each tool came from. */
export async function addMcpServers(
  app: App,
  agentServers: McpServer[],
  registry: ToolRegistry,
  origins: Map<string, string>,
): Promise<void> {
  const { terminal } = app;
  const defined = [...agentServers, ...(app.options.mcp ?? []).flatMap((file) => readMcpFile(file))];
  // The later of two servers with one name wins, so that the command line can replace an agent's.
  const servers = [...new Map(defined.map((server) => [server.name, server])).values()].map((server) => ({
    ...server,
    connection: connectionTo(server, app),
  }));
  app.onExit(() => Promise.all(servers.map(({ connection }) => connection.close())));

  terminal.status(`Starting ${servers.map(({ name }) => name).join(', ')}`);
  const listing = servers.map(async ({ name: server, definedAt, connection }) => {
    const remotes = await listRemoteTools(connection, terminal.warn).catch((error: unknown) => {
      throw new UsageError(`${definedAt}: the MCP server "${server}" did not start: ${connection.explain(error)}`);
    });
    return remotes.map((remote) => ({ server, name: remote.name, remote, connection }));
  });
  const found = (await unlessAborted(Promise.all(listing), app.signal)).flat();
  terminal.status();

  const aliases = aliasesFor(found, [...builtInTools.map(({ name }) => name), ...registry.listTools()]);
  for (const [index, { server, name, remote, connection }] of found.entries()) {
    const alias = aliases[index] ?? name;
    try {
      registry.register(asTool(connection, remote, alias));
      origins.set(alias, `MCP server ${server}${alias === name ? '' : `, where it is ${name}`}`);
    } catch (error) {
      terminal.warn(`Leaving out a tool of the MCP server "${server}". ${messageOf(error)}`);
    }
  }
}
