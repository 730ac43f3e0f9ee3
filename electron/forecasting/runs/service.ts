import { countOf } from '../../../shared/model/format.ts';
import { spendInWords } from '../../../shared/presentation/run-words.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Notice, Service } from '../../platform/scheduler/scheduler.ts';
import { spentUnderCap } from '../calls/spend.ts';
import type { JobKind } from '../jobs/kinds.ts';
import { drainRuns, POLL_MS } from '../jobs/queue.ts';
import { describeRun } from './report.ts';

const HAS_WORK = `SELECT 1 FROM runs WHERE state = 'running' UNION ALL SELECT 1 FROM batches
  UNION ALL SELECT 1 FROM jobs WHERE state = 'running' AND run IS NOT NULL`;
const HELD_UP = 'Runs are held up';

/** One for each run that was under way before this process came. An arena's runs are expected to go on. */
export function resumptions(deps: Dependencies): Notice[] {
  return deps.ledger.db.column("SELECT id FROM runs WHERE state = 'running' AND budget IS NULL").map((id) => {
    const run = describeRun(deps, id);
    const left = countOf(run.counts.queued + run.counts.running, 'job');
    const spend = spendInWords({ ...run, ...spentUnderCap(deps.ledger.db, id) });
    const spent = `${spend}${run.maxCostUsd === null ? ', with no cap' : ''}`;
    return {
      title: `Run ${id} goes on`,
      body: `It has ${left} left. Spent so far: ${spent}. Pause it under Experiments, or with "reckoner runs pause ${id}".`,
    };
  });
}

/** Serves every run, those of an earlier or dead process included. */
export function runService(deps: Dependencies, kinds?: readonly JobKind[]): Service {
  let isFirstPass = true;
  return {
    heldUp: HELD_UP,
    everyMs: POLL_MS,
    // A pass lasts for as long as there is work, and each call has its own time limit.
    longestPassMs: Infinity,
    async pass({ signal, dropCalls, notify }) {
      if (isFirstPass) for (const notice of resumptions(deps)) notify(notice);
      isFirstPass = false;
      const onStall = (body: string): void => notify({ title: HELD_UP, body });
      if (deps.ledger.db.get(HAS_WORK)) await drainRuns(deps, { signal, dropCalls, kinds, onStall });
    },
  };
}
