import type { ReportProgress } from '../../shared/contract/progress.ts';
import { exportBundle } from '../bundles/export.ts';
import { mergeBundle } from '../bundles/merge.ts';
import { previewExport } from '../bundles/plan.ts';
import { prepareToShow } from '../bundles/show.ts';
import { verifyBundle } from '../bundles/verify.ts';
import { readTrackRecords } from '../challenges/records.ts';
import { listBehind } from '../analysis/behind.ts';
import { analyseBreakdown } from '../analysis/breakdown.ts';
import { analyseConservatism } from '../analysis/conservatism.ts';
import { analyseConsistency } from '../analysis/consistency.ts';
import { analyseReliability } from '../analysis/reliability.ts';
import { analyseReturns } from '../analysis/returns.ts';
import { analyseSkill } from '../analysis/skill.ts';
import { readTimeEvidence } from '../bundles/checkpoints/evidence.ts';
import { writeReport } from '../bundles/report/report.ts';
import { listDrift } from '../claims/drift.ts';
import { measureExposure } from '../claims/exposure.ts';
import { countClaims, listClaims } from '../claims/list.ts';
import { compareAll, comparePair } from '../analysis/compare.ts';
import { fillDemo } from '../demo/fill.ts';
import type { Dependencies } from '../dependencies.ts';
import { backUp } from '../workspace/backup.ts';
import { buildForecastSet, listForecastSets } from '../imports/forecast-sets.ts';
import { previewImport, runImport } from '../imports/import-file.ts';
import { scoreCalibration } from '../evaluation/calibration.ts';
import { scoreLeaderboard } from '../evaluation/leaderboard.ts';
import { listScoredProbabilities } from '../evaluation/probabilities.ts';
import { rebuildProjections, verifyLedger } from '../ledger/verify.ts';
import { listAnswers, readResults } from '../studies/results.ts';

/** Work that would stall the window, and so runs in a worker thread. Inputs and results must be plain data. */
const table = {
  verify: (deps: Dependencies, _: null, report: ReportProgress) => verifyLedger(deps.ledger, report),
  rebuild: (deps: Dependencies, _: null, report: ReportProgress) => rebuildProjections(deps.ledger, report),
  simulate: fillDemo,
  leaderboard: scoreLeaderboard,
  calibration: scoreCalibration,
  probabilities: listScoredProbabilities,
  breakdown: analyseBreakdown,
  reliability: analyseReliability,
  conservatism: analyseConservatism,
  consistency: analyseConsistency,
  returns: analyseReturns,
  skill: analyseSkill,
  behind: listBehind,
  trackRecords: (deps: Dependencies, _: null) => readTrackRecords(deps.ledger),
  listClaims,
  countClaims,
  measureExposure,
  listDrift,
  comparePair,
  compareAll,
  studyResults: readResults,
  studyAnswers: listAnswers,
  backUp,
  listForecastSets: (deps: Dependencies, _: null) => listForecastSets(deps),
  buildForecastSet,
  timeEvidence: readTimeEvidence,
  report: writeReport,
  previewImport,
  import: runImport,
  previewExport,
  exportBundle,
  verifyBundle: (_: Dependencies, request: Parameters<typeof verifyBundle>[0], report: ReportProgress) =>
    verifyBundle(request, report),
  showBundle: prepareToShow,
  mergeBundle,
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
