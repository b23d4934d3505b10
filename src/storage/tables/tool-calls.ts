/** Both tables hold what a user asked, so their rows go when the conversation that made them is deleted. */
export const TOOL_CALL_TABLES = `
  CREATE TABLE tool_calls (
    id INTEGER PRIMARY KEY,
    conversation TEXT REFERENCES conversations (id) ON DELETE CASCADE,
    at TEXT NOT NULL,
    name TEXT NOT NULL,
    input TEXT NOT NULL,
    ms REAL NOT NULL,
    outcome TEXT NOT NULL
  );
  CREATE INDEX tool_calls_by_conversation ON tool_calls (conversation);

  CREATE TABLE cached_results (
    key TEXT PRIMARY KEY,
    conversation TEXT REFERENCES conversations (id) ON DELETE CASCADE,
    -- By the system's clock and by the user's, which VUELTA_NOW moves. Either can make a result too old.
    stored_at INTEGER NOT NULL,
    asked_at INTEGER NOT NULL,
    content TEXT NOT NULL,
    notices TEXT NOT NULL
  );
  CREATE INDEX cached_results_by_age ON cached_results (stored_at);
`;
