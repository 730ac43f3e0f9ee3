import { required } from '../../../../shared/model/errors.ts';
import { holdsSimulated } from '../../../ledger/queries/events.ts';
import { answersOf } from '../../report/data.ts';
import { listEvents } from '../../report/events.ts';
import { stateRows } from '../format/scores.ts';
import { eventsWhere, forecastsCsv } from '../format/tables.ts';
import type { BundleFormat } from '../format/version.ts';
import { correctionsOf } from './corrections.ts';
import { faultInEntry } from './entries.ts';
import { DRAWS, diagramOf, resampler, scoresByEvent, withIntervals } from './intervals.ts';
import { type PageData, renderPage } from './page.ts';

const SCORING_VERSION = 1;

/** Bundles as Reckoner 0.1 wrote them: with no challenge among their events, scores or tables. */
export const FORMAT_1: BundleFormat<PageData> = {
  reportVersion: 1,
  scoringVersion: SCORING_VERSION,
  faultInEntry,
  events: (db) => eventsWhere(db, "shape = 'markets'"),
  forecastsCsv: (db, events) => forecastsCsv(db, events, false),
  derive: (copy, board, bundle) =>
    copy.read((db) => {
      const { baseline, minLeadHours, common, afterScheduledClose, seed, filter } = board.settings;
      const answers = answersOf(db, board);
      const byEvent = answers.map((own) =>
        scoresByEvent(
          own.map(({ forecast }) => forecast),
          baseline,
        ),
      );
      const resample = resampler(seed);
      const rows = stateRows(board).map((row, place) => withIntervals(row, byEvent[place] ?? [], resample));
      const figures: PageData = {
        scores: {
          settings: {
            baseline,
            minLeadHours,
            common,
            afterScheduledClose,
            seed,
            filter,
            draws: DRAWS,
            scoringVersion: SCORING_VERSION,
          },
          excluded: board.excluded,
          rows: board.rows.map(({ row, label, derived }, place) => ({
            ...required(rows[place], 'row'),
            row,
            label,
            derived,
          })),
        },
        bundle,
        simulated: holdsSimulated(db),
        diagrams: byEvent.map((events) => diagramOf(events, resample)),
        ...listEvents(db, board.rows, answers),
      };
      const corrections = correctionsOf(board.rows.map((today, place) => [required(rows[place], 'row'), today]));
      return { scores: { excluded: board.excluded, rows }, corrections, figures, renderPage };
    }),
};
