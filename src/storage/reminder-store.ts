import type { NewReminder, Reminder, ReminderStore } from '../core/reminders.ts';
import type { Database } from './database.ts';
import { isRunning } from './processes.ts';

/** A claim this old is void: its process is frozen, or died and its number went to another. */
const CLAIM_LIFETIME_MS = 120_000;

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

export class StoredReminders implements ReminderStore {
  readonly #database: Database;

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

  claimDue(now: number): Reminder[] {
    const unclaimed = () =>
      this.#database
        .all<Row>("SELECT * FROM reminders WHERE status = 'pending' AND due_at <= ? ORDER BY due_at, id", now)
        .filter((row) => !isRunning(row.claimed_by) || now - (row.claimed_at ?? 0) > CLAIM_LIFETIME_MS);
    // Nearly every poll finds nothing, and need not take the write lock to learn that.
    if (unclaimed().length === 0) return [];
    return this.#database.transaction(() =>
      unclaimed().map((row) => {
        this.#database.run(
          'UPDATE reminders SET claimed_by = ?, claimed_at = ? WHERE id = ?',
          process.pid,
          now,
          row.id,
        );
        return reminderOf(row);
      }),
    );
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
}
