import type { NewReminder, Reminder, ReminderStore } from '../core/reminders.ts';
import type { Database } from './database.ts';
import { isRunning } from './processes.ts';

/** A claim or a watch this old is void: its process is frozen, or died and its number went to another. */
const HOLD_LIFETIME_MS = 120_000;

/** By the system's clock, which all processes share: VUELTA_NOW may give each a different time. */
const stillHolds = (pid: number | null, since: number | null) =>
  isRunning(pid) && Math.abs(Date.now() - (since ?? 0)) < HOLD_LIFETIME_MS;

interface Row extends Pick<Reminder, 'content' | 'origin' | 'timezone' | 'status'> {
  id: number;
  due_at: number;
  repeat: Reminder['repeat'] | null;
  claimed_by: number | null;
  claimed_at: number | null;
}

function reminderOf({ id, content, due_at, origin, timezone, repeat, status }: Row): Reminder {
  return { id: String(id), content, dueAt: due_at, origin, timezone, status, ...(repeat && { repeat }) };
}

const isUnclaimed = ({ claimed_by, claimed_at }: Row) => !stillHolds(claimed_by, claimed_at);

export class StoredReminders implements ReminderStore {
  readonly #database: Database;
  #notedAt = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  add(wanted: NewReminder): { reminder: Reminder; isNew: boolean } {
    const { content, dueAt, origin, timezone, repeat = null } = wanted;
    return this.#database.transaction(() => {
      const twin = this.#database.get<Row>(
        "SELECT * FROM reminders WHERE status = 'pending' AND due_at = ? AND content = ? AND repeat IS ?",
        dueAt,
        content,
        repeat,
      );
      if (twin) return { reminder: reminderOf(twin), isNew: false };
      const insert = 'INSERT INTO reminders (content, due_at, origin, timezone, repeat) VALUES (?, ?, ?, ?, ?)';
      const { id } = this.#database.run(insert, content, dueAt, origin, timezone, repeat);
      return { reminder: { ...wanted, id: String(id), status: 'pending' }, isNew: true };
    });
  }

  list(which: 'pending' | 'all'): Reminder[] {
    const filter = which === 'pending' ? "WHERE status = 'pending'" : '';
    return this.#database.all<Row>(`SELECT * FROM reminders ${filter} ORDER BY due_at, id`).map(reminderOf);
  }

  get(id: string): Reminder | undefined {
    const row = this.#database.get<Row>('SELECT * FROM reminders WHERE id = ?', id);
    return row && reminderOf(row);
  }

  cancel(id: string): void {
    this.#database.run("UPDATE reminders SET status = 'cancelled' WHERE id = ? AND status = 'pending'", id);
  }

  due(now: number): Reminder[] {
    const due = "SELECT * FROM reminders WHERE status = 'pending' AND due_at <= ? ORDER BY due_at, id";
    return this.#database.all<Row>(due, now).filter(isUnclaimed).map(reminderOf);
  }

  claim({ id, dueAt }: Reminder): boolean {
    return this.#database.transaction(() => {
      const unchanged = "SELECT * FROM reminders WHERE id = ? AND status = 'pending' AND due_at = ?";
      if (!this.#database.all<Row>(unchanged, id, dueAt).some(isUnclaimed)) return false;
      this.#database.run(
        'UPDATE reminders SET claimed_by = ?, claimed_at = ? WHERE id = ?',
        process.pid,
        Date.now(),
        id,
      );
      return true;
    });
  }

  settle(id: string, nextDueAt?: number): void {
    this.#database.run(
      "UPDATE reminders SET status = ?, due_at = coalesce(?, due_at), claimed_by = NULL WHERE id = ? AND status = 'pending'",
      nextDueAt === undefined ? 'delivered' : 'pending',
      nextDueAt ?? null,
      id,
    );
  }

  release(id: string): void {
    this.#database.run('UPDATE reminders SET claimed_by = NULL WHERE id = ? AND claimed_by = ?', id, process.pid);
  }

  isWatched(): boolean {
    return this.#database
      .all<{ pid: number; seen_at: number }>('SELECT pid, seen_at FROM reminder_watchers')
      .some(({ pid, seen_at }) => stillHolds(pid, seen_at));
  }

  noteWatching(): void {
    const now = Date.now();
    if (Math.abs(now - this.#notedAt) < HOLD_LIFETIME_MS / 2) return;
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM reminder_watchers WHERE seen_at < ?', now - HOLD_LIFETIME_MS);
      this.#database.run('INSERT OR REPLACE INTO reminder_watchers VALUES (?, ?)', process.pid, now);
    });
    this.#notedAt = now;
  }

  stopWatching(): void {
    this.#database.run('DELETE FROM reminder_watchers WHERE pid = ?', process.pid);
  }
}
