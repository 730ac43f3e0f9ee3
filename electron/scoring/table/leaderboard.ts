import { type Leaderboard, type ScoreRow, type ScoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { DRAWS } from '../../../shared/scoring/bootstrap.ts';
import { eceInterval } from '../../../shared/scoring/calibration.ts';
import type { BinTotals } from '../../../shared/scoring/ece.ts';
import { ece, poolBins } from '../../../shared/scoring/ece.ts';
import { estimateMean, UNIT } from '../../../shared/scoring/estimate.ts';
import { estimateReturn, restsOnLongShots } from '../../../shared/scoring/long-shots.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { ranksOf } from '../../../shared/scoring/rank.ts';
import { MIN_EVENTS, verdictOn } from '../../../shared/scoring/verdict.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { EventMean } from './means.ts';
import { binsByRow, brierIn, byRow, countEvents, gapTo, meansByGroup, payoutIn } from './means.ts';
import { byProvenance, type Row } from './rows.ts';
import { type Selection, select } from './select.ts';
import { SCORING_VERSION, type Source } from './table.ts';

type Unranked = Omit<ScoreRow, 'ranks'>;

/** A row's mean on each event, and its bins. */
interface Totals {
  briers: EventMean[];
  payouts: EventMean[];
  gaps: EventMean[];
  bins: BinTotals;
}

function totalsOf(selection: Selection, { baseline }: ScoreSettings): (row: Row) => Totals {
  const [briers, payouts, gaps] = [brierIn, payoutIn, gapTo(baseline)].map((cell) =>
    meansByGroup(selection.forecasts, cell, byRow),
  );
  const binned = binsByRow(selection);
  return ({ number }) => ({
    briers: briers?.[number] ?? [],
    payouts: payouts?.[number] ?? [],
    gaps: gaps?.[number] ?? [],
    bins: required(binned[number], 'bins').bins,
  });
}

function scoreRow(row: Row, { briers, payouts, gaps, bins }: Totals): Unranked {
  const { forecasts } = row;
  const pooled = poolBins(bins);
  const brier = estimateMean(briers, UNIT);
  const events = brier?.events ?? countEvents(forecasts);
  const payout = estimateReturn(payouts);
  const gap = estimateMean(gaps, [-1, 1]);
  return {
    ...row.identity,
    events,
    rounds: forecasts.length,
    probabilities: sumOf(pooled.counts),
    provisional: events < MIN_EVENTS,
    brier: brier?.mean ?? null,
    brierInterval: brier?.interval ?? null,
    ece: brier && ece(pooled),
    eceInterval: brier && eceInterval(bins, pooled),
    averageReturn: payout?.mean ?? null,
    averageReturnInterval: payout?.interval ?? null,
    longShots: restsOnLongShots(payouts.map(({ value }) => value)),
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
  const totals = totalsOf(selection, settings);
  return {
    settings: { ...settings, draws: DRAWS, scoringVersion: SCORING_VERSION },
    excluded,
    rows: ranked(rows.map((row) => scoreRow(row, totals(row))).sort(inReadingOrder)),
  };
}

export function scoreLeaderboard({ ledger }: Dependencies, settings: ScoreSettings): Leaderboard {
  return ledger.read((db) => readLeaderboard(db, settings));
}
