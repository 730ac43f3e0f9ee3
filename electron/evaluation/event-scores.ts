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
  const { event, prices, yesAsks, noAsks } = round;
  for (let slot = 0; slot < probabilities.length; slot++) {
    const probability = probabilities[slot] ?? Number.NaN;
    if (Number.isNaN(probability)) continue;
    const outcome = event.outcomes[slot] ?? Number.NaN;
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

function meanOf(rounds: RoundTotals[], score: 'brier' | 'payout' | 'gap', count: 'scored' | 'priced'): number {
  return rounds.reduce((total, round) => total + round[score] / round[count], 0) / rounds.length;
}

export function scoresByEvent(answers: Answer[]): EventScores[] {
  return [...Map.groupBy(answers, ({ round }) => round.event)].map(([{ cluster }, own]) => {
    const bins = emptyBins();
    const rounds = own.map((answer) => totalsOf(answer, bins));
    const priced = rounds.filter((round) => round.priced > 0);
    return {
      cluster,
      brier: meanOf(rounds, 'brier', 'scored'),
      payout: priced.length === 0 ? null : meanOf(priced, 'payout', 'priced'),
      gapToMarket: priced.length === 0 ? null : meanOf(priced, 'gap', 'priced'),
      bins,
      probabilities: rounds.reduce((total, round) => total + round.scored, 0),
    };
  });
}
