import type { Database } from './database.ts';

const MOST_RESULTS = 1000;
const PATIENCE_MS = 50;

export interface CachedResult {
  content: string;
  /** What the tool told the user, such as a licence's credit. It is told again with each use. */
  notices: string[];
}

export class ResultCache {
  readonly #database: Database;
  readonly #lifetimeMs: number;

  constructor(database: Database, lifetimeMs: number) {
    this.#database = database;
    this.#lifetimeMs = lifetimeMs;
  }

  get(key: string, now: Date): CachedResult | undefined {
    const row = this.#database.get<{ content: string; notices: string }>(
      'SELECT content, notices FROM cached_results WHERE key = ? AND max(abs(? - stored_at), abs(? - asked_at)) < ?',
      ...[key, Date.now(), now.getTime(), this.#lifetimeMs],
    );
    return row && { content: row.content, notices: JSON.parse(row.notices) };
  }

  put(key: string, { content, notices }: CachedResult, now: Date, conversation: string | null): void {
    this.#database.writeLightly(PATIENCE_MS, () => {
      this.#database.run(
        'INSERT OR REPLACE INTO cached_results VALUES (?, ?, ?, ?, ?, ?)',
        ...[key, conversation, Date.now(), now.getTime(), content, JSON.stringify(notices)],
      );
      this.#database.run('DELETE FROM cached_results WHERE stored_at < ?', Date.now() - this.#lifetimeMs);
      this.#database.run(
        'DELETE FROM cached_results WHERE rowid <= (SELECT max(rowid) FROM cached_results) - ?',
        MOST_RESULTS,
      );
    });
  }
}
