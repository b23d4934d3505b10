import { UsageError } from '../core/errors.ts';
import type { Database } from './database.ts';
import { CATALOG_TABLES } from './tables/catalog.ts';
import { CONVERSATION_TABLES } from './tables/conversations.ts';
import { REMINDER_TABLES } from './tables/reminders.ts';
import { TOOL_CALL_TABLES } from './tables/tool-calls.ts';

/** Entry N takes a database from version N to N + 1. A released entry is never edited: add another. */
const MIGRATIONS: string[][] = [[CONVERSATION_TABLES, REMINDER_TABLES, TOOL_CALL_TABLES, CATALOG_TABLES]];

export const SCHEMA_VERSION = MIGRATIONS.length;

/** The database's version, provided that this release can open it. */
export function supportedVersion(database: Database): number {
  const version = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (version <= SCHEMA_VERSION) return version;
  throw new UsageError(
    `${database.path} was written by a newer vuelta (format ${version}; this one reads up to ${SCHEMA_VERSION}) and was left untouched. Upgrade vuelta, or set VUELTA_HOME to another folder.`,
  );
}

export function migrate(database: Database): void {
  database.transaction(() => {
    // Read again under the lock: another process may have just migrated.
    for (const sql of MIGRATIONS.slice(supportedVersion(database)).flat()) database.exec(sql);
    database.exec(`PRAGMA user_version = ${SCHEMA_VERSION}`);
  });
}
