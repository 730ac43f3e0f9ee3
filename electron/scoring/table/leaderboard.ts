import { type Leaderboard, type ScoreRow, type ScoreSettings } from '../../../shared/contract/scores.ts';
import { DRAWS } from '../../../shared/scoring/bootstrap.ts';
import { eceInterval } from '../../../shared/scoring/calibration.ts';
import { ece } from '../../../shared/scoring/ece.ts';
import { estimateMean, UNIT } from '../../../shared/scoring/estimate.ts';
import { estimateReturn, restsOnLongShots } from '../../../shared/scoring/long-shots.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { ranksOf } from '../../../shared/scoring/rank.ts';
import { MIN_EVENTS, verdictOn } from '../../../shared/scoring/verdict.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { binsOf, brierIn, gapTo, lossIn, meansByEvent, payoutIn } from './means.ts';
import { byProvenance, type Row } from './rows.ts';
import { select } from './select.ts';
import { SCORING_VERSION, type Source } from './table.ts';

type Unranked = Omit<ScoreRow, 'ranks'>;

function scoreRow(row: Row, { baseline }: ScoreSettings): Unranked {
  const { forecasts } = row;
  const brier = estimateMean(meansByEvent(forecasts, brierIn), UNIT);
  const events = brier?.events ?? meansByEvent(forecasts, lossIn).length;
  const { bins } = binsOf(forecasts);
  const payouts = meansByEvent(forecasts, payoutIn);
  const payout = estimateReturn(payouts);
  const gap = estimateMean(meansByEvent(forecasts, gapTo(baseline)), [-1, 1]);
  return {
    ...row.identity,
    events,
    rounds: forecasts.length,
    probabilities: sumOf(bins.counts),
    provisional: events < MIN_EVENTS,
    brier: brier?.mean ?? null,
    brierInterval: brier?.interval ?? null,
    ece: brier && ece(bins),
    eceInterval: brier && eceInterval(bins),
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
  const { rows, excluded } = select(db, settings);
  return {
    settings: { ...settings, draws: DRAWS, scoringVersion: SCORING_VERSION },
    excluded,
    rows: ranked(rows.map((row) => scoreRow(row, settings)).sort(inReadingOrder)),
  };
}

export function scoreLeaderboard({ ledger }: Dependencies, settings: ScoreSettings): Leaderboard {
  return ledger.read((db) => readLeaderboard(db, settings));
}
