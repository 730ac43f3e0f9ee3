import { join } from 'node:path';
import type { SyncResult } from '../../../shared/contract/markets.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { tryLock } from '../../platform/locks/file-lock.ts';
import { announceResults, type Notify } from './announce.ts';
import { advanceRounds } from './asking.ts';
import { addEvents } from './intake.ts';
import { rosterOf } from './roster.ts';
import { takeRounds } from './rounds.ts';
import { type ArenaRow, ifStillOn, readArenas, type Turn } from './store.ts';
import { timestampRounds } from './timestamps.ts';
import { syncTracked } from './tracking.ts';
import { tendRounds } from './upkeep.ts';

export interface PassOptions extends Pick<Turn, 'signal' | 'isOnce'> {
  notify: Notify;
}

export interface PassResult {
  synced: SyncResult[];
  /** How many were taken. */
  rounds: number;
}

async function takeTurn(deps: Dependencies, saved: ArenaRow, { signal, isOnce }: PassOptions): Promise<number> {
  const arena = ifStillOn(deps.ledger.db, saved);
  // With nobody to ask, a round would only use up its place in the schedule.
  if (!arena || rosterOf(deps.ledger, arena.settings.forecasters).models.length === 0) return 0;
  const turn = { deps, arena, signal, isOnce };
  await advanceRounds(turn);
  await addEvents(turn);
  return takeRounds(turn);
}

async function doWhatIsDue(deps: Dependencies, options: PassOptions): Promise<PassResult> {
  const { signal, notify } = options;
  const { ledger } = deps;
  for (const arena of readArenas(ledger.db)) await tendRounds(ledger, arena);
  await timestampRounds(deps, signal);
  await announceResults(ledger, notify);
  const synced = await syncTracked(deps, signal);
  let rounds = 0;
  for (const arena of readArenas(ledger.db)) rounds += await takeTurn(deps, arena, options);
  await announceResults(ledger, notify);
  return { synced, rounds };
}

/**
 * Does what is due: syncs tracked events, adds events, takes rounds, gathers news and queues runs. Each step is
 * committed before the next, and what is due is worked out from the workspace alone, so any pass can finish another's.
 * Null if another process is in the middle of one.
 */
export async function runPass(deps: Dependencies, options: PassOptions): Promise<PassResult | null> {
  const { db, directory } = deps.ledger;
  if (!db.get('SELECT 1 FROM arenas UNION ALL SELECT 1 FROM tracked')) return { synced: [], rounds: 0 };
  const lock = tryLock(join(directory, 'scheduler.lock'));
  return lock && doWhatIsDue(deps, options).finally(lock.release);
}
