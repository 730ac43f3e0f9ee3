/** Positions are few and are read straight from the entries, so all that they need is a way to be found. */
export const claims = `
CREATE INDEX entries_positions ON entries (seq) WHERE kind = 'position';
`;
