import type { Config } from '../../config/config.ts';
import { lazily } from '../../core/async.ts';
import type { Database } from '../../storage/database.ts';
import type { Terminal } from '../../terminal/terminal.ts';

/** The options that several commands share, as commander gives them. */
export interface Options {
  model?: string;
  agent?: string;
  tools?: string[];
  load?: string[];
  mcp?: string[];
  system?: string;
  continue?: boolean;
  resume?: string;
  /** False under `--no-history`. */
  history?: boolean;
  maxSteps?: number;
  lang?: string;
  trace?: boolean;
  traceWire?: boolean;
  step?: boolean;
  json?: boolean;
  yes?: boolean;
}

/** What every command starts with. */
export interface App<Own = unknown> {
  options: Options & Own;
  config: Config;
  terminal: Terminal;
  /** Aborts when the command is ending: Ctrl-C that nothing else took, a kill, or a closed pipe. */
  signal: AbortSignal;
  /** Opened on first use. */
  database(): Promise<Database>;
  /** Tells the user something, unless this run has already. */
  notify(message: string): void;
  /** Registers work to do however the command ends. The latest runs first. */
  onExit(cleanUp: () => unknown): void;
}

/** A command returns its exit status. Nothing means 0. */
export type Command<Own = unknown> = (
  app: App<Own>,
  ...operands: never[]
) => Promise<number | undefined> | Promise<void>;

/** The same app on an empty database in memory, so that the user's data is left alone. */
export function withScratchData<Own>(app: App<Own>): App<Own> {
  const database = lazily(async () => (await import('../../storage/open-database.ts')).scratchDatabase());
  return { ...app, database };
}
