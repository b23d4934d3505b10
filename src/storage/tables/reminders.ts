export const REMINDER_TABLES = `
  CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    origin TEXT NOT NULL,
    timezone TEXT NOT NULL,
    repeat TEXT,
    status TEXT NOT NULL DEFAULT 'pending',
    claimed_by INTEGER,
    claimed_at INTEGER
  );
  CREATE INDEX reminders_by_due ON reminders (status, due_at);

  CREATE TABLE reminder_watchers (pid INTEGER PRIMARY KEY, seen_at INTEGER NOT NULL);
`;
