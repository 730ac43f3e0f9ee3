/** Who may use the workbench beside its owner. Their tokens are kept as agents' are. */
export const team = `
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
`;
