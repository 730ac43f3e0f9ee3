import { required } from '../../shared/errors.ts';
import { brier } from '../../shared/scoring/brier.ts';
import { addToBins, type BinTotals, emptyBins } from '../../shared/scoring/ece.ts';
import { payout } from '../../shared/scoring/payout.ts';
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

interface RoundTotals {
  scored: number;
  brier: number;
  priced: number;
  payout: number;
  gap: number;
}

function totalsOf({ round, probabilities, isComparable }: Answer, bins: BinTotals): RoundTotals {
  const totals = { scored: 0, brier: 0, priced: 0, payout: 0, gap: 0 };
  const { prices, yesAsks, noAsks } = round;
  const { outcomes } = round.event;
  for (let slot = 0; slot < probabilities.length; slot++) {
    const probability = probabilities[slot] ?? Number.NaN;
    if (Number.isNaN(probability)) continue;
    const outcome = outcomes[slot] ?? Number.NaN;
    const price = prices[slot] ?? Number.NaN;
    const error = brier(probability, outcome);
    totals.scored += 1;
    totals.brier += error;
    addToBins(bins, probability, outcome);
    if (!isComparable || Number.isNaN(price)) continue;
    totals.priced += 1;
    totals.payout += payout(probability, outcome, yesAsks[slot] ?? Number.NaN, noAsks[slot] ?? Number.NaN);
    totals.gap += error - brier(price, outcome);
  }
  return totals;
}

function meanOf(rounds: RoundTotals[], score: (round: RoundTotals) => number): number {
  return rounds.reduce((total, round) => total + score(round), 0) / rounds.length;
}

/** Scores answers that are all on one event. */
export function scoreEvent(answers: Answer[]): EventScores {
  const bins = emptyBins();
  const rounds = answers.map((answer) => totalsOf(answer, bins));
  const priced = rounds.filter((round) => round.priced > 0);
  return {
    cluster: required(answers[0], 'answer').round.event.cluster,
    brier: meanOf(rounds, (round) => round.brier / round.scored),
    payout: priced.length === 0 ? null : meanOf(priced, (round) => round.payout / round.priced),
    gapToMarket: priced.length === 0 ? null : meanOf(priced, (round) => round.gap / round.priced),
    bins,
    rounds: rounds.length,
    probabilities: rounds.reduce((total, round) => total + round.scored, 0),
  };
}

export function scoresByEvent(answers: Answer[]): EventScores[] {
  return [...Map.groupBy(answers, ({ round }) => round.event).values()].map(scoreEvent);
}
