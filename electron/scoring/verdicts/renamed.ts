import type { HeldImport } from '../../ledger/queries/imports.ts';
import type { Reader } from '../../ledger/sql.ts';

/** Whoever has seen each file's score could bring the best back under a new name, which has no withdrawals of its own. */
export interface Renamings {
  /** How many of a variant's files were first imported without it, and withdrawn. */
  countOf: (variant: number) => number;
  /** The withdrawn imports whose files never came back. */
  leftBehind: number[];
}

const TAKEN = `SELECT DISTINCT import, variant FROM withdrawn JOIN withdrawals ON withdrawals.seq = withdrawal
  WHERE variant IS NOT NULL`;

export function renamingsIn(db: Reader, imports: HeldImport[]): Renamings {
  const byFile = (some: HeldImport[]): Map<string, HeldImport[]> => Map.groupBy(some, ({ body }) => body.sha256);
  const standing = byFile(imports.filter(({ withdrawal }) => withdrawal === null));
  const gone = byFile(imports.filter(({ withdrawal }) => withdrawal !== null));
  const taken = new Set(
    db.all<{ import: number; variant: number }>(TAKEN).map((one) => `${one.import} ${one.variant}`),
  );
  const renamed = [...gone].flatMap(([file, before]) =>
    (standing.get(file) ?? [])
      .flatMap(({ seq, next }) =>
        db.column('SELECT DISTINCT variant FROM forecasts WHERE seq BETWEEN ? AND ?', seq, next),
      )
      .filter((variant) => !before.some(({ seq }) => taken.has(`${seq} ${variant}`))),
  );
  return {
    countOf: (variant) => renamed.filter((one) => one === variant).length,
    leftBehind: [...gone].flatMap(([file, own]) => (standing.has(file) ? [] : own.map(({ seq }) => seq))),
  };
}
