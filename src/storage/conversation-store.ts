import { UsageError } from '../core/errors.ts';
import type { RecordedEvent } from '../core/record.ts';
import { oneLine } from '../core/text.ts';
import type { Database } from './database.ts';
import { isRunning } from './processes.ts';

export interface ConversationSummary {
  id: string;
  title: string;
  agent: string;
  model: string;
  turns: number;
  updated_at: string;
}

const SUMMARY = 'id, title, agent, model, turns, updated_at';
const NEXT_RECENCY = '(SELECT coalesce(max(recency), 0) + 1 FROM conversations)';

/** Short enough to type, and never all digits, which would read as a position in a list. */
export function newConversationId(): string {
  const pick = (symbols: string) => symbols[Math.floor(Math.random() * symbols.length)];
  return (
    pick('abcdefghjkmnpqrstuvwxyz') + Array.from({ length: 7 }, () => pick('abcdefghjkmnpqrstuvwxyz23456789')).join('')
  );
}

export class ConversationStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The latest first. */
  list(limit: number): ConversationSummary[] {
    return this.#database.all(`SELECT ${SUMMARY} FROM conversations ORDER BY recency DESC LIMIT ?`, limit);
  }

  /** By id, or by the start of one. No id means the latest. */
  find(id?: string): ConversationSummary {
    const matching = `SELECT ${SUMMARY} FROM conversations WHERE id >= ? AND id < ? LIMIT 2`;
    const [found, another] = id ? this.#database.all<ConversationSummary>(matching, id, `${id}~`) : this.list(1);
    if (another) throw new UsageError(`More than one conversation starts with "${id}". Give the whole id.`);
    if (found) return found;
    if (!id) throw new UsageError('There are no stored conversations yet. Start one with: vuelta');
    throw new UsageError(`There is no conversation "${id}". See the stored ones with: vuelta history list`);
  }

  events(id: string): RecordedEvent[] {
    // One row and one parse: fetching thousands of rows one by one takes several times as long.
    const joined =
      "SELECT group_concat(json, ',') AS events FROM (SELECT json FROM events WHERE conversation = ? ORDER BY id)";
    return JSON.parse(`[${this.#database.get<{ events: string | null }>(joined, id)?.events ?? ''}]`);
  }

  /** What the user last asked, in any conversation, the latest first. */
  recentPrompts(limit: number): string[] {
    const latest = "SELECT json FROM events WHERE type = 'user' ORDER BY id DESC LIMIT ?";
    return this.#database.all<{ json: string }>(latest, limit).map(({ json }) => JSON.parse(json).text);
  }

  /** A conversation comes to exist with its first prompt, so one that is opened and left stores nothing. */
  append({ id, agent, model }: Pick<ConversationSummary, 'id' | 'agent' | 'model'>, event: RecordedEvent): void {
    const insert = 'INSERT INTO events (conversation, type, json) VALUES (?, ?, ?)';
    const addEvent = () => this.#database.run(insert, id, event.type, JSON.stringify(event));
    const startTurn = (prompt: string) =>
      this.#database.transaction(() => {
        this.#database.run(
          `INSERT INTO conversations (id, title, agent, model, turns, updated_at, recency, holder_pid)
           VALUES (?, ?, ?, ?, 1, ?, ${NEXT_RECENCY}, ?)
           ON CONFLICT (id) DO UPDATE SET agent = excluded.agent, model = excluded.model, turns = turns + 1,
             updated_at = excluded.updated_at, recency = excluded.recency`,
          ...[id, oneLine(prompt, 80), agent, model, event.at, process.pid],
        );
        return addEvent();
      });
    // Waiting for the disk once a turn makes the whole turn durable, and keeps each step quick.
    if (event.type === 'done') addEvent();
    else this.#database.unflushed(() => (event.type === 'user' ? startTurn(event.text) : addEvent()));
  }

  /** Takes a conversation for this process and returns the id to write to: a copy's, if a live process has it. */
  hold(id: string): string {
    return this.#database.transaction(() => {
      if (!this.#isHeldElsewhere(id)) {
        this.#database.run('UPDATE conversations SET holder_pid = ? WHERE id = ?', process.pid, id);
        return id;
      }
      const fork = newConversationId();
      this.#database.run(
        `INSERT INTO conversations SELECT ?, title, agent, model, turns, updated_at, ${NEXT_RECENCY}, ?
         FROM conversations WHERE id = ?`,
        ...[fork, process.pid, id],
      );
      const copy =
        'INSERT INTO events (conversation, type, json, inherited) SELECT ?, type, json, 1 FROM events WHERE conversation = ? ORDER BY id';
      this.#database.run(copy, fork, id);
      return fork;
    });
  }

  release(id: string): void {
    const release = 'UPDATE conversations SET holder_pid = NULL WHERE id = ? AND holder_pid = ?';
    this.#database.unflushed(() => this.#database.run(release, id, process.pid));
  }

  delete(id: string): void {
    this.#database.transaction(() => {
      if (this.#isHeldElsewhere(id))
        throw new Error(`Conversation ${id} is open in another terminal. Close it there first.`);
      this.#database.run('DELETE FROM conversations WHERE id = ?', id);
    });
    // The deleted text would otherwise stay readable in the write-ahead log.
    this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  #isHeldElsewhere(id: string): boolean {
    const row = this.#database.get<{ holder_pid: number | null }>(
      'SELECT holder_pid FROM conversations WHERE id = ?',
      id,
    );
    return row !== undefined && row.holder_pid !== process.pid && isRunning(row.holder_pid);
  }
}
