import { estimateDraft, estimateRemaining, startStudy } from '../../forecasting/experiments/run.ts';
import { listStudies, removeStudy, saveStudy } from '../../forecasting/experiments/store.ts';
import { procedure } from '../procedure.ts';

const api = procedure.studies;

export const studies = {
  list: api.list.handler(({ context }) => listStudies(context.deps)),
  estimate: api.estimate.handler(({ context, input }) => estimateDraft(context.deps, input)),
  save: api.save.handler(({ context, input }) => saveStudy(context.deps, input)),
  remaining: api.remaining.handler(({ context, input }) =>
    estimateRemaining(context.deps, input.name, input.maxCostUsd),
  ),
  start: api.start.handler(({ context, input }) => startStudy(context.deps, input.name, input.maxCostUsd)),
  results: api.results.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'studyResults', input)),
  answers: api.answers.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'studyAnswers', input)),
  remove: api.remove.handler(({ context, input }) => removeStudy(context.deps, input.name)),
};
