import type { SelectedRow, StatedContents } from '../../../shared/contract/bundles.ts';
import type { Leaderboard } from '../../../shared/contract/scores.ts';
import type { ChangedOutcomes } from '../../../shared/contract/verdicts.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { countChangedOutcomes, holdsSimulated } from '../../ledger/queries/events.ts';
import { select, type Selection } from '../../scoring/table/select.ts';
import { selectedRows } from '../../scoring/table/selected.ts';
import { totalsOf } from '../../scoring/table/totals.ts';
import { type ForecastVector } from '../../scoring/table/vectors.ts';
import { type ListedChallenges, listChallenges, recordsUnder } from './challenges.ts';
import { type ListedEvents, listEvents, type Withheld } from './events.ts';
import type { ReportFigures } from './parts/scores.ts';

/** The bundle that a report travels in. */
export interface ReportedBundle {
  signed: SignedRoot;
  contents: StatedContents;
}

/** All that a report is drawn from. */
export interface ReportData extends ReportFigures, ListedEvents, ListedChallenges {
  bundle: ReportedBundle | null;
  simulated: boolean;
  selected: SelectedRow[];
  changedOutcomes: ChangedOutcomes;
}

/** What each row of the scores said. */
export function answersOf({ rows, vectorOf }: Selection, shown: { row: string }[]): ForecastVector[][] {
  const byName = new Map(rows.map((row) => [row.identity.row, row.forecasts]));
  return shown.map(({ row }) => byName.get(row)?.map(vectorOf) ?? []);
}

/** `scores` must be this ledger's. Only scored questions are listed, so nothing that is still open is revealed. */
export function reportData(
  ledger: Ledger,
  scores: Leaderboard,
  bundle: ReportedBundle | null = null,
  isWithheld?: Withheld,
): ReportData {
  return ledger.read((db) => {
    const answers = answersOf(select(db, scores.settings), scores.rows);
    const trackRecords = recordsUnder(db, scores.settings.filter);
    const shown = new Set([
      ...scores.rows.map((row) => row.forecasterId),
      ...trackRecords.map((one) => one.forecaster.id),
    ]);
    return {
      scores,
      trackRecords,
      diagrams: answers.map((own) => totalsOf(own.map(({ forecast }) => forecast)).calibration()?.points ?? []),
      bundle,
      simulated: holdsSimulated(db),
      selected: selectedRows(db).filter(({ forecasterId }) => bundle || shown.has(forecasterId)),
      changedOutcomes: countChangedOutcomes(db),
      ...listEvents(db, scores.rows, answers, isWithheld),
      ...listChallenges(db, trackRecords, isWithheld),
    };
  });
}
