import { required } from '../../../shared/model/errors.ts';
import { countOf } from '../../../shared/model/format.ts';
import { HOUR, MINUTE } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { backOff } from '../../platform/net/retry.ts';
import { closeRuns, moveJob, releaseRun, STALE } from '../jobs/jobs.ts';
import { withoutLabels } from '../replies/read.ts';
import { noteActivity } from './activity.ts';
import { noteCap } from './budget.ts';
import { type ArenaRow, ifStillOn } from './store.ts';
import { startOfDay } from './timing.ts';

/** A round of an arena that is not yet done with. */
export interface OpenRound {
  event: string;
  round: number;
  /** It is a challenge. */
  frozen: number;
  staleAt: number;
  retryAt: number;
  setbacks: number;
  run: number | null;
  runState: string | null;
  runNote: string | null;
  runStartedAt: number | null;
  runFinishedAt: number | null;
}

export function openRounds(db: Reader, arena: ArenaRow): OpenRound[] {
  const sql = `SELECT event, round, frozen, arena_rounds.stale_at AS staleAt, retry_at AS retryAt, setbacks,
      run, state AS runState, note AS runNote, started_at AS runStartedAt, finished_at AS runFinishedAt
    FROM arena_rounds JOIN events ON key = event LEFT JOIN runs ON runs.id = run
    WHERE arena = ? AND step IN ('taken', 'queued') ORDER BY round`;
  return db.all<OpenRound>(sql, arena.id);
}

/** Drops the calls of a round that still wait. Those in flight were sent in time, and are kept. */
export function dropWaiting(db: Writer, { run }: OpenRound, reason: string, now: number): void {
  db.run("UPDATE jobs SET state = 'skipped', error = ? WHERE run = ? AND state IN ('queued', 'held')", reason, run);
  closeRuns(db, now);
}

function closeRound(db: Writer, arena: ArenaRow, { event, round, run }: OpenRound, now: number): void {
  const jobs = db.all<{ state: string; error: string | null; name: string }>(
    'SELECT state, error, name FROM jobs JOIN forecasters ON seq = forecaster WHERE run = ? ORDER BY id',
    run,
  );
  if (jobs.some(({ state }) => state === 'running')) return;
  const skipped = jobs.filter(({ state }) => state === 'skipped');
  const step = skipped.length === jobs.length ? 'lapsed' : 'done';
  db.run('UPDATE arena_rounds SET step = ? WHERE arena = ? AND event = ? AND round = ?', step, arena.id, event, round);
  for (const { name, error } of jobs.filter(({ state }) => state === 'failed')) {
    noteActivity(db, arena.id, now, {
      kind: 'fault',
      event,
      message: `"${name}" gave no forecast. ${withoutLabels(error ?? '')}`,
    });
  }
  if (jobs.length > 0 && jobs.every(({ state }) => state === 'failed'))
    noteActivity(db, arena.id, now, { kind: 'dropped', event, message: 'Missed a round: nobody gave a forecast.' });
  if (skipped.length === 0 && run !== null) return;
  const message = skipped[0]
    ? `Dropped ${countOf(skipped.length, 'forecast')}. ${skipped[0].error}.`
    : 'Dropped a round that went stale before anyone was asked.';
  noteActivity(db, arena.id, now, { kind: 'dropped', event, message });
}

/** The jobs of a run that failed as their server or quota was out, and so gave no reply. */
const UNREACHED = `SELECT id FROM jobs WHERE run = ? AND state = 'failed' AND (
  SELECT body ->> '$.failure.kind' FROM calls JOIN entries ON seq = entry WHERE job = jobs.id ORDER BY calls.id DESC
) IN ('limited', 'exhausted', 'unavailable', 'unreachable', 'timeout')`;
const MOST_RESENDS = 4;

/** A challenge has no next round to make up for an outage, so such calls are sent again, at this time. */
function resendAt(db: Reader, arena: ArenaRow, round: OpenRound): number | null {
  const { frozen, run, runState, runFinishedAt, setbacks, staleAt } = round;
  if (!frozen || arena.paused || runState !== 'finished' || setbacks >= MOST_RESENDS) return null;
  const at = required(runFinishedAt, 'end of the run') + backOff(setbacks, 10 * MINUTE, HOUR);
  return at < staleAt && db.get(UNREACHED, run) ? at : null;
}

function resend(db: Writer, arena: ArenaRow, { event, run }: OpenRound, now: number): void {
  for (const { id } of db.all<{ id: number }>(UNREACHED, run)) moveJob(db, id, { state: 'queued' });
  db.run("UPDATE runs SET state = 'running', finished_at = NULL WHERE id = ?", run);
  db.run('UPDATE arena_rounds SET setbacks = setbacks + 1 WHERE arena = ? AND event = ?', arena.id, event);
  noteActivity(db, arena.id, now, { kind: 'note', event, message: 'Asking again those whose server was out.' });
}

function needsTending(db: Reader, arena: ArenaRow, round: OpenRound, now: number): boolean {
  const { staleAt, runState } = round;
  if ((resendAt(db, arena, round) ?? now) > now) return false;
  const isOver = runState === 'finished' || runState === 'cancelled';
  return isOver || staleAt <= now || (runState === 'capped' && arena.spentUntil <= now);
}

function tend(db: Writer, arena: ArenaRow, round: OpenRound, now: number): void {
  if (now < round.staleAt && resendAt(db, arena, round) !== null) return resend(db, arena, round, now);
  const isCapped = round.runState === 'capped';
  const isToday = (round.runStartedAt ?? 0) >= startOfDay(now);
  if (isCapped && isToday && (ifStillOn(db, arena)?.spentUntil ?? Infinity) <= now)
    noteCap(db, arena, round.event, round.runNote ?? 'The budget is too small.', now);
  if (round.staleAt <= now) dropWaiting(db, round, round.frozen ? 'Its deadline passed while it waited' : STALE, now);
  if (round.staleAt <= now || !isCapped) closeRound(db, arena, round, now);
  else if (!isToday) releaseRun(db, required(round.run, 'run'));
}

/** Closes the rounds that are answered or stale, holds the arena when its budget is spent, and lets it go on the next day. */
export async function tendRounds(ledger: Ledger, arena: ArenaRow): Promise<void> {
  const needy = (db: Reader): OpenRound[] =>
    openRounds(db, arena).filter((round) => needsTending(db, arena, round, ledger.now()));
  if (needy(ledger.db).length === 0) return;
  await ledger.write((tx) => {
    for (const round of needy(tx)) tend(tx, arena, round, ledger.now());
  });
}
