/** The queue of model calls. Columns named after a projection hold its `seq`. */
export const runs = `
CREATE TABLE runs (
  id          INTEGER PRIMARY KEY,
  request     TEXT NOT NULL, -- a hash of what was asked for, by which the same request finds its run again
  title       TEXT, -- null where its events name it
  study       TEXT, -- the runs of one study share a cap
  state       TEXT NOT NULL,
  note        TEXT,
  max_usd     REAL,
  budget      TEXT,
  stale_at    INTEGER, -- from then on, its jobs are dropped
  started_at  INTEGER NOT NULL,
  finished_at INTEGER
) STRICT;
CREATE INDEX runs_state ON runs (state);
CREATE INDEX runs_study ON runs (study);

CREATE TABLE jobs (
  id          INTEGER PRIMARY KEY,
  run         INTEGER NOT NULL,
  forecaster  INTEGER NOT NULL,
  event       INTEGER,
  kind        TEXT, -- null for a forecast. Any other kind has a subject and a title
  subject     TEXT,
  title       TEXT,
  prompt      INTEGER, -- from here to is_named, for a forecast only
  mode        TEXT,
  round       INTEGER,
  round_entry INTEGER,
  context     INTEGER,
  study       TEXT,
  arm         TEXT,
  form        TEXT, -- null where it asks for the probability of YES
  samples     INTEGER, -- null for the forecaster's own number
  is_live     INTEGER, -- its event was open when it was planned
  is_named    INTEGER, -- the request named its event
  state       TEXT NOT NULL DEFAULT 'queued',
  worker      TEXT, -- who holds its lease, while it is running
  server      TEXT, -- where its call went, while it is running
  due_at      INTEGER NOT NULL DEFAULT 0,
  setbacks    INTEGER NOT NULL DEFAULT 0, -- passing failures in a row
  error       TEXT,
  forecast    INTEGER
) STRICT;
CREATE INDEX jobs_state ON jobs (state, run, forecaster);
CREATE INDEX jobs_run ON jobs (run, state);
CREATE INDEX jobs_round ON jobs (round, state);

-- How far a forecast has got. It outlives its job, so that no later run asks again for a stored reply.
CREATE TABLE dialogues (
  key   TEXT NOT NULL PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

-- A row is written before its call is sent, at the call's worst-case cost.
CREATE TABLE calls (
  id      INTEGER PRIMARY KEY,
  run     INTEGER,
  job     INTEGER,
  budget  TEXT,
  sent_at INTEGER NOT NULL,
  state   TEXT NOT NULL, -- reserved, then billed or assumed
  usd     REAL, -- null if the price is unknown
  attempt INTEGER
) STRICT;
CREATE INDEX calls_run ON calls (run, state, usd);
CREATE INDEX calls_job ON calls (job);
CREATE INDEX calls_budget ON calls (budget, sent_at);

CREATE TABLE budgets (
  name      TEXT NOT NULL PRIMARY KEY,
  daily_usd REAL NOT NULL
) STRICT;

-- Servers that have asked for a pause.
CREATE TABLE holds (
  server TEXT NOT NULL PRIMARY KEY,
  until  INTEGER NOT NULL
) STRICT;
`;
