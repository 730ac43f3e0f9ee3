export const studies = `
CREATE TABLE studies (
  name       TEXT NOT NULL PRIMARY KEY,
  definition TEXT NOT NULL, -- JSON
  design     TEXT NOT NULL, -- JSON: the sample and the prompts, as frozen when it was saved
  max_usd    REAL, -- until it has a run, which then holds the cap
  saved_at   INTEGER NOT NULL
) STRICT;
`;
