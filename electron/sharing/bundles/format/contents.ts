import type { ForecasterCount } from '../../../../shared/contract/bundles.ts';
import type { Reader } from '../../../ledger/sql.ts';

const ANSWERS = `
  SELECT f.seq, name, v.signer FROM forecasts f JOIN variants v ON v.seq = f.variant
    JOIN forecasters ON forecasters.seq = v.forecaster WHERE sample IS NULL
  ORDER BY 2, 3`;

/** Every forecaster of the ledger, including those of which the bundle holds nothing. */
export function countForecasts(db: Reader, isInBundle: (seq: number) => boolean): ForecasterCount[] {
  const counts = new Map<string, ForecasterCount>();
  for (const { seq, name, signer } of db.iterate<{ seq: number; name: string; signer: string }>(ANSWERS)) {
    const count = counts.get(signer + name) ?? { name, signer, inLedger: 0, inBundle: 0 };
    counts.set(signer + name, count);
    count.inLedger += 1;
    count.inBundle += Number(isInBundle(seq));
  }
  return [...counts.values()];
}
