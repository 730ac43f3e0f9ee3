import {
  type Breakdown,
  FEWEST_FOR_INTERVAL,
  type Grouping,
  type GroupScores,
} from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { type Estimate, estimateMean, type Resample, resampler } from '../../../shared/scoring/bootstrap.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { eventScorer } from '../table/event-scores.ts';
import type { Source } from '../table/kept.ts';
import { pairEvents, pairRounds } from '../table/pairing.ts';
import type { Answer } from '../table/rows.ts';
import { isMarket, measureRows, selectRows } from './analyse.ts';
import { groupsOf, settingsFor } from './groups.ts';
import { estimateBrier } from './stated.ts';

/** Two events that happen to agree would get an interval of no width. */
function withoutFalsePrecision(estimate: Estimate): Estimate {
  return estimate.events < FEWEST_FOR_INTERVAL ? { ...estimate, interval: null } : estimate;
}

function againstMarket(answers: Answer[], resample: Resample): GroupScores['paired'] {
  const events = pairEvents(pairRounds(answers, null));
  const gap = estimateMean(events, resample);
  return (
    gap && {
      brier: meanOf(events.map(({ first }) => first)),
      marketBrier: meanOf(events.map(({ second }) => second)),
      gap: withoutFalsePrecision(gap),
    }
  );
}

/** Brier by horizon, category or calendar period, each beside the market's on the same rounds. */
export function analyseBreakdown(db: Source, query: { settings: ScoreSettings; grouping: Grouping }): Breakdown {
  const selection = selectRows(db, settingsFor(query.grouping, query.settings));
  const all = selection.rows.flatMap(({ answers }) => answers);
  const { grouping, names, of } = groupsOf(query.grouping, all);
  const groups = all.some((answer) => of(answer) === null) ? [...names, null] : names;
  // A resampler keeps the draws of a few counts of events, and a group's rows tend to have the same.
  const resamplers = groups.map((group) => ({ group, resample: resampler(selection.settings.seed) }));
  const score = eventScorer(db, selection.settings.baseline);
  const measured = measureRows(db, selection, (row) => {
    const byGroup = Map.groupBy(row.answers, of);
    const scored = resamplers.flatMap(({ group, resample }) => {
      const answers = byGroup.get(group);
      if (!answers) return [];
      const brier = withoutFalsePrecision(estimateBrier(answers, score, resample));
      return { group, brier, paired: isMarket(row) ? null : againstMarket(answers, resample) };
    });
    return { groups: scored };
  });
  return { ...measured, grouping, groups };
}
