import { MINUTE, toInstant } from '../../../shared/model/time.ts';
import type { Dependencies } from '../dependencies.ts';

/** Time synchronisation steps a healthy clock back by less than this. */
const TOLERANCE = MINUTE;

const spell = (time: number): string => `${toInstant(time).slice(0, 16).replace('T', ' ')} UTC`;

/** A ledger's time never goes back, so it stands still while the clock is behind its last entry. The user must know. */
export function clockWarning({ ledger, clock }: Dependencies): string | null {
  const recorded = ledger.now();
  const now = clock.now();
  if (ledger.isReadOnly || recorded - now <= TOLERANCE) return null;
  return [
    `This computer's clock (${spell(now)}) is behind the ledger's last entry (${spell(recorded)}).`,
    'Until it catches up, new entries get that later time, and events that close before it count as closed.',
    'Correct the clock. If it is right, restore a backup from before that entry, or start a new workspace.',
  ].join(' ');
}
