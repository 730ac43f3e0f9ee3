import type { RunEstimate, RunRequest } from '../../../shared/contract/runs.ts';
import { cancelRun, pauseRun, resumeRun, retryFailures, setCap } from '../../forecasting/jobs/control.ts';
import { estimateRun } from '../../forecasting/jobs/estimate.ts';
import { describeRun, listJobs, listRuns, showAttempt } from '../../forecasting/jobs/report.ts';
import { startRun } from '../../forecasting/jobs/start.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Host, procedure } from '../procedure.ts';

const api = procedure.runs;

async function estimateInWorker(host: Host, deps: Dependencies, request: RunRequest): Promise<RunEstimate> {
  return estimateRun(deps, request, await host.runTask(deps, 'sizeRun', request));
}

export const runs = {
  estimate: api.estimate.handler(({ context, input }) => estimateInWorker(context.host, context.deps, input)),
  start: api.start.handler(({ context, input, signal }) =>
    startRun(context.deps, input, signal, () => estimateInWorker(context.host, context.deps, input)),
  ),
  list: api.list.handler(({ context, input }) => listRuns(context.deps, input)),
  get: api.get.handler(({ context: { deps }, input }) =>
    deps.ledger.read((db) => ({ run: describeRun(deps, input.id), ...listJobs(db, input) })),
  ),
  pause: api.pause.handler(({ context, input }) => pauseRun(context.deps, input.id)),
  resume: api.resume.handler(({ context, input }) => resumeRun(context.deps, input.id)),
  cancel: api.cancel.handler(({ context, input }) => cancelRun(context.deps, input.id)),
  retryFailures: api.retryFailures.handler(({ context, input }) => retryFailures(context.deps, input.id)),
  setCap: api.setCap.handler(({ context, input }) => setCap(context.deps, input.id, input.maxCostUsd)),
  attempt: api.attempt.handler(({ context, input }) => showAttempt(context.deps.ledger, input.id)),
};
