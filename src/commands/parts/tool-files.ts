/** Fills the registry from tool files. Loaded only when there are any. */
import { Console } from 'node:console';
import { join, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { messageOf, UsageError } from '../../core/errors.ts';
import type { ToolRegistry } from '../../core/registry.ts';
import { assertIsTool } from '../../core/tool-shape.ts';
import * as library from '../../index.ts';
import { importTools } from '../../own-tools/tool-file.ts';
import { isBuiltIn } from '../../tools/built-in.ts';
import type { App } from './app.ts';

/** A tool's `console.log` would otherwise land in the answer, in `--json` or in an MCP stream, keys and all. */
function divertConsole({ terminal }: App): void {
  const log = new Writable({
    write(chunk, _encoding, done) {
      terminal.say(String(chunk).replace(/\n$/, ''));
      done();
    },
  });
  Object.assign(console, new Console(log));
}

/** `origins` learns where each tool came from. */
export async function addToolFiles(
  app: App,
  files: string[],
  registry: ToolRegistry,
  origins: Map<string, string>,
): Promise<void> {
  divertConsole(app);
  // An agent and the command line may both name a file.
  for (const file of new Map(files.map((file) => [resolve(file), file])).values()) {
    for (const tool of await importTools(file, join(app.config.home, 'cache'), library)) {
      try {
        assertIsTool(tool);
        const owner = isBuiltIn(tool.name)
          ? 'a built-in tool'
          : registry.hasTool(tool.name) && `a tool in ${origins.get(tool.name)}`;
        if (owner) throw new Error(`"${tool.name}" is already the name of ${owner}. Rename it.`);
        registry.register(tool);
        origins.set(tool.name, file);
      } catch (error) {
        throw new UsageError(`Cannot load ${file}: ${messageOf(error)}`);
      }
    }
  }
}
