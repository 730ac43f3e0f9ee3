/** Work state, which no bundle holds: what venues have quoted or told an import, and tags. Only rounds are scored. */
export const markets2 = `
CREATE TABLE quotes (
  event    TEXT NOT NULL,
  taken_at INTEGER NOT NULL,
  yes_asks BLOB NOT NULL, -- by slot, as in rounds
  no_asks  BLOB NOT NULL,
  PRIMARY KEY (event, taken_at)
) STRICT;

CREATE TABLE order_books (
  event    TEXT NOT NULL,
  market   TEXT NOT NULL,
  taken_at INTEGER NOT NULL,
  book     TEXT NOT NULL, -- JSON
  failing  INTEGER NOT NULL, -- a later one could not be fetched
  PRIMARY KEY (event, market)
) STRICT;

CREATE TABLE tags (
  event  TEXT NOT NULL,
  tag    TEXT NOT NULL,
  is_own INTEGER NOT NULL, -- the user set it, and not the venue
  PRIMARY KEY (event, tag, is_own)
) STRICT, WITHOUT ROWID;

CREATE TABLE located (
  name         TEXT NOT NULL PRIMARY KEY, -- a link or a key
  event        TEXT NOT NULL,
  market       TEXT,
  expected_end INTEGER -- where the name is the event's key
) STRICT, WITHOUT ROWID;

CREATE TABLE past_prices (
  event  TEXT NOT NULL,
  market TEXT NOT NULL,
  at     INTEGER NOT NULL,
  until  INTEGER NOT NULL,
  prices TEXT NOT NULL, -- JSON
  PRIMARY KEY (event, market, at, until)
) STRICT, WITHOUT ROWID;
`;
