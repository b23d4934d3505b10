export const CONVERSATION_TABLES = `
  CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    agent TEXT NOT NULL,
    model TEXT NOT NULL,
    turns INTEGER NOT NULL DEFAULT 0,
    updated_at TEXT NOT NULL,
    -- The order of last use. The clock cannot give it, since VUELTA_NOW moves the clock.
    recency INTEGER NOT NULL,
    holder_pid INTEGER
  );
  CREATE INDEX conversations_by_recency ON conversations (recency);

  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    type TEXT NOT NULL,
    json TEXT NOT NULL,
    -- Copied from the conversation that this one is a fork of, so its tokens are not counted again.
    inherited INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX events_by_conversation ON events (conversation);
`;
