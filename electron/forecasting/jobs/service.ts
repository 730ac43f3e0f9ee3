import type { Dependencies } from '../../platform/dependencies.ts';
import type { Service } from '../../platform/scheduler/scheduler.ts';
import type { JobKind } from './kinds.ts';
import { drainRuns, POLL_MS } from './queue.ts';

const HAS_WORK =
  "SELECT 1 FROM runs WHERE state = 'running' UNION ALL SELECT 1 FROM jobs WHERE state = 'running' AND run IS NOT NULL";

/** Serves every run, those of an earlier or dead process included. */
export function runService(deps: Dependencies, kinds?: readonly JobKind[]): Service {
  return {
    heldUp: 'Runs are held up',
    everyMs: POLL_MS,
    async pass({ signal }) {
      if (deps.ledger.db.get(HAS_WORK)) await drainRuns(deps, { signal, kinds });
    },
  };
}
