import type { ForecasterCount } from '../../../../shared/contract/bundles.ts';
import type { Reader } from '../../../ledger/sql.ts';

/** How many of a JSON list of seqs pass. A query gives such a list at a tenth of the cost of a row for each. */
export function countIn(seqs: string, passes: (seq: number) => boolean): number {
  return (JSON.parse(seqs) as number[]).filter(passes).length;
}

const FORECASTS = `SELECT name, v.signer, count(*) AS inLedger, json_group_array(f.seq) AS seqs
  FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN forecasters ON forecasters.seq = v.forecaster
  WHERE sample IS NULL GROUP BY 1, 2 ORDER BY 1, 2`;

/** Every forecaster of the ledger, including those of which the bundle holds nothing. */
export function countForecasts(db: Reader, isInBundle: (seq: number) => boolean): ForecasterCount[] {
  return db
    .all<Omit<ForecasterCount, 'inBundle'> & { seqs: string }>(FORECASTS)
    .map(({ seqs, ...forecaster }) => ({ ...forecaster, inBundle: countIn(seqs, isInBundle) }));
}
