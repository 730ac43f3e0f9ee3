import { join } from 'node:path';
import { SECOND } from '../../../shared/model/time.ts';
import { readHead } from '../../ledger/entries.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { RunTask } from '../../platform/host.ts';
import { readStore, SCORES_FILE } from './store.ts';

/** Fewer entries than this are scored in a moment, when someone asks. */
const MANY_ENTRIES = 2000;
const LOOK_EVERY = 2 * SECOND;

/** Brings the table up to date after an import, a merge or a long run, by any process, so that a first visit finds it ready. */
export async function serveScores(
  deps: Dependencies,
  { signal, runTask }: { signal: AbortSignal; runTask: RunTask },
): Promise<void> {
  let scored = readStore(join(deps.ledger.directory, SCORES_FILE), ({ size }) => size) ?? 0;
  while (!signal.aborted) {
    await deps.clock.sleep(LOOK_EVERY, signal).catch(() => {});
    const { size } = readHead(deps.ledger.db);
    if (signal.aborted || Math.abs(size - scored) < MANY_ENTRIES) continue;
    scored = size;
    await runTask(deps, 'scores.refresh', undefined, { signal, isScoring: true });
  }
}
