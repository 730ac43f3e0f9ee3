import { required } from '../../../shared/model/errors.ts';
import { brier } from '../../../shared/scoring/brier.ts';
import { addToBins, type BinTotals, emptyBins } from '../../../shared/scoring/ece.ts';
import { payout } from '../../../shared/scoring/payout.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import type { Source } from './kept.ts';
import { groupByEvent } from './load.ts';
import type { Answer } from './rows.ts';

/** One row's scores on one event: averaged over each round's markets, then over the rounds. */
export interface EventScores {
  cluster: string;
  brier: number;
  /** Null, like the gap, where no round could be compared with the market. */
  payout: number | null;
  gapToMarket: number | null;
  bins: BinTotals;
  rounds: number;
  probabilities: number;
}

/** Scores answers that are all on one event. Every probability passes through this loop, so it makes no objects. */
function scoreEvent(answers: Answer[]): EventScores {
  const { cluster, outcomes } = required(answers[0], 'answer').round.event;
  const bins = emptyBins();
  const sums = { brier: 0, payout: 0, gap: 0, pricedRounds: 0, probabilities: 0 };
  for (const { round, probabilities, isComparable } of answers) {
    const { prices, yesAsks, noAsks } = round;
    let scored = 0;
    let priced = 0;
    let errors = 0;
    let paid = 0;
    let gaps = 0;
    for (let slot = 0; slot < probabilities.length; slot++) {
      const probability = probabilities[slot] ?? Number.NaN;
      if (Number.isNaN(probability)) continue;
      const outcome = outcomes[slot] ?? Number.NaN;
      const price = prices[slot] ?? Number.NaN;
      const error = brier(probability, outcome);
      scored += 1;
      errors += error;
      addToBins(bins, probability, outcome);
      if (!isComparable || Number.isNaN(price)) continue;
      priced += 1;
      paid += payout(probability, outcome, yesAsks[slot] ?? Number.NaN, noAsks[slot] ?? Number.NaN);
      gaps += error - brier(price, outcome);
    }
    sums.probabilities += scored;
    sums.brier += errors / scored;
    if (priced === 0) continue;
    sums.pricedRounds += 1;
    sums.payout += paid / priced;
    sums.gap += gaps / priced;
  }
  const { pricedRounds, probabilities } = sums;
  return {
    cluster,
    brier: sums.brier / answers.length,
    payout: pricedRounds === 0 ? null : sums.payout / pricedRounds,
    gapToMarket: pricedRounds === 0 ? null : sums.gap / pricedRounds,
    bins,
    rounds: answers.length,
    probabilities,
  };
}

/** The one score that a baseline changes, in a fraction of the time. The sums run as those above do. */
function gapOf(answers: Answer[]): number | null {
  let total = 0;
  let pricedRounds = 0;
  for (const { round, probabilities, isComparable } of answers) {
    if (!isComparable) continue;
    const { prices } = round;
    const { outcomes } = round.event;
    let priced = 0;
    let gaps = 0;
    for (let slot = 0; slot < probabilities.length; slot++) {
      const outcome = outcomes[slot] ?? Number.NaN;
      const gap = brier(probabilities[slot] ?? Number.NaN, outcome) - brier(prices[slot] ?? Number.NaN, outcome);
      if (Number.isNaN(gap)) continue;
      priced += 1;
      gaps += gap;
    }
    if (priced === 0) continue;
    pricedRounds += 1;
    total += gaps / priced;
  }
  return pricedRounds === 0 ? null : total / pricedRounds;
}

/** The scores of some recorded forecasts on one event, which no setting but the baseline changes. */
interface Remembered {
  forecasts: (number | null)[];
  scores: EventScores;
  byBaseline: Partial<Record<Baseline, EventScores>>;
}

/** Past this, the next request starts afresh. Each takes about 900 bytes, and ten times the paper's workload has 314,000. */
const MOST_REMEMBERED = 400_000;

export type EventScorer = (answers: Answer[]) => EventScores;

/** Scores one event's answers, which were selected under this baseline. Where it can, it remembers them. */
export function eventScorer({ kept }: Source, baseline: Baseline): EventScorer {
  if (!kept) return scoreEvent;
  // By the count of forecasts, then by the first.
  const memory = kept.once('event scores', () => ({ size: 0, lists: [] as Map<number, Remembered>[] }));
  if (memory.size > MOST_REMEMBERED) Object.assign(memory, { size: 0, lists: [] });
  return (answers) => {
    const first = answers[0]?.forecast ?? null;
    if (first === null) return scoreEvent(answers);
    const list = (memory.lists[answers.length] ??= new Map<number, Remembered>());
    const known = list.get(first);
    if (known && answers.every(({ forecast }, at) => forecast === known.forecasts[at])) {
      return (known.byBaseline[baseline] ??= { ...known.scores, gapToMarket: gapOf(answers) });
    }
    const scores = scoreEvent(answers);
    const byBaseline: Remembered['byBaseline'] = { normalized: undefined, mid: undefined, ask: undefined };
    byBaseline[baseline] = scores;
    if (!known) memory.size += 1;
    list.set(first, { forecasts: answers.map(({ forecast }) => forecast), scores, byBaseline });
    return scores;
  };
}

export function scoresByEvent(answers: Answer[], score: EventScorer = scoreEvent): EventScores[] {
  return groupByEvent(answers).map(([, own]) => score(own));
}
