import { type Breakdown, type Grouping, type GroupScores } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { estimateMean, UNIT } from '../../../shared/scoring/estimate.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { brierIn, meansByEvent } from '../table/means.ts';
import { pairEvents, pairWithMarket } from '../table/pairing.ts';
import type { ScoredForecast } from '../table/rows.ts';
import type { Source } from '../table/table.ts';
import { isMarket, measureRows, selectRows } from './analyse.ts';
import { groupsOf, settingsFor } from './groups.ts';

function againstMarket(forecasts: ScoredForecast[], baseline: Baseline): GroupScores['paired'] {
  const events = pairEvents(pairWithMarket(forecasts, baseline));
  const gap = estimateMean(events, [-1, 1]);
  return (
    gap && {
      brier: meanOf(events.map(({ first }) => first)),
      marketBrier: meanOf(events.map(({ second }) => second)),
      gap,
    }
  );
}

/** Brier by horizon, category or calendar period, each beside the market's on the same rounds. */
export function analyseBreakdown(db: Source, query: { settings: ScoreSettings; grouping: Grouping }): Breakdown {
  const selection = selectRows(db, settingsFor(query.grouping, query.settings));
  const all = selection.rows.flatMap(({ forecasts }) => forecasts);
  const { grouping, names, of } = groupsOf(query.grouping, all);
  const groups = all.some((forecast) => of(forecast) === null) ? [...names, null] : names;
  const measured = measureRows(db, selection, (row) => {
    const byGroup = Map.groupBy(row.forecasts, of);
    const scored = groups.flatMap((group) => {
      const forecasts = byGroup.get(group) ?? [];
      const brier = estimateMean(meansByEvent(forecasts, brierIn), UNIT);
      return brier
        ? { group, brier, paired: isMarket(row) ? null : againstMarket(forecasts, query.settings.baseline) }
        : [];
    });
    return { groups: scored };
  });
  return { ...measured, grouping, groups };
}
