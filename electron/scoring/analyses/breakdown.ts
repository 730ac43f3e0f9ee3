import { DateTime } from 'luxon';
import {
  type Breakdown,
  type GroupScores,
  type Grouping,
  PERIODS,
  type Period,
} from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { estimateMean, UNIT } from '../../../shared/scoring/estimate.ts';
import { HORIZONS, HORIZON_BANDS, type Horizon, horizonOf } from '../../../shared/scoring/lead-bands.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { brierIn, meansByEvent } from '../table/means.ts';
import { meanLosses, pairEvents, pairWithMarket } from '../table/pairing.ts';
import { leadOf, type ScoredForecast } from '../table/rows.ts';
import type { ScoredEvent, Source } from '../table/table.ts';
import { measureRows, selectRows } from './analyse.ts';

const PERIOD_NAMES: Record<Period, string> = {
  week: 'yyyy-MM-dd',
  month: 'yyyy-MM',
  quarter: "yyyy 'Q'q",
  year: 'yyyy',
};
const FEW_PERIODS = 16;
const MOST_PERIODS = 600;

interface Groups {
  /** With the period that was chosen. */
  grouping: Grouping;
  names: string[];
  of: (forecast: ScoredForecast) => string | null;
}

/** The last hours before the close are what a horizon chart is there to show. */
export function settingsFor({ by }: Grouping, settings: ScoreSettings): ScoreSettings {
  return by === 'horizon' ? { ...settings, minLeadHours: 0 } : settings;
}

function startOf(time: number, period: Period): DateTime {
  return DateTime.fromMillis(time, { zone: 'utc', locale: 'en-US' }).startOf(period);
}

/** Periods with no event are named too, so that an axis of them runs evenly. */
function calendarGroups(events: ScoredEvent[], asked: Period | undefined): Groups {
  const ends = Float64Array.from(events.flatMap(({ end }) => end ?? [])).sort();
  const [first = 0, last = 0] = [ends[0], ends.at(-1)];
  const countIn = (unit: Period): number =>
    ends.length === 0 ? 0 : Math.round(startOf(last, unit).diff(startOf(first, unit), unit).get(unit)) + 1;
  const period = asked ?? PERIODS.find((unit) => countIn(unit) <= FEW_PERIODS) ?? 'year';
  if (countIn(period) > MOST_PERIODS) {
    throw new UserError(
      `These events span more than ${MOST_PERIODS} ${period}s. Choose a longer period, or fewer dates.`,
    );
  }
  const nameOf = (start: DateTime): string => start.toFormat(PERIOD_NAMES[period]);
  const byEvent = new Map(events.map((one) => [one, one.end === null ? null : nameOf(startOf(one.end, period))]));
  const starts = Array.from({ length: countIn(period) }, (_, step) => startOf(first, period).plus({ [period]: step }));
  return { grouping: { by: 'time', period }, names: starts.map(nameOf), of: ({ event }) => byEvent.get(event) ?? null };
}

export function groupsOf({ by, period }: Grouping, forecasts: ScoredForecast[]): Groups {
  const events = [...new Set(forecasts.map(({ event }) => event))];
  if (by === 'time') return calendarGroups(events, period);
  if (by === 'category') {
    const names = [...new Set(events.flatMap(({ row }) => row.category ?? []))].sort((a, b) =>
      a.localeCompare(b, 'en'),
    );
    return { grouping: { by }, names, of: ({ event }) => event.row.category };
  }
  const titleOf = (horizon: Horizon | null): string | null => horizon && HORIZON_BANDS[horizon].title;
  const names = HORIZONS.map((name) => HORIZON_BANDS[name].title).reverse();
  return { grouping: { by }, names, of: (forecast) => titleOf(horizonOf(leadOf(forecast))) };
}

function againstMarket(forecasts: ScoredForecast[], baseline: Baseline): GroupScores['paired'] {
  const events = pairEvents(pairWithMarket(forecasts, baseline));
  const gap = estimateMean(events, [-1, 1]);
  const [brier, marketBrier] = meanLosses(events);
  return gap && { brier, marketBrier, gap };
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
      if (!brier) return [];
      return { group, brier, paired: row.variant && againstMarket(forecasts, query.settings.baseline) };
    });
    return { groups: scored };
  });
  return { ...measured, grouping, groups };
}
