import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Environment = Record<string, string | undefined>;

/** Where the database and the stored keys live. */
export function dataFolder(env: Environment): string {
  if (env.VUELTA_HOME) return resolve(env.VUELTA_HOME);
  if (process.platform === 'win32') return join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'vuelta');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'vuelta');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'vuelta');
}

/** Where optional runtimes and weights live. Several data folders can share one. */
export function downloadsFolder(env: Environment): string {
  return env.VUELTA_DOWNLOADS ? resolve(env.VUELTA_DOWNLOADS) : join(dataFolder(env), 'downloads');
}
