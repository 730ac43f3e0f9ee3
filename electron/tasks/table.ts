import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { verifyBundle } from '../bundles/verify.ts';
import type { Dependencies } from '../dependencies.ts';

/** A task's code loads when it first runs, so that scoring does not wait for the importers. */
function onFirstRun<Inputs extends unknown[], Result>(
  load: () => Promise<(...inputs: Inputs) => Result | Promise<Result>>,
): (...inputs: Inputs) => Promise<Result> {
  return async (...inputs) => (await load())(...inputs);
}

/** Work that would stall the window, and so runs in a worker thread. Inputs and results must be plain data. */
const table = {
  verify: async (deps: Dependencies, _: null, report: ReportProgress) =>
    (await import('../ledger/verify.ts')).verifyLedger(deps.ledger, report),
  rebuild: async (deps: Dependencies, _: null, report: ReportProgress) =>
    (await import('../ledger/verify.ts')).rebuildProjections(deps.ledger, report),
  simulate: onFirstRun(async () => (await import('../demo/fill.ts')).fillDemo),
  leaderboard: onFirstRun(async () => (await import('../evaluation/leaderboard.ts')).scoreLeaderboard),
  breakdown: onFirstRun(async () => (await import('../analysis/breakdown.ts')).analyseBreakdown),
  reliability: onFirstRun(async () => (await import('../analysis/reliability.ts')).analyseReliability),
  conservatism: onFirstRun(async () => (await import('../analysis/conservatism.ts')).analyseConservatism),
  consistency: onFirstRun(async () => (await import('../analysis/consistency.ts')).analyseConsistency),
  returns: onFirstRun(async () => (await import('../analysis/returns.ts')).analyseReturns),
  skill: onFirstRun(async () => (await import('../analysis/skill.ts')).analyseSkill),
  behind: onFirstRun(async () => (await import('../analysis/behind.ts')).listBehind),
  trackRecords: async (deps: Dependencies, _input: null) =>
    (await import('../challenges/records.ts')).readTrackRecords(deps.ledger),
  listClaims: onFirstRun(async () => (await import('../claims/list.ts')).listClaims),
  countClaims: onFirstRun(async () => (await import('../claims/list.ts')).countClaims),
  measureExposure: onFirstRun(async () => (await import('../claims/exposure.ts')).measureExposure),
  listDrift: onFirstRun(async () => (await import('../claims/drift.ts')).listDrift),
  comparePair: onFirstRun(async () => (await import('../analysis/compare.ts')).comparePair),
  compareAll: onFirstRun(async () => (await import('../analysis/compare.ts')).compareAll),
  studyResults: onFirstRun(async () => (await import('../studies/results.ts')).readResults),
  studyAnswers: onFirstRun(async () => (await import('../studies/results.ts')).listAnswers),
  backUp: onFirstRun(async () => (await import('../workspace/backup.ts')).backUp),
  listForecastSets: async (deps: Dependencies, _input: null) =>
    (await import('../imports/forecast-sets.ts')).listForecastSets(deps),
  buildForecastSet: onFirstRun(async () => (await import('../imports/forecast-sets.ts')).buildForecastSet),
  timeEvidence: onFirstRun(async () => (await import('../bundles/checkpoints/evidence.ts')).readTimeEvidence),
  report: onFirstRun(async () => (await import('../bundles/report/report.ts')).writeReport),
  previewImport: onFirstRun(async () => (await import('../imports/import-file.ts')).previewImport),
  import: onFirstRun(async () => (await import('../imports/import-file.ts')).runImport),
  previewExport: onFirstRun(async () => (await import('../bundles/plan.ts')).previewExport),
  exportBundle: onFirstRun(async () => (await import('../bundles/export.ts')).exportBundle),
  verifyBundle: async (_: Dependencies, request: Parameters<typeof verifyBundle>[0], report: ReportProgress) =>
    (await import('../bundles/verify.ts')).verifyBundle(request, report),
  showBundle: onFirstRun(async () => (await import('../bundles/show.ts')).prepareToShow),
  mergeBundle: onFirstRun(async () => (await import('../bundles/merge.ts')).mergeBundle),
};

export type TaskName = keyof typeof table;
export type TaskInput<Name extends TaskName> = Parameters<(typeof table)[Name]>[1];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof table)[Name]>>;

export type Task<Name extends TaskName> = (
  deps: Dependencies,
  input: TaskInput<Name>,
  report: ReportProgress,
) => TaskResult<Name> | Promise<TaskResult<Name>>;

export const tasks = table as { [Name in TaskName]: Task<Name> };
