/** Checkpoints are few, and are read from the entries. */
export const checkpoints = `
CREATE INDEX entries_checkpoints ON entries (seq) WHERE kind = 'checkpoint';
`;
