import { splitEventKey } from '../../../shared/model/event-key.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { syncEvent } from '../../questions/venues/sync.ts';
import { advanceRounds } from './asking.ts';
import { type ArenaRow, ifStillOn, type Turn } from './store.ts';
import { dueAt, endOf, type Entrant, readEntrants, ROUND_LIFE, waitAfter } from './timing.ts';
import { noteSyncs } from './tracking.ts';

/** More rounds than this would only grow old in the queue, so they are taken once it has room. */
const MOST_UNDER_WAY = 8;
const ADOPT_WITHIN = 15 * MINUTE;

const TAKE = `INSERT OR REPLACE INTO arena_rounds (arena, event, round, taken_at, stale_at, step)
  SELECT arena, event, ?, ?, ?, 'taken' FROM arena_events WHERE arena = ? AND event = ?`;

interface Due {
  event: Entrant;
  at: number;
}

/** Those that end soonest come first, as they cannot wait. One that keeps failing must not hold up the rest. */
function dueEvents(db: Reader, arena: ArenaRow, now: number): Due[] {
  return readEntrants(db, arena)
    .map((event) => ({ event, at: dueAt(db, arena, event, now) ?? Infinity }))
    .filter(({ event, at }) => Math.max(at, event.retryAt) <= now)
    .sort((a, b) => a.event.setbacks - b.event.setbacks || (endOf(a.event) ?? 0) - (endOf(b.event) ?? 0));
}

function hasRoom(db: Reader, arena: ArenaRow): boolean {
  const sql = `SELECT 1 FROM arena_rounds LEFT JOIN runs ON runs.id = run
    WHERE arena = ? AND (step = 'taken' OR (step = 'queued' AND state = 'running'))`;
  return db.all(sql, arena.id).length < MOST_UNDER_WAY;
}

/** Makes a fresh round of the event the arena's own, and says whether there was one. */
async function adoptRound({ deps: { ledger }, arena }: Turn, { event, at }: Due): Promise<boolean> {
  const { seq, takenAt = null } = roundsOf(ledger.db, event.seq).at(-1) ?? {};
  if (seq === undefined || takenAt === null || takenAt < Math.max(at, ledger.now() - ADOPT_WITHIN)) return false;
  await ledger.write((tx) => {
    // The sync may have moved the end.
    const current = readEntrants(tx, arena).find(({ key }) => key === event.key);
    if (!current) return;
    const staleAt = Math.max(takenAt + 1, Math.min(takenAt + ROUND_LIFE, endOf(current) ?? Infinity));
    tx.run(TAKE, seq, takenAt, staleAt, arena.id, event.key);
    const sql = 'UPDATE arena_events SET retry_at = 0, setbacks = 0, fault = NULL WHERE arena = ? AND event = ?';
    tx.run(sql, arena.id, event.key);
  });
  return true;
}

/** A round that a kill cut off from its arena, or that another arena or the user has just taken, is not taken again. */
async function takeRound(turn: Turn, due: Due): Promise<'taken' | 'outage' | 'none'> {
  const { deps, arena, signal } = turn;
  const { ledger } = deps;
  const { seq, key, frozen, scheduledClose } = due.event;
  if (frozen) {
    // A challenge is its own round. It has no prices to go stale, so its calls may wait until the deadline.
    await ledger.write((tx) => tx.run(TAKE, seq, ledger.now(), scheduledClose, arena.id, key));
    return 'taken';
  }
  if (await adoptRound(turn, due)) return 'taken';
  const result = await syncEvent(deps, key, { signal });
  await noteSyncs(ledger, [result]);
  if (await adoptRound(turn, due)) return 'taken';
  await ledger.write((tx) =>
    tx.run(
      'UPDATE arena_events SET retry_at = ?, setbacks = setbacks + 1, fault = ? WHERE arena = ? AND event = ?',
      ledger.now() + waitAfter(due.event.setbacks),
      result.error?.message ?? (result.warnings.join(' ') || 'It is not trading.'),
      arena.id,
      key,
    ),
  );
  return result.error?.failure === 'outage' ? 'outage' : 'none';
}

/** Takes the rounds that are due and sees each into the queue. Returns how many it took. */
export async function takeRounds(turn: Turn): Promise<number> {
  const { ledger } = turn.deps;
  const venuesOut = new Set<string>();
  let taken = 0;
  for (const due of dueEvents(ledger.db, turn.arena, ledger.now())) {
    turn.signal?.throwIfAborted();
    const arena = ifStillOn(ledger.db, turn.arena);
    if (!arena || arena.spentUntil > ledger.now() || !hasRoom(ledger.db, arena)) break;
    const venue = splitEventKey(due.event.key).namespace;
    if (venuesOut.has(venue)) continue;
    const outcome = await takeRound({ ...turn, arena }, due);
    if (outcome === 'outage') venuesOut.add(venue);
    if (outcome !== 'taken') continue;
    taken++;
    await advanceRounds({ ...turn, arena });
  }
  return taken;
}
