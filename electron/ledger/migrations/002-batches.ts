/** A run may send its calls through a provider's batch API. A job whose call is in a batch is `batched`, and has no worker. */
export const batches = `
ALTER TABLE runs ADD is_batch INTEGER NOT NULL DEFAULT 0;
CREATE TABLE batches (
  id           INTEGER PRIMARY KEY,
  run          INTEGER NOT NULL,
  forecaster   INTEGER NOT NULL,
  tag          TEXT NOT NULL, -- by which it is found at the provider, if its id was never stored
  price        TEXT NOT NULL,
  via_chat     INTEGER NOT NULL,
  state        TEXT NOT NULL DEFAULT 'open', -- then packing, sent and ended
  remote       TEXT, -- its id at the provider
  size         INTEGER NOT NULL DEFAULT 0,
  bytes        INTEGER NOT NULL DEFAULT 0,
  worker       TEXT, -- who is building it, or asking about it
  sent_at      INTEGER NOT NULL DEFAULT 0,
  due_at       INTEGER NOT NULL DEFAULT 0,
  is_cancelled INTEGER NOT NULL DEFAULT 0,
  error        TEXT, -- why it could not be asked about
  is_stuck     INTEGER NOT NULL DEFAULT 0 -- no wait mends that error
) STRICT;

-- The calls of a batch that are not yet settled.
CREATE TABLE batch_calls (
  job     INTEGER PRIMARY KEY,
  batch   INTEGER NOT NULL,
  call    INTEGER NOT NULL,
  about   TEXT NOT NULL, -- JSON: what its attempt will say that it was for
  request TEXT
) STRICT;
CREATE INDEX batch_calls_batch ON batch_calls (batch);
`;
