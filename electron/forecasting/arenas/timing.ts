import { type ArenaSettings, CHALLENGE_LEAD_HOURS, type RoundPlan } from '../../../shared/contract/arenas.ts';
import { DAY, earliest, HOUR, MINUTE } from '../../../shared/model/time.ts';
import { EVENT_COLUMNS, type EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { backOff } from '../../platform/net/retry.ts';
import type { ArenaRow } from './store.ts';

/** A forecast is measured against its round's prices, so nobody is asked about a round older than this. */
export const ROUND_LIFE = HOUR;

/** When the next round falls due, or null if none is left. However many were missed, one round makes up for them. */
function plannedRoundAt(plan: RoundPlan, addedAt: number, lastRoundAt: number | null, endsAt: number): number | null {
  if (plan.kind === 'horizons') {
    const times = plan.hoursBefore.map((hours) => endsAt - hours * HOUR);
    const ahead = times.filter((time) => (lastRoundAt === null ? time >= addedAt : time > lastRoundAt));
    return ahead.length > 0 ? Math.round(Math.min(...ahead)) : null;
  }
  if (lastRoundAt === null) return addedAt;
  const gap = Math.floor((endsAt - lastRoundAt) / 2);
  return gap >= plan.minGapHours * HOUR ? lastRoundAt + gap : null;
}

/** The times from the next round up to `until` at which rounds fall, had each been taken as it fell due. */
export function plannedRounds(
  plan: RoundPlan,
  event: ArenaEventRow,
  lastRoundAt: number | null,
  until: number,
): number[] {
  const endsAt = endOf(event);
  const at = endsAt === null ? null : plannedRoundAt(plan, event.addedAt, lastRoundAt, endsAt);
  return at === null || at > until ? [] : [at, ...plannedRounds(plan, event, at, until)];
}

/** An event with less time than this left would get no round worth asking about. */
export function shortestLead(plan: RoundPlan): number {
  return HOUR * (plan.kind === 'halfway' ? plan.minGapHours : Math.min(...plan.hoursBefore));
}

/** Two minutes after the first failure, doubling up to an hour. */
export function waitAfter(earlierSetbacks: number): number {
  return backOff(earlierSetbacks, 2 * MINUTE, HOUR);
}

export function startOfDay(time: number): number {
  return Math.floor(time / DAY) * DAY;
}

/** An event in an arena. A frozen one is a challenge, which has no venue to be tracked at. */
export interface ArenaEventRow extends EventRow {
  addedAt: number;
  retryAt: number;
  setbacks: number;
  fault: string | null;
  phase: 'open' | 'ended' | 'past';
  isTracked: number;
  /** Its expected end, as the venue last gave it. */
  endsAt: number | null;
  template: string | null;
}

/** A pass reads only the current ones, so that it costs no more as the arena grows old. */
export function readArenaEvents(db: Reader, arena: ArenaRow, which: 'all' | 'current' = 'current'): ArenaEventRow[] {
  const sql = `SELECT ${EVENT_COLUMNS}, added_at AS addedAt, retry_at AS retryAt, setbacks, fault, phase,
      template, frozen OR tracked.event IS NOT NULL AS isTracked, tracked.expected_end AS endsAt
    FROM arena_events ${which === 'current' ? 'INDEXED BY arena_events_current' : ''}
      CROSS JOIN events ON key = arena_events.event LEFT JOIN tracked ON tracked.event = key
    WHERE arena = ? ${which === 'current' ? "AND phase != 'past'" : ''} ORDER BY added_at, events.seq`;
  return db.all<ArenaEventRow>(sql, arena.id);
}

/** A game may close on paper weeks after it is played, so rounds aim at whichever comes first. */
export function endOf({ scheduledClose, endsAt }: ArenaEventRow): number | null {
  return earliest(scheduledClose, endsAt);
}

export function takesChallenge(settings: ArenaSettings, template: string | null | undefined): boolean {
  return settings.challenges || settings.templates.some((id) => id === template);
}

/** When its next round is or was due, or null if none is left. */
export function dueAt(db: Reader, arena: ArenaRow, event: ArenaEventRow, now: number): number | null {
  const endsAt = endOf(event);
  if (!event.isTracked || endsAt === null || now >= endsAt || !isOpenAt(event, now)) return null;
  const [last, before] = db.all<{ takenAt: number; staleAt: number; step: string }>(
    `SELECT taken_at AS takenAt, stale_at AS staleAt, step FROM arena_rounds
     WHERE arena = ? AND event = ? ORDER BY round DESC LIMIT 2`,
    arena.id,
    event.key,
  );
  if (event.frozen) {
    const isWanted = takesChallenge(arena.settings, event.template) && (!last || last.step === 'lapsed');
    return isWanted ? Math.max(event.addedAt, endsAt - CHALLENGE_LEAD_HOURS * HOUR) : null;
  }
  const planned = plannedRoundAt(arena.settings.rounds, event.addedAt, last?.takenAt ?? null, endsAt);
  // A round that nobody was asked about is made up for, but only once: the cause may last.
  return last?.step === 'lapsed' && before?.step !== 'lapsed' ? earliest(planned, last.staleAt) : planned;
}
