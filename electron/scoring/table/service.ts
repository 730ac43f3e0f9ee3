import { join } from 'node:path';
import { SECOND } from '../../../shared/model/time.ts';
import { readHead } from '../../ledger/entries.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { RunTask } from '../../platform/host.ts';
import type { Service } from '../../platform/scheduler/scheduler.ts';
import { readStore, SCORES_FILE } from './store.ts';

/** Fewer entries than this are scored in a moment, when someone asks. */
const MANY_ENTRIES = 2000;
const LOOK_EVERY = 2 * SECOND;

/** Brings the table up to date after an import, a merge or a long run, by any process, so that a first visit finds it ready. */
export function scoreService(deps: Dependencies, runTask: RunTask): Service {
  let scored = readStore(join(deps.ledger.directory, SCORES_FILE), ({ size }) => size) ?? 0;
  return {
    heldUp: 'Scoring is held up',
    everyMs: LOOK_EVERY,
    restsFirst: true,
    async pass({ signal }) {
      const { size } = readHead(deps.ledger.db);
      if (Math.abs(size - scored) < MANY_ENTRIES) return;
      scored = size;
      await runTask(deps, 'scores.refresh', undefined, { signal, isScoring: true });
    },
  };
}
