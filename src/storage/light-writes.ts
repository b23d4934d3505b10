import type { Database } from './database.ts';

/**
 * A write that a call should not wait for, such as a log line: it is not flushed to the disk, so a power cut may
 * lose it, and it fails if another process holds the lock for longer than `patienceMs`.
 */
export function writeLightly(database: Database, patienceMs: number, write: () => void): void {
  const usual = database.get<{ timeout: number; synchronous: number }>(
    'SELECT timeout, synchronous FROM pragma_busy_timeout, pragma_synchronous',
  );
  database.exec(`PRAGMA busy_timeout = ${patienceMs}; PRAGMA synchronous = NORMAL`);
  try {
    database.transaction(write);
  } finally {
    database.exec(`PRAGMA busy_timeout = ${usual?.timeout}; PRAGMA synchronous = ${usual?.synchronous}`);
  }
}
