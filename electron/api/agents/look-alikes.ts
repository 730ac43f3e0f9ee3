import type { Reader } from '../../ledger/sql.ts';

/** The baseline, the owner as they are named at first, and what a reader would take for the arena's own word. */
const RESERVED = ['Market', 'Markets', 'The market', 'Me', 'Owner', 'Admin', 'Reckoner', 'Consensus', 'Baseline'];

/** A registered name is ASCII, so only what passes for ASCII matters. */
const ALIKE: [RegExp, string][] = [
  [/[^\p{L}\p{N}]/gu, ''],
  [/[0ø]/g, 'o'],
  [/[1iıł]/g, 'l'],
  [/rn/g, 'm'],
  [/vv/g, 'w'],
];

/** What is left of a name without its case, accents, spacing and punctuation, and with look-alikes made one. */
function skeletonOf(name: string): string {
  return ALIKE.reduce((text, [pattern, plain]) => text.replace(pattern, plain), name.normalize('NFKD').toLowerCase());
}

/** Whether a reader could take this for the name of anyone here. */
export function isNameTaken(db: Reader, name: string): boolean {
  const names = db.column<string>(
    'SELECT name FROM forecasters UNION SELECT name FROM agents UNION SELECT name FROM teammates',
  );
  const skeleton = skeletonOf(name);
  return [...RESERVED, ...names].some((other) => skeletonOf(other) === skeleton);
}
