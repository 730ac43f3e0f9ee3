import type { Stamp } from '../../shared/model/common.ts';
import type { Transaction } from '../ledger/ledger.ts';

/** Something that happens in the simulated past. It is stamped and recorded at its time, after all that came earlier. */
export interface Act {
  at: number;
  play(tx: Transaction, written: Stamp): void;
}
