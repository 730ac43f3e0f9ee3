import { type Routes, withSteps } from '../../platform/routes.ts';
import { challengeOrder } from './challenges.ts';
import { cancelRun, pauseRun, resumeRun, retryFailures, setCap } from './control.ts';
import { estimateRun } from './estimate.ts';
import { describeRun, listJobs, listRuns, showAttempt } from './report.ts';
import { RUN_STEPS, startRun } from './start.ts';

const { size } = RUN_STEPS;

export const challenges: Pick<Routes<'challenges'>, 'estimate' | 'ask'> = {
  estimate: ({ deps, input }) => estimateRun(deps, challengeOrder(deps.ledger, input)),
  ask: withSteps(RUN_STEPS, ({ deps, input, signal }, steps) =>
    startRun(deps, challengeOrder(deps.ledger, input), steps, signal),
  ),
};

export const runs: Routes<'runs'> = {
  estimate: withSteps({ size }, async ({ deps, input }, steps) => estimateRun(deps, input, await steps.size(input))),
  start: withSteps(RUN_STEPS, ({ deps, input, signal }, steps) => startRun(deps, input, steps, signal)),
  list: ({ deps, input }) => listRuns(deps, input),
  get: ({ deps, input }) => deps.ledger.read((db) => ({ run: describeRun(deps, input.id), ...listJobs(db, input) })),
  pause: ({ deps, input }) => pauseRun(deps, input.id),
  resume: ({ deps, input }) => resumeRun(deps, input.id),
  cancel: ({ deps, input }) => cancelRun(deps, input.id),
  retryFailures: ({ deps, input }) => retryFailures(deps, input.id),
  setCap: ({ deps, input }) => setCap(deps, input.id, input.maxCostUsd),
  attempt: ({ deps, input }) => showAttempt(deps.ledger, input.id),
};
