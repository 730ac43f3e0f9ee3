/**
 * The record itself. `INSERT OR REPLACE` gets past update and delete triggers, so the insert triggers also refuse
 * anything but a new row at the end.
 */
export const ledger = `
CREATE TABLE entries (
  seq         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL UNIQUE,
  kind        TEXT NOT NULL,
  recorded_at INTEGER NOT NULL,
  peak        BLOB NOT NULL,
  body        TEXT NOT NULL
) STRICT;

CREATE TABLE blobs (
  hash TEXT NOT NULL PRIMARY KEY,
  salt BLOB NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE TABLE head (
  only   INTEGER PRIMARY KEY CHECK (only = 1),
  author TEXT NOT NULL,
  size   INTEGER NOT NULL
) STRICT;

CREATE TRIGGER entries_append BEFORE INSERT ON entries
WHEN NEW.seq IS NOT (SELECT size + 1 FROM head) OR EXISTS (SELECT 1 FROM entries WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_count AFTER INSERT ON entries BEGIN UPDATE head SET size = NEW.seq; END;
CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER blobs_append BEFORE INSERT ON blobs
WHEN EXISTS (SELECT 1 FROM blobs WHERE hash = NEW.hash OR rowid = NEW.rowid)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER blobs_no_update BEFORE UPDATE ON blobs BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER blobs_no_delete BEFORE DELETE ON blobs BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER head_once BEFORE INSERT ON head WHEN EXISTS (SELECT 1 FROM head)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER head_follows BEFORE UPDATE ON head
WHEN NEW.author IS NOT OLD.author OR NEW.size IS NOT (SELECT max(seq) FROM entries)
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER head_no_delete BEFORE DELETE ON head BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
`;
