export const CATALOG_TABLES = `
  -- Each import writes a new edition in short transactions, and one last transaction makes it the ready one.
  CREATE TABLE catalogs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('draft', 'ready', 'retired')),
    writer_pid INTEGER,
    about TEXT NOT NULL,
    services INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    embedder TEXT,
    dimensions INTEGER,
    -- Random, so that editions in two databases are never taken for each other.
    stamp TEXT NOT NULL DEFAULT (hex(randomblob(8)))
  );
  CREATE UNIQUE INDEX ready_catalogs ON catalogs (name) WHERE state = 'ready';

  -- Services, chunks, index terms and vectors. They are written once and only ever read by key.
  CREATE TABLE catalog_parts (
    catalog INTEGER NOT NULL REFERENCES catalogs (id),
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value BLOB NOT NULL,
    UNIQUE (catalog, kind, key)
  );

  CREATE TABLE catalog_choice (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    -- With no ready catalogue of this name, the bundled sample is in use.
    name TEXT,
    profile TEXT NOT NULL,
    changes INTEGER NOT NULL
  );
  INSERT INTO catalog_choice VALUES (1, NULL, 'chunks', 0);
`;
