/** What a command starts with, for a program that embeds us: no screen, no questions, and no files unless asked. */
import type { App, Options } from '../commands/parts/app.ts';
import { libraryConfig } from '../config/config.ts';
import type { Environment } from '../config/folders.ts';
import { lazily } from '../core/async.ts';
import { unpainted } from '../terminal/paint.ts';
import { Terminal } from '../terminal/terminal.ts';

class NoTerminal extends Terminal {
  override readonly interactive = false;
  override readonly warn: Terminal['warn'];

  constructor(warn: Terminal['warn']) {
    super({ out: false, err: false });
    this.warn = warn;
  }
  override say(): void {}
  override status(): void {}
}

interface Embedding {
  env?: Environment;
  userData?: boolean;
  options?: Options;
  notify?(message: string): void;
}

export function embeddedApp({ env = {}, userData = false, options = {}, notify }: Embedding) {
  const config = libraryConfig(env, userData);
  const told = new Set<string>();
  function tellOnce(message: string): void {
    if (!told.has(message)) notify?.(unpainted(config.redact(message)));
    told.add(message);
  }
  const ending = new AbortController();
  const cleanUps: (() => unknown)[] = [];

  const app: App = {
    options,
    config,
    terminal: new NoTerminal(tellOnce),
    signal: ending.signal,
    notify: tellOnce,
    onExit: (cleanUp) => cleanUps.unshift(cleanUp),
    database: lazily(async () => {
      const { openDatabase, scratchDatabase } = await import('../storage/open-database.ts');
      const database = userData ? await openDatabase(config.home, tellOnce) : scratchDatabase();
      cleanUps.push(() => database.close());
      return database;
    }),
  };
  async function close(): Promise<void> {
    ending.abort();
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  }
  return { app, close };
}
