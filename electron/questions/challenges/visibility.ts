import type { Entrant } from '../../../shared/contract/challenges.ts';
import { required } from '../../../shared/model/errors.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { type Challenge, counting, type SubmissionRow, settlementOf } from './store.ts';

const FEWEST_FOR_CONSENSUS = 3;

/** Who is reading: the workspace's owner, one forecaster (by the id of its entry), or anyone else. */
export type Viewer = { role: 'owner' } | { role: 'entrant'; forecaster: string } | { role: 'public' };
export const OWNER: Viewer = { role: 'owner' };

/** Cancelled before its deadline. Its question may be open again as another challenge, with any deadline. */
export function isWithdrawn(db: Reader, challenge: Challenge): boolean {
  const settlement = settlementOf(db, challenge)?.body;
  return settlement?.cancelled === true && required(settlement.written, 'stamp').at < challenge.terms.deadline;
}

/**
 * Whose submissions a viewer may read. The owner reads people's, which were typed here, and the rest after the deadline
 * or on unsealing them. Anyone else reads only their own until settlement, and for good if it was withdrawn.
 */
export function mayRead(db: Reader, challenge: Challenge, viewer: Viewer, now: number): (entrant: Entrant) => boolean {
  const { settlesAt } = challenge.terms;
  if (viewer.role === 'owner') {
    const isOpen = !isHiddenAt(db, getEvent(db, challenge.seq), now);
    return ({ type }) => isOpen || type === 'person';
  }
  const isOver = settlementOf(db, challenge) !== null && now >= toMillis(settlesAt) && !isWithdrawn(db, challenge);
  return ({ id }) => isOver || (viewer.role === 'entrant' && viewer.forecaster === id);
}

/**
 * The submissions that a consensus may be made of, or none. One that was still waiting to be written at the deadline
 * is left out: the change that it made to the mean would give it away.
 */
export function consensusRows(challenge: Challenge, rows: SubmissionRow[], now: number): SubmissionRow[] {
  const deadline = toMillis(challenge.terms.deadline);
  const fixed = counting(rows.filter(({ recordedAt }) => recordedAt < deadline));
  return now >= deadline && fixed.length >= FEWEST_FOR_CONSENSUS ? fixed : [];
}
