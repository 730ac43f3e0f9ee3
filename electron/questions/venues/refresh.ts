import { MINUTE } from '../../../shared/model/time.ts';
import { findEvent } from '../../ledger/queries/events.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { syncEvent } from './sync.ts';
import { isTracked } from './tracked.ts';

const FRESH_FOR = 5 * MINUTE;

/**
 * Call it before a forecast, so that the forecaster is measured against today's price. It syncs an open, tracked
 * event and takes a round, unless the latest is fresh. It does nothing for any other event.
 */
export async function freshenRound(
  deps: Dependencies,
  eventKey: string,
  signal?: AbortSignal,
): Promise<{ warning: string | null }> {
  const { db } = deps.ledger;
  const now = deps.ledger.now();
  const event = findEvent(db, eventKey);
  if (!event || !isTracked(db, eventKey) || !isOpenAt(event, now)) return { warning: null };
  const takenAt = roundsOf(db, event.seq).at(-1)?.takenAt ?? null;
  if (takenAt !== null && now - takenAt < FRESH_FOR) return { warning: null };
  const { error, status, title, warnings } = await syncEvent(deps, eventKey, { withHistory: false, signal });
  if (error) return { warning: `The prices of "${title}" are not up to date: ${error.message}` };
  return { warning: status === 'open' ? warnings.join(' ') || null : `"${title}" has closed at its venue.` };
}
