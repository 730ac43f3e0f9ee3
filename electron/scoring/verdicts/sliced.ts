import { readHead } from '../../ledger/entries.ts';
import { type HeldImport, restatedBy } from '../../ledger/queries/imports.ts';
import { originOf } from '../../ledger/queries/origins.ts';
import { positionReader } from '../../ledger/queries/statements.ts';
import { memoized, type Reader } from '../../ledger/sql.ts';
import type { Row } from '../table/rows.ts';

/** Whether a row rests on forecasts or outcomes that an import's filter chose, and that no whole file has stated since. */
export function slicedIn(db: Reader, imports: HeldImport[]): (row: Row) => boolean {
  const sliced = imports.filter(({ body }) => body.options?.sliced);
  if (sliced.length === 0) return () => false;
  const [{ author }, positionOf] = [readHead(db), positionReader(db)];
  const signerOf = (seq: number): string => originOf(db, seq)?.signer ?? author;
  const whole = imports.filter(({ body, withdrawal }) => !body.options?.sliced && withdrawal === null);
  const restated = new Map<string, Set<number>>();

  function isChosen(entry: number): boolean {
    const from = sliced.find(({ seq, next }) => seq < entry && entry < next);
    if (!from) return false;
    const signer = signerOf(from.seq);
    const own = memoized(restated, signer, () => restatedBy(whole.filter(({ seq }) => signerOf(seq) === signer)));
    return !own.has(positionOf(entry)) && signerOf(entry) === signer;
  }

  return ({ forecasts, identity }) =>
    forecasts.some(
      ({ event: { row }, columns, at }) =>
        (identity.provenance === 'imported' && isChosen(columns.seq[at] ?? 0)) ||
        (row.umpire === 'file' && isChosen(row.resolution ?? 0)),
    );
}
