/** What format 2 projects beyond format 1. A replay of the entries fills it in. */
export const projections2 = `
-- A challenge is an event like any other.
DROP TABLE challenges;
DROP TABLE submissions;
DROP TABLE settlements;

ALTER TABLE events ADD shape TEXT NOT NULL DEFAULT 'markets';
ALTER TABLE events ADD frozen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD sealed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD is_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD was_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD settles_at INTEGER;
ALTER TABLE events ADD template TEXT;
ALTER TABLE events ADD period TEXT;
ALTER TABLE events ADD asked_by TEXT;
CREATE INDEX events_asked ON events (asked_by) WHERE asked_by IS NOT NULL;
CREATE INDEX events_due ON events (resolution, settles_at) WHERE settles_at IS NOT NULL;
CREATE INDEX events_template ON events (template, period) WHERE template IS NOT NULL;

-- What a verdict needs to know of an event beyond its outcome.
ALTER TABLE events ADD first_close INTEGER; -- the scheduled close, as first recorded
ALTER TABLE events ADD expected_end INTEGER; -- the venue's, as first recorded
ALTER TABLE events ADD umpire TEXT NOT NULL DEFAULT 'file';
ALTER TABLE events ADD official BLOB; -- the umpire's outcomes, or null where those are the ones that stand
ALTER TABLE events ADD official_resolution INTEGER; -- the same, for a question with a shape
ALTER TABLE events ADD checked_at INTEGER;

ALTER TABLE rounds ADD certainties BLOB NOT NULL DEFAULT x''; -- lone probabilities of 0 or 1, at which nothing can be bought

ALTER TABLE rounds ADD replayed TEXT; -- how its event was chosen, or null for a round that was not rebuilt
CREATE INDEX rounds_replayed ON rounds (event, replayed) WHERE replayed IS NOT NULL;

ALTER TABLE rounds ADD later BLOB; -- prices by the last moment that a file's time could mean, with -1 for a market that had closed

CREATE TABLE checks (
  seq   INTEGER PRIMARY KEY,
  event INTEGER NOT NULL
) STRICT;
CREATE INDEX checks_event ON checks (event);

-- The model that an outside agent uses, whose cutoff counts too.
ALTER TABLE forecasters ADD uses INTEGER;

CREATE TABLE cutoffs (
  seq        INTEGER PRIMARY KEY,
  forecaster INTEGER NOT NULL,
  cutoff     TEXT -- a date, or null for unknown
) STRICT;

CREATE TABLE withdrawals (
  seq    INTEGER PRIMARY KEY,
  import INTEGER NOT NULL
) STRICT;
CREATE INDEX withdrawals_import ON withdrawals (import);

CREATE TABLE withdrawn (
  seq        INTEGER PRIMARY KEY,
  withdrawal INTEGER NOT NULL,
  kind       TEXT NOT NULL,
  event      INTEGER NOT NULL,
  round      INTEGER,
  variant    INTEGER,
  vector     BLOB -- a forecast's probabilities, or a round entry's prices
) STRICT;
CREATE INDEX withdrawn_event ON withdrawn (event, kind, withdrawal);
CREATE INDEX withdrawn_variant ON withdrawn (variant, event, withdrawal) WHERE variant IS NOT NULL;
CREATE INDEX withdrawn_prices ON withdrawn (event, round, withdrawal) WHERE kind = 'round' AND length(vector) > 0;

CREATE TABLE forecast_ends (
  event INTEGER NOT NULL,
  seq   INTEGER NOT NULL,
  until INTEGER NOT NULL,
  PRIMARY KEY (event, seq)
) STRICT, WITHOUT ROWID;

-- Every decision on whether two events ask one question. An event may be named that a bundle did not bring.
CREATE TABLE links (
  seq       INTEGER PRIMARY KEY,
  event     TEXT NOT NULL,
  same_as   TEXT NOT NULL,
  markets   TEXT,             -- the pairs, as JSON. An empty list says that the two differ
  signer    TEXT NOT NULL,
  made_at   INTEGER NOT NULL,
  is_heeded INTEGER NOT NULL, -- 0 for a teammate's view of what is the owner's to decide
  stands    INTEGER NOT NULL  -- it links them now
) STRICT;
CREATE INDEX links_event ON links (event, same_as);
CREATE INDEX links_same_as ON links (same_as);

-- These kinds are read straight from the entries.
CREATE INDEX entries_experiments ON entries (seq) WHERE kind = 'experiment';
CREATE INDEX entries_statements ON entries (seq) WHERE kind = 'statement';
CREATE INDEX entries_pages ON entries (seq) WHERE kind = 'page';
CREATE INDEX entries_exits ON entries (seq) WHERE kind = 'exit';
CREATE INDEX entries_position_agents ON entries (body ->> 'agent') WHERE kind = 'position';
CREATE INDEX entries_exit_agents ON entries (body ->> 'agent') WHERE kind = 'exit';
`;
