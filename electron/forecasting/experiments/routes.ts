import type { RunEstimate } from '../../../shared/contract/runs.ts';
import type { StudyEstimate } from '../../../shared/contract/studies.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { heavy, type Routes, withSteps } from '../../platform/routes.ts';
import { estimateRun } from '../runs/estimate.ts';
import { runSteps, type RunSteps, startRun } from '../runs/start.ts';
import type { AnyDesign } from './design.ts';
import { drawDraft, registerDraft } from './files/steps.ts';
import { judgeJob } from './judge-job.ts';
import { leakJob } from './leak-job.ts';
import { orderOf, warningsOf } from './order.ts';
import { recallJob } from './recall-job.ts';
import { describeStudy, designFor, listExperiments, listStudies, readDesign, removeStudy, saveStudy } from './store.ts';

type Cap = number | null;

function ofStudy(ledger: Ledger, design: AnyDesign, estimate: RunEstimate): StudyEstimate {
  const warnings = [...warningsOf(ledger, design), ...estimate.warnings];
  return { ...estimate, sampled: design.sample.length, warnings };
}

async function estimateDesign(
  deps: Dependencies,
  design: AnyDesign,
  cap: Cap,
  steps: RunSteps,
): Promise<StudyEstimate> {
  const order = orderOf(deps.ledger, design, cap);
  return ofStudy(deps.ledger, design, await estimateRun(deps, order, await steps.size(order)));
}

/** Going on with a study never drops its cap unless that is asked for. */
function capOf(deps: Dependencies, name: string, given: Cap | undefined): Cap {
  return given === undefined ? describeStudy(deps, name).maxCostUsd : given;
}

const RUN_STEPS = runSteps([recallJob, judgeJob, leakJob]);

export const studies: Routes<'studies'> = {
  list: ({ deps }) => listStudies(deps),
  estimate: withSteps(RUN_STEPS, ({ deps, input: draft }, steps) => {
    const { design, isSaved } = deps.ledger.read(() => designFor(deps.ledger, draft));
    const cap = isSaved ? capOf(deps, design.name, draft.maxCostUsd) : (draft.maxCostUsd ?? null);
    return estimateDesign(deps, design, cap, steps);
  }),
  save: ({ deps, input }) => saveStudy(deps, input),
  remaining: withSteps(RUN_STEPS, ({ deps, input: { name, maxCostUsd } }, steps) =>
    estimateDesign(deps, readDesign(deps.ledger.db, name), capOf(deps, name, maxCostUsd), steps),
  ),
  start: withSteps(RUN_STEPS, async ({ deps, input: { name, maxCostUsd, plan } }, steps) => {
    const design = readDesign(deps.ledger.db, name);
    const order = orderOf(deps.ledger, design, capOf(deps, name, maxCostUsd));
    const { run, estimate } = await startRun(deps, { ...order, plan }, steps);
    return { run, estimate: ofStudy(deps.ledger, design, estimate) };
  }),
  results: heavy(async () => (await import('./results.ts')).readResults),
  answers: heavy(async () => (await import('./results.ts')).listAnswers),
  remove: ({ deps, input }) => removeStudy(deps, input.name),
};

const FILE_STEPS = { ...RUN_STEPS, draw: heavy(async () => drawDraft), register: heavy(async () => registerDraft) };

export const experiments: Routes<'experiments'> = {
  list: ({ deps }) => listExperiments(deps),
  open: async ({ input }) => (await import('./files/disk.ts')).openFile(input.path),
  file: async ({ deps, input }) => (await import('./files/disk.ts')).fileOf(deps, input.name),
  write: async ({ input }) => (await import('./files/disk.ts')).saveFile(input.path, input.text, input.was),
  plan: withSteps(FILE_STEPS, async ({ deps, input }, steps) =>
    (await import('./files/run.ts')).planFile(deps, input, steps),
  ),
  start: withSteps(FILE_STEPS, async ({ deps, input }, steps) =>
    (await import('./files/run.ts')).startFile(deps, input, steps),
  ),
};
