import type { SyncResult } from '../../../shared/contract/markets.ts';
import { MINUTE, toInstant } from '../../../shared/model/time.ts';
import { fromNow } from '../../../shared/presentation/age-words.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type EventRow, findEvent, getEvent } from '../../ledger/queries/events.ts';
import { latestRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { causeFor } from '../../ledger/teammates.ts';
import { unpackVector } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { syncEvents } from './sync.ts';
import { isTracked } from './tracked.ts';

export const FRESH_FOR = 5 * MINUTE;

/** A recent round is not enough: it must have prices, under the event's current version. */
function pricedSince(db: Reader, event: EventRow, time: number): boolean {
  const round = latestRound(db, event);
  if (round?.version !== event.version || round.takenAt === null) return false;
  return round.takenAt > time && unpackVector(round.yesAsks).some(Number.isFinite);
}

function warningOf(ledger: Ledger, { event, error, status, title, warnings }: SyncResult): string {
  if (!error) return status === 'open' ? warnings.join(' ') : `"${title}" has closed at its venue.`;
  const takenAt = toInstant(latestRound(ledger.db, getEvent(ledger.db, event))?.takenAt ?? null);
  const age = takenAt === null ? '' : ` Its latest round is from ${fromNow(takenAt, ledger.now())}.`;
  return `The prices of "${title}" are not up to date: ${causeFor(ledger.db, error.message)}${age}`;
}

/**
 * Call it before forecasts, so that forecasters are measured against today's prices. It syncs those of the events that
 * are open and tracked, and takes a round of each unless its latest is fresh. It returns warnings.
 */
export async function freshenRounds(
  deps: Dependencies,
  keys: string[],
  signal?: AbortSignal,
  freshFor = FRESH_FOR,
): Promise<string[]> {
  const { ledger } = deps;
  const now = ledger.now();
  const events = keys.filter((key) => {
    const event = findEvent(ledger.db, key);
    return event && isTracked(ledger.db, key) && isOpenAt(event, now) && !pricedSince(ledger.db, event, now - freshFor);
  });
  const results = await syncEvents(deps, { events, withHistory: false, signal });
  return results.flatMap((result) => warningOf(ledger, result) || []);
}

export async function freshenRound(
  deps: Dependencies,
  key: string,
  signal?: AbortSignal,
): Promise<{ warning: string | null }> {
  const [warning = null] = await freshenRounds(deps, [key], signal);
  return { warning };
}
