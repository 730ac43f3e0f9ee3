import type { ReportProgress } from '../../../shared/contract/progress.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Kept, Source } from '../../scoring/table/kept.ts';
import type { verifyBundle } from '../../sharing/bundles/verify.ts';

/** A task's code loads when it first runs, so that scoring does not wait for the importers. */
function onFirstRun<Inputs extends unknown[], Result>(
  load: () => Promise<(...inputs: Inputs) => Result | Promise<Result>>,
): (...inputs: Inputs) => Promise<Result> {
  return async (...inputs) => (await load())(...inputs);
}

/** In a worker, with what it has kept of the ledger. A command scores once, and keeps nothing. */
export type TaskDependencies = Dependencies & { keptFor?: (db: Reader) => Kept };

function scoring<Input, Result>(
  load: () => Promise<(db: Source, input: Input) => Result>,
): (deps: TaskDependencies, input: Input, report: ReportProgress) => Promise<Result> {
  return async ({ ledger, keptFor }, input, report) => {
    const work = await load();
    return ledger.read((db) => {
      const kept = keptFor?.(db);
      const answer = (): Result => work({ ...db, kept, report }, input);
      // The page asks again every minute, in case time has changed anything.
      return kept ? kept.latest(work, JSON.stringify(input), answer) : answer();
    });
  };
}

/** These only read, and take turns in one worker, which keeps what it has decoded. */
const scoringTable = {
  leaderboard: scoring(async () => (await import('../../scoring/table/leaderboard.ts')).readLeaderboard),
  firstScores: scoring(async () => (await import('../../scoring/table/leaderboard.ts')).readFirstScores),
  breakdown: scoring(async () => (await import('../../scoring/analyses/breakdown.ts')).analyseBreakdown),
  reliability: scoring(async () => (await import('../../scoring/analyses/reliability.ts')).analyseReliability),
  firstReliability: scoring(
    async () => (await import('../../scoring/analyses/reliability.ts')).analyseFirstReliability,
  ),
  conservatism: scoring(async () => (await import('../../scoring/analyses/conservatism.ts')).analyseConservatism),
  consistency: scoring(async () => (await import('../../scoring/analyses/consistency.ts')).analyseConsistency),
  returns: scoring(async () => (await import('../../scoring/analyses/returns.ts')).analyseReturns),
  skill: scoring(async () => (await import('../../scoring/analyses/skill.ts')).analyseSkill),
  behind: scoring(async () => (await import('../../scoring/analyses/behind.ts')).listBehind),
  comparePair: scoring(async () => (await import('../../scoring/analyses/compare.ts')).comparePair),
  compareAll: scoring(async () => (await import('../../scoring/analyses/compare.ts')).compareAll),
  derivedForecasts: scoring(async () => (await import('../../questions/events/derived.ts')).readDerivedForecasts),
};

/** Work that would stall the window, and so runs in a worker thread. Inputs and results must be plain data. */
const table = {
  ...scoringTable,
  verify: async (deps: Dependencies, _: null, report: ReportProgress) =>
    (await import('../../ledger/verify.ts')).verifyLedger(deps.ledger, report),
  rebuild: async (deps: Dependencies, _: null, report: ReportProgress) =>
    (await import('../../ledger/verify.ts')).rebuildProjections(deps.ledger, report),
  simulate: onFirstRun(async () => (await import('../../questions/demo/fill.ts')).fillDemo),
  trackRecords: async (deps: Dependencies, _input: null) =>
    (await import('../../questions/challenges/records.ts')).readTrackRecords(deps.ledger),
  listClaims: onFirstRun(async () => (await import('../../claims/list.ts')).listClaims),
  countClaims: onFirstRun(async () => (await import('../../claims/list.ts')).countClaims),
  measureExposure: onFirstRun(async () => (await import('../../claims/exposure.ts')).measureExposure),
  listDrift: onFirstRun(async () => (await import('../../claims/drift.ts')).listDrift),
  sizeRun: onFirstRun(async () => (await import('../../forecasting/jobs/estimate.ts')).sizeRun),
  studyResults: onFirstRun(async () => (await import('../../forecasting/experiments/results.ts')).readResults),
  studyAnswers: onFirstRun(async () => (await import('../../forecasting/experiments/results.ts')).listAnswers),
  backUp: onFirstRun(async () => (await import('../../platform/workspace/backup.ts')).backUp),
  listForecastSets: async (deps: Dependencies, _input: null) =>
    (await import('../../questions/imports/forecast-sets.ts')).listForecastSets(deps),
  buildForecastSet: onFirstRun(async () => (await import('../../questions/imports/forecast-sets.ts')).buildForecastSet),
  timeEvidence: onFirstRun(async () => (await import('../../sharing/checkpoints/evidence.ts')).readTimeEvidence),
  report: onFirstRun(async () => (await import('../../sharing/report/report.ts')).writeReport),
  previewImport: onFirstRun(async () => (await import('../../questions/imports/import-file.ts')).previewImport),
  import: onFirstRun(async () => (await import('../../questions/imports/import-file.ts')).runImport),
  previewExport: onFirstRun(async () => (await import('../../sharing/bundles/plan.ts')).previewExport),
  exportBundle: onFirstRun(async () => (await import('../../sharing/bundles/export.ts')).exportBundle),
  verifyBundle: async (_: Dependencies, request: Parameters<typeof verifyBundle>[0], report: ReportProgress) =>
    (await import('../../sharing/bundles/verify.ts')).verifyBundle(request, report),
  showBundle: onFirstRun(async () => (await import('../../sharing/bundles/show.ts')).prepareToShow),
  mergeBundle: onFirstRun(async () => (await import('../../sharing/bundles/merge.ts')).mergeBundle),
};

export type TaskName = keyof typeof table;
export type TaskInput<Name extends TaskName> = Parameters<(typeof table)[Name]>[1];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof table)[Name]>>;

export type Task<Name extends TaskName> = (
  deps: TaskDependencies,
  input: TaskInput<Name>,
  report: ReportProgress,
) => TaskResult<Name> | Promise<TaskResult<Name>>;

export const tasks = table as { [Name in TaskName]: Task<Name> };

export function isScoring(name: TaskName): boolean {
  return name in scoringTable;
}
