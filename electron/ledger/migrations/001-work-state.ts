/** Plain state that is no part of the record and may be changed or lost. */
export const workState = `
CREATE TABLE settings (
  name  TEXT NOT NULL PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

-- Events whose prices or forecasts the app has shown, so that a later forecast on one is not called blind.
CREATE TABLE seen (
  event TEXT NOT NULL PRIMARY KEY
) STRICT, WITHOUT ROWID;
`;
