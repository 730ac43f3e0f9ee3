/** Work state of the scheduler. Columns named `event` hold an event's key. */
export const arenas = `
-- An id is never used again, as it names the arena's budget.
CREATE TABLE arenas (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  name            TEXT NOT NULL UNIQUE,
  settings        TEXT NOT NULL, -- JSON
  paused          INTEGER NOT NULL,
  created_at      INTEGER NOT NULL,
  intake_at       INTEGER NOT NULL DEFAULT 0, -- when the venues are next searched for events
  intake_setbacks INTEGER NOT NULL DEFAULT 0,
  spent_until     INTEGER NOT NULL DEFAULT 0 -- no round is taken before this, as the budget is spent
) STRICT;

CREATE TABLE arena_events (
  arena    INTEGER NOT NULL,
  event    TEXT NOT NULL,
  added_at INTEGER NOT NULL,
  retry_at INTEGER NOT NULL DEFAULT 0,
  setbacks INTEGER NOT NULL DEFAULT 0,
  fault    TEXT,
  PRIMARY KEY (arena, event)
) STRICT, WITHOUT ROWID;

CREATE TABLE arena_rounds (
  arena    INTEGER NOT NULL,
  event    TEXT NOT NULL,
  round    INTEGER NOT NULL,
  taken_at INTEGER NOT NULL,
  stale_at INTEGER NOT NULL,
  step     TEXT NOT NULL, -- taken, queued, then done, or lapsed if nobody was asked in time
  retry_at INTEGER NOT NULL DEFAULT 0,
  setbacks INTEGER NOT NULL DEFAULT 0,
  run      INTEGER,
  PRIMARY KEY (arena, event, round)
) STRICT, WITHOUT ROWID;
CREATE INDEX arena_rounds_step ON arena_rounds (arena, step);

CREATE TABLE arena_activity (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  arena   INTEGER NOT NULL,
  at      INTEGER NOT NULL,
  kind    TEXT NOT NULL,
  event   TEXT,
  message TEXT NOT NULL
) STRICT;
CREATE INDEX arena_activity_arena ON arena_activity (arena, id);

-- The result of each tracked event that the user was last told of.
CREATE TABLE announced (
  event TEXT NOT NULL PRIMARY KEY,
  told  BLOB -- its outcomes, or null until it settles
) STRICT, WITHOUT ROWID;
`;
