/** Work state of the venues. All of it can be fetched again. */
export const markets = `
CREATE TABLE tracked (
  event        TEXT NOT NULL PRIMARY KEY,
  tracked_at   INTEGER NOT NULL,
  expected_end INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE sync_health (
  subject    TEXT NOT NULL PRIMARY KEY, -- a venue, or an event's key
  success_at INTEGER,
  error_at   INTEGER,
  failure    TEXT,
  message    TEXT,
  failing    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE price_histories (
  event      TEXT NOT NULL,
  market     TEXT NOT NULL,
  fetched_at INTEGER NOT NULL,
  points     TEXT NOT NULL, -- JSON: [time, price] pairs, oldest first
  PRIMARY KEY (event, market)
) STRICT;
`;
