import type { Leaderboard } from '../../../../shared/contract/scores.ts';
import type { StoredDraft } from '../../../ledger/entries.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { SCORING_VERSION } from '../../../scoring/table/table.ts';
import { type ReportedBundle, reportData } from '../../report/data.ts';
import { figuresOf, REPORT_VERSION, renderPage } from '../../report/page.ts';
import type { ReportFigures } from '../../report/parts/scores.ts';
import { type StatedScores, stateRecords, stateRows } from './scores.ts';

/** Where today's scoring differs from an earlier format's own, in sentences. */
export interface Corrections {
  verdicts: string[];
  scores: string[];
}

/** What a bundle's entries give. */
export interface Derived<Figures> {
  scores: StatedScores;
  corrections?: Corrections;
  /** The data that its report carries. */
  figures: Figures;
  /** Draws its report from figures like those. `given` is the page that is being checked. */
  renderPage(figures: Figures, given: string): string;
}

/** All in which one version of the bundle format differs from another. */
export interface BundleFormat<Figures extends object = object> {
  reportVersion: number;
  scoringVersion: number;
  /** Why a valid entry cannot be in a bundle of this format, or null. */
  faultInEntry?(entry: StoredDraft): string | null;
  /** Whether its scores take "Me" and "me" for two people. */
  hasCaseSensitiveNames?: true;
  /** Whether its counts and tables take challenges for events. */
  hasChallenges: boolean;
  /** `board` is the copy's, with its rows in the order in which they are stated. */
  derive(copy: Ledger, board: Leaderboard, bundle: ReportedBundle, stated?: StatedScores): Derived<Figures>;
}

export const CURRENT_FORMAT: BundleFormat<ReportFigures> = {
  reportVersion: REPORT_VERSION,
  scoringVersion: SCORING_VERSION,
  hasChallenges: true,
  derive(copy, board, bundle) {
    const data = reportData(copy, board, bundle);
    const trackRecords = stateRecords(copy.db, data.trackRecords);
    return {
      scores: { excluded: board.excluded, rows: stateRows(board.rows), trackRecords },
      figures: figuresOf(data),
      renderPage: (figures) => renderPage({ ...data, ...figures }),
    };
  },
};
