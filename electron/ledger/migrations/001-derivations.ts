/** Derivations are few and are read straight from the entries, at every scoring. */
export const derivations = `
CREATE INDEX entries_derivations ON entries (seq) WHERE kind = 'derivation';
`;
