export const invitations = `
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

-- Where others reach it, if that is not 127.0.0.1 and its port.
ALTER TABLE agent_listeners ADD COLUMN url TEXT;
`;
