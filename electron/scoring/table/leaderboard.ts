import type { Leaderboard, ScoreRow, ScoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { DRAWS } from '../../../shared/scoring/bootstrap.ts';
import { eceInterval } from '../../../shared/scoring/calibration.ts';
import { ece, poolBins } from '../../../shared/scoring/ece.ts';
import { NOT_NEGATIVE, UNIT } from '../../../shared/scoring/estimate.ts';
import { farReach, restsOnLongShots } from '../../../shared/scoring/long-shots.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { ranksOf } from '../../../shared/scoring/rank.ts';
import { MIN_EVENTS, verdictOn } from '../../../shared/scoring/verdict.ts';
import { byProvenance, type Row } from './rows.ts';
import { select } from './select.ts';
import { SCORING_VERSION, type Source } from './table.ts';
import { type Totals, totalsByRow } from './totals.ts';

type Unranked = Omit<ScoreRow, 'ranks'>;

function scoreRow(row: Row, totals: Totals): Unranked {
  const { bins } = totals;
  const pooled = poolBins(bins);
  const brier = totals.estimate('brier', UNIT);
  const payout = totals.estimate('payout', NOT_NEGATIVE, farReach);
  const gap = totals.estimate('gap', [-1, 1]);
  const { events } = brier ?? totals;
  return {
    ...row.identity,
    events,
    rounds: row.forecasts.length,
    probabilities: sumOf(pooled.counts),
    provisional: events < MIN_EVENTS,
    brier: brier?.mean ?? null,
    brierInterval: brier?.interval ?? null,
    ece: brier && ece(pooled),
    eceInterval: brier && eceInterval(bins, pooled),
    averageReturn: payout?.mean ?? null,
    averageReturnInterval: payout?.interval ?? null,
    longShots: restsOnLongShots(payout?.values ?? []),
    brierVsMarket: gap?.mean ?? null,
    brierVsMarketInterval: gap?.interval ?? null,
    pairedEvents: gap?.events ?? 0,
    verdict: row.variant && gap && verdictOn(gap),
    excluded: row.excluded.counts(),
    flags: row.flags.counts(),
  };
}

function inReadingOrder(a: Unranked, b: Unranked): number {
  return (
    byProvenance(a, b) ||
    Number(a.provisional) - Number(b.provisional) ||
    (a.brier ?? 2) - (b.brier ?? 2) ||
    a.label.localeCompare(b.label, 'en')
  );
}

function ranked(rows: Unranked[]): ScoreRow[] {
  const rankOn = (lossOf: (row: Unranked) => number | null, count: 'events' | 'pairedEvents'): (number | null)[] =>
    ranksOf(rows, (row) => ({ loss: lossOf(row), events: row[count], field: row.provenance }));
  const briers = rankOn((row) => row.brier, 'events');
  const errors = rankOn((row) => row.ece, 'events');
  const returns = rankOn((row) => row.averageReturn && -row.averageReturn, 'pairedEvents');
  return rows.map((row, at) => ({
    ...row,
    ranks: { brier: briers[at] ?? null, ece: errors[at] ?? null, averageReturn: returns[at] ?? null },
  }));
}

export function readLeaderboard(db: Source, settings: ScoreSettings): Leaderboard {
  const selection = select(db, settings);
  const { rows, excluded } = selection;
  const totals = totalsByRow(selection, settings.baseline);
  return {
    settings: { ...settings, draws: DRAWS, scoringVersion: SCORING_VERSION },
    excluded,
    rows: ranked(rows.map((row) => scoreRow(row, required(totals[row.number], 'totals'))).sort(inReadingOrder)),
  };
}
