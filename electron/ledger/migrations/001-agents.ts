/** Who may call the agent API, and where. A token is kept only as its SHA-256, and revoking it leaves none. */
export const agents = `
CREATE TABLE agents (
  name       TEXT NOT NULL PRIMARY KEY COLLATE NOCASE,
  forecaster TEXT NOT NULL, -- the id of its entry
  token_hash TEXT UNIQUE,
  issued_at  INTEGER NOT NULL,
  revoked_at INTEGER
) STRICT;

-- Each process that listens for agents, or has failed to.
CREATE TABLE agent_listeners (
  pid     INTEGER NOT NULL,
  port    INTEGER NOT NULL,
  problem TEXT,
  PRIMARY KEY (pid, port)
) STRICT;
`;
