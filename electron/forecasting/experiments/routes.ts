import { heavy, type Routes } from '../../platform/routes.ts';
import { estimateDraft, estimateRemaining, startStudy } from './run.ts';
import { listStudies, removeStudy, saveStudy } from './store.ts';

export const studies: Routes<'studies'> = {
  list: ({ deps }) => listStudies(deps),
  estimate: ({ deps, input }) => estimateDraft(deps, input),
  save: ({ deps, input }) => saveStudy(deps, input),
  remaining: ({ deps, input }) => estimateRemaining(deps, input.name, input.maxCostUsd),
  start: ({ deps, input }) => startStudy(deps, input.name, input.maxCostUsd),
  results: heavy(async () => (await import('./results.ts')).readResults),
  answers: heavy(async () => (await import('./results.ts')).listAnswers),
  remove: ({ deps, input }) => removeStudy(deps, input.name),
};
