import { heavy, type Routes, withSteps } from '../../platform/routes.ts';
import { RUN_STEPS } from '../runs/start.ts';
import { estimateDraft, estimateRemaining, startStudy } from './run.ts';
import { listStudies, removeStudy, saveStudy } from './store.ts';

export const studies: Routes<'studies'> = {
  list: ({ deps }) => listStudies(deps),
  estimate: ({ deps, input }) => estimateDraft(deps, input),
  save: ({ deps, input }) => saveStudy(deps, input),
  remaining: ({ deps, input }) => estimateRemaining(deps, input.name, input.maxCostUsd),
  start: withSteps(RUN_STEPS, ({ deps, input }, steps) => startStudy(deps, input.name, input.maxCostUsd, steps)),
  results: heavy(async () => (await import('./results.ts')).readResults),
  answers: heavy(async () => (await import('./results.ts')).listAnswers),
  remove: ({ deps, input }) => removeStudy(deps, input.name),
};
