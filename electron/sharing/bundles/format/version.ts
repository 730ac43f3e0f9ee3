import type { Leaderboard } from '../../../../shared/contract/scores.ts';
import type { StoredDraft } from '../../../ledger/entries.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import type { EventRow } from '../../../ledger/queries/events.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { SCORING_VERSION } from '../../../scoring/table/table.ts';
import { type ReportedBundle, type ReportFigures, reportData } from '../../report/data.ts';
import { figuresOf, REPORT_VERSION, renderPage } from '../../report/page.ts';
import { type StatedScores, stateRecords, stateRows } from './scores.ts';
import { eventsWhere, forecastsCsv } from './tables.ts';

/** Where today's scoring differs from an earlier format's own, in sentences. */
export interface Corrections {
  verdicts: string[];
  intervals: string[];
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
  /** Those that it counts and puts in its tables, in order. */
  events(db: Reader): EventRow[];
  forecastsCsv(db: Reader, events: EventRow[]): Iterable<string>;
  /** `board` is the copy's, with its rows in the order in which they are stated. */
  derive(copy: Ledger, board: Leaderboard, bundle: ReportedBundle): Derived<Figures>;
}

export const CURRENT_FORMAT: BundleFormat<ReportFigures> = {
  reportVersion: REPORT_VERSION,
  scoringVersion: SCORING_VERSION,
  events: (db) => eventsWhere(db, 'true'),
  forecastsCsv,
  derive(copy, board, bundle) {
    const data = reportData(copy, board, bundle);
    return {
      scores: {
        excluded: board.excluded,
        rows: stateRows(board),
        trackRecords: stateRecords(copy.db, data.trackRecords),
      },
      figures: figuresOf(data),
      renderPage: (figures) => renderPage({ ...data, ...figures }),
    };
  },
};
