import { standing } from '../../../shared/model/common.ts';
import { isAgentsQuestion } from '../../../shared/model/event-key.ts';
import type { RowKey } from '../../../shared/model/statement.ts';
import { LEAKS } from '../../../shared/scoring/wording.ts';
import { privateEvents } from '../../ledger/queries/privacy.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { memoized } from '../../ledger/sql.ts';
import { flagBits, TRAITS } from './columns.ts';
import { isShaped } from './load.ts';
import { readTable, type ScoredEvent, type Source } from './table.ts';

const LEAK_BITS = flagBits(LEAKS);
const STANDINGS = standing.options.length;

/** What tells a row from its signer's others, in any ledger that holds it. */
export function rowKeyOf(variant: VariantRow, shape: string, provenance: RowKey['provenance'], leaks: boolean): RowKey {
  const { forecasterId, arm } = variant;
  // A challenge's row takes a forecaster's answers however it was asked.
  const { promptId, mode } = shape === 'markets' || arm ? variant : { promptId: null, mode: null };
  return { shape, forecasterId, promptId, mode, arm, provenance, mayHaveKnown: leaks };
}

/** The same for rows between which a forecast may move, as another ledger knows more of its event. */
export function groupName({ shape, forecasterId, promptId, mode, arm }: RowKey): string {
  return JSON.stringify([shape, forecasterId, promptId, mode, arm?.study, arm?.name]);
}

export function rowName(key: RowKey): string {
  return `${groupName(key)} ${key.provenance} ${key.mayHaveKnown}`;
}

export interface Counted<Counts> {
  variant: VariantRow;
  key: RowKey;
  counts: Counts;
}

/** One forecast, by the seq of its entry. A cancelled challenge is not resolved. */
export type Count<Counts> = (row: Counted<Counts>, seq: number, isResolved: boolean, event: ScoredEvent) => void;

/** Passes over every forecast of these variants, whatever the settings, but for those on private questions and agents' own. */
export function countRows<Counts>(
  db: Source,
  variants: VariantRow[],
  empty: () => Counts,
  count: Count<Counts>,
): Counted<Counts>[] {
  if (variants.length === 0) return [];
  const [bySeq, privates] = [new Map(variants.map((one) => [one.seq, one])), privateEvents(db)];
  const rows = new Map<string, Counted<Counts>>();
  const rowsByShape = new Map<string, Map<number, Counted<Counts>>>();
  for (const event of readTable(db)) {
    const { row, columns } = event;
    if (privates.has(row.seq) || isAgentsQuestion(row)) continue;
    const known = memoized(rowsByShape, row.shape, () => new Map<number, Counted<Counts>>());
    for (let at = 0; at < columns.seq.length; at++) {
      const variant = bySeq.get(columns.variant[at] ?? 0);
      if (!variant || (columns.traits[at] ?? 0) & TRAITS.failed) continue;
      const [place, leaks] = [columns.standing[at] ?? 0, ((columns.flags[at] ?? 0) & LEAK_BITS) !== 0];
      const own = memoized(known, (variant.seq * STANDINGS + place) * 2 + Number(leaks), () => {
        const key = rowKeyOf(variant, row.shape, standing.options[place] ?? 'late', leaks);
        return memoized(rows, variant.signer + rowName(key), () => ({ variant, key, counts: empty() }));
      });
      const isResolved = row.settledAt !== null && !(isShaped(row) && Number.isNaN(columns.loss[at]));
      count(own, columns.seq[at] ?? 0, isResolved, event);
    }
  }
  return [...rows.values()];
}
