import { earliest } from '../../../shared/model/time.ts';
import { EVENT_COLUMNS, type EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { ArenaRow } from './store.ts';
import { plannedRoundAt } from './timing.ts';

/** An event in an arena. */
export interface Entrant extends EventRow {
  addedAt: number;
  retryAt: number;
  setbacks: number;
  fault: string | null;
  isTracked: number;
  expectedEnd: number | null;
}

export function readEntrants(db: Reader, arena: ArenaRow): Entrant[] {
  const sql = `SELECT ${EVENT_COLUMNS}, added_at AS addedAt, retry_at AS retryAt, setbacks, fault,
      tracked.event IS NOT NULL AS isTracked, expected_end AS expectedEnd
    FROM arena_events JOIN events ON key = arena_events.event LEFT JOIN tracked ON tracked.event = key
    WHERE arena = ? ORDER BY added_at, events.seq`;
  return db.all<Entrant>(sql, arena.id);
}

/** A game may close on paper weeks after it is played, so rounds aim at whichever comes first. */
export function endOf({ scheduledClose, expectedEnd }: Entrant): number | null {
  return earliest(scheduledClose, expectedEnd);
}

/** When its next round is or was due, or null if none is left. */
export function dueAt(db: Reader, arena: ArenaRow, event: Entrant, now: number): number | null {
  const endsAt = endOf(event);
  if (!event.isTracked || endsAt === null || now >= endsAt || !isOpenAt(event, now)) return null;
  const [last, before] = db.all<{ takenAt: number; staleAt: number; step: string }>(
    `SELECT taken_at AS takenAt, stale_at AS staleAt, step FROM arena_rounds
     WHERE arena = ? AND event = ? ORDER BY round DESC LIMIT 2`,
    arena.id,
    event.key,
  );
  const lastRoundAt = last?.takenAt ?? null;
  const planned = plannedRoundAt(arena.settings.rounds, { addedAt: event.addedAt, lastRoundAt, endsAt });
  // A round that nobody was asked about is made up for, but only once: the cause may last.
  return last?.step === 'lapsed' && before?.step !== 'lapsed' ? earliest(planned, last.staleAt) : planned;
}
