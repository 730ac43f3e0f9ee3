import { heavy, withSteps, type Routes } from '../../platform/routes.ts';
import { cancelRun, pauseRun, resumeRun, retryFailures, setCap } from './control.ts';
import { estimateRun, sizeRun } from './estimate.ts';
import { describeRun, listJobs, listRuns, showAttempt } from './report.ts';
import { startRun } from './start.ts';

const size = heavy(async () => sizeRun);

export const runs: Routes<'runs'> = {
  estimate: withSteps({ size }, async ({ deps, input }, steps) => estimateRun(deps, input, await steps.size(input))),
  start: withSteps({ size }, ({ deps, input, signal }, steps) =>
    startRun(deps, input, signal, async () => estimateRun(deps, input, await steps.size(input))),
  ),
  list: ({ deps, input }) => listRuns(deps, input),
  get: ({ deps, input }) => deps.ledger.read((db) => ({ run: describeRun(deps, input.id), ...listJobs(db, input) })),
  pause: ({ deps, input }) => pauseRun(deps, input.id),
  resume: ({ deps, input }) => resumeRun(deps, input.id),
  cancel: ({ deps, input }) => cancelRun(deps, input.id),
  retryFailures: ({ deps, input }) => retryFailures(deps, input.id),
  setCap: ({ deps, input }) => setCap(deps, input.id, input.maxCostUsd),
  attempt: ({ deps, input }) => showAttempt(deps.ledger, input.id),
};
