import { join } from 'node:path';
import type { SyncResult } from '../../../shared/contract/markets.ts';
import { SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { tryLock } from '../../platform/locks/file-lock.ts';
import type { Notify, Service } from '../../platform/scheduler/scheduler.ts';
import { type DrainOptions, drainRuns } from '../jobs/queue.ts';
import { keepForChallenges } from './budget.ts';
import { addChallenges, noteChallenges } from './challenges.ts';
import { addEvents } from './intake.ts';
import { noteEnded } from './missed.ts';
import { advanceRounds, takeRounds } from './rounds.ts';
import { type ArenaRow, ifStillOn, readArenas, rosterOf, type Turn } from './store.ts';
import { timestampRounds } from './timestamps.ts';
import { waitAfter } from './timing.ts';
import { announceResults, syncTracked } from './tracking.ts';
import { tendRounds } from './upkeep.ts';

interface PassOptions extends Pick<Turn, 'signal' | 'dropCalls' | 'isOnce'> {
  notify: Notify;
}

interface PassResult {
  synced: SyncResult[];
  /** How many were taken. */
  rounds: number;
}

async function takeTurn(
  deps: Dependencies,
  saved: ArenaRow,
  { signal, dropCalls, isOnce }: PassOptions,
): Promise<number> {
  const arena = ifStillOn(deps.ledger.db, saved);
  // With nobody to ask, a round would only use up its place in the schedule.
  if (!arena || rosterOf(deps.ledger, arena.settings.forecasters).models.length === 0) return 0;
  const turn = { deps, arena, signal, dropCalls, isOnce };
  await addChallenges(turn);
  await keepForChallenges(turn);
  await advanceRounds(turn);
  await addEvents(turn);
  return takeRounds(turn);
}

async function doWhatIsDue(deps: Dependencies, options: PassOptions): Promise<PassResult> {
  const { signal, notify } = options;
  const { ledger } = deps;
  for (const arena of readArenas(ledger.db)) await tendRounds(ledger, arena);
  await noteChallenges(ledger);
  await timestampRounds(deps, signal);
  await announceResults(ledger, notify);
  const synced = await syncTracked(deps, signal);
  // After the sync, since an event that ended early in downtime missed no round after that.
  for (const arena of readArenas(ledger.db)) await noteEnded(ledger, arena);
  let rounds = 0;
  for (const arena of readArenas(ledger.db)) rounds += await takeTurn(deps, arena, options);
  await announceResults(ledger, notify);
  return { synced, rounds };
}

/**
 * Does what is due: syncs tracked events, adds events and challenges, takes rounds, gathers news and queues runs. Each step is
 * committed before the next, and what is due is worked out from the workspace alone, so any pass can finish another's.
 * Null if another process is in the middle of one.
 */
export async function runPass(deps: Dependencies, options: PassOptions): Promise<PassResult | null> {
  const { db, directory } = deps.ledger;
  if (!db.get('SELECT 1 FROM arenas UNION ALL SELECT 1 FROM tracked')) return { synced: [], rounds: 0 };
  const lock = tryLock(join(directory, 'scheduler.lock'));
  return lock && doWhatIsDue(deps, options).finally(lock.release);
}

/** Keeps arenas and tracked events up to date. The run queue has its own service. */
export function arenaService(deps: Dependencies): Service {
  return {
    heldUp: 'The schedule is held up',
    everyMs: 10 * SECOND,
    async pass(context) {
      await runPass(deps, context);
    },
    waitAfter,
    wakesOn: () => JSON.stringify(deps.ledger.db.all('SELECT id, settings, paused FROM arenas')),
  };
}

/** Does all that is due now and makes the calls. Null if another process is at it. */
export async function catchUp(
  deps: Dependencies,
  { signal, dropCalls, notify, kinds, onStall }: PassOptions & Pick<DrainOptions, 'kinds' | 'onStall'>,
): Promise<PassResult | null> {
  const options = { signal, dropCalls, notify, isOnce: true };
  const whole = await runPass(deps, options);
  if (!whole) return null;
  const lastRun = (): unknown => deps.ledger.db.column('SELECT max(id) FROM runs')[0];
  // The queue takes a few rounds at a time, and the last pass closes those that were answered.
  for (;;) {
    await drainRuns(deps, { signal, dropCalls, kinds, onStall });
    signal?.throwIfAborted();
    const before = lastRun();
    const { synced = [], rounds = 0 } = (await runPass(deps, options)) ?? {};
    whole.synced.push(...synced);
    whole.rounds += rounds;
    if (rounds === 0 && lastRun() === before) return whole;
  }
}
