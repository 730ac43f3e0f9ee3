import { heavy, type Routes, withSteps } from '../../platform/routes.ts';
import { runSteps } from '../runs/start.ts';
import { judgeJob } from './judge-job.ts';
import { recallJob } from './recall-job.ts';
import { estimateDraft, estimateRemaining, startStudy } from './run.ts';
import { listStudies, removeStudy, saveStudy } from './store.ts';

const RUN_STEPS = runSteps([recallJob, judgeJob]);

export const studies: Routes<'studies'> = {
  list: ({ deps }) => listStudies(deps),
  estimate: withSteps(RUN_STEPS, ({ deps, input }, steps) => estimateDraft(deps, input, steps)),
  save: ({ deps, input }) => saveStudy(deps, input),
  remaining: withSteps(RUN_STEPS, ({ deps, input }, steps) =>
    estimateRemaining(deps, input.name, input.maxCostUsd, steps),
  ),
  start: withSteps(RUN_STEPS, ({ deps, input }, steps) => startStudy(deps, input.name, input.maxCostUsd, steps)),
  results: heavy(async () => (await import('./results.ts')).readResults),
  answers: heavy(async () => (await import('./results.ts')).listAnswers),
  remove: ({ deps, input }) => removeStudy(deps, input.name),
};
