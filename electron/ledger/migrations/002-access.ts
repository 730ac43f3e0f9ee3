/** Who may use the workbench beside its owner. Their tokens are kept as agents' are. */
export const access = `
CREATE TABLE teammates (
  name       TEXT NOT NULL PRIMARY KEY,
  role       TEXT NOT NULL,
  token_hash TEXT UNIQUE,
  issued_at  INTEGER NOT NULL,
  revoked_at INTEGER
) STRICT;

-- As the table seen is for the owner.
CREATE TABLE teammates_seen (
  teammate TEXT NOT NULL,
  event    TEXT NOT NULL,
  PRIMARY KEY (teammate, event)
) STRICT, WITHOUT ROWID;

CREATE TABLE teammates_questions (
  event    TEXT NOT NULL PRIMARY KEY,
  teammate TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE invitations (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  code_hash  TEXT NOT NULL UNIQUE,
  salt       TEXT NOT NULL, -- goes into the tokens that it gives, so that no holder can work out another's
  note       TEXT,
  uses       INTEGER NOT NULL,
  used       INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  revoked_at INTEGER
) STRICT;

-- Null for an agent that the owner added.
ALTER TABLE agents ADD COLUMN invitation INTEGER;

-- Where others reach it, if that is not 127.0.0.1 and its port.
ALTER TABLE agent_listeners ADD COLUMN url TEXT;

ALTER TABLE idempotency_keys RENAME submission TO forecast;
`;
