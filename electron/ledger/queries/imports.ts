import type { Entry } from '../../../shared/model/entry.ts';
import { CORPUS_FORMAT } from '../../../shared/model/import.ts';
import { readEntry } from '../entries.ts';
import type { Reader } from '../sql.ts';

/** The entries that it added lie between its seq and the next import's. */
export interface HeldImport extends Entry<'import'> {
  next: number;
  /** The seq of the first decision that withdrew it. */
  withdrawal: number | null;
}

const IMPORTS = `SELECT seq FROM entries WHERE kind = 'import' AND body ->> 'format' NOT GLOB '${CORPUS_FORMAT}*' ORDER BY seq`;

export function importSeqs(db: Reader): number[] {
  return db.column(IMPORTS);
}

/** Whoever made them, in order. */
export function readImports(db: Reader): HeldImport[] {
  return importSeqs(db).map((seq, at, all) => ({
    ...readEntry(db, seq, 'import'),
    next: all[at + 1] ?? Number.MAX_SAFE_INTEGER,
    withdrawal: db.column<number | null>('SELECT min(seq) FROM withdrawals WHERE import = ?', seq)[0] ?? null,
  }));
}

/** The earlier entries that these files state too, by their positions in their signer's ledger. */
export function restatedBy(imports: Pick<HeldImport, 'body'>[]): Set<number> {
  const positions = new Set<number>();
  for (const [from, to] of imports.flatMap(({ body }) => body.restates ?? []))
    for (let position = from; position <= to; position++) positions.add(position);
  return positions;
}
