import type { BundleContents } from '../../../shared/contract/bundles.ts';
import type { CalibrationRow, Leaderboard } from '../../../shared/contract/scores.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import { resampler } from '../../../shared/scoring/bootstrap.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { calibrationOf } from '../../scoring/table/calibration.ts';
import { select } from '../../scoring/table/select.ts';
import { holdsSimulated } from '../bundles/contents.ts';
import { type ListedEvents, listEvents } from './events.ts';

/** The bundle that a report travels in. */
export interface ReportedBundle {
  signed: SignedRoot;
  contents: BundleContents;
}

/** All that a report is drawn from. The page carries it, so that it can be checked. */
export interface ReportData extends ListedEvents {
  scores: Leaderboard;
  bundle: ReportedBundle | null;
  simulated: boolean;
  /** A reliability diagram for each row of the scores. */
  diagrams: CalibrationRow['points'][];
}

/** `scores` must be this ledger's. Only scored events are listed, so nothing that is still open is revealed. */
export function reportData(ledger: Ledger, scores: Leaderboard, bundle: ReportedBundle | null = null): ReportData {
  return ledger.read((db) => {
    const byName = new Map(select(db, scores.settings).rows.map((row) => [row.identity.row, row.answers]));
    const answers = scores.rows.map(({ row }) => byName.get(row) ?? []);
    const resample = resampler(scores.settings.seed);
    return {
      scores,
      bundle,
      simulated: holdsSimulated(db),
      diagrams: answers.map((own) => (own.length === 0 ? [] : calibrationOf(own, resample).points)),
      ...listEvents(db, scores.rows, answers),
    };
  });
}
