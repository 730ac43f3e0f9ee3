import { payout } from './payout.ts';
import type { Asks } from './price.ts';

/**
 * The share of $1 that a bettor of risk aversion g in (0, 1] puts on YES: A/(A + B), where A = y^(1−1/g)·p^(1/g) and
 * B = n^(1−1/g)·(1 − p)^(1/g). From 0 to 1. At g = 1 it is p; at g = 0.5, saying 0.8 on even asks stakes 0.941.
 */
export function stakeOnYes(probability: number, asks: Asks, aversion: number): number {
  // The powers overflow as g nears 0, so this works on ln(A/B).
  const priceOdds = Math.log(asks.yes / asks.no);
  const edge = Math.log(probability) - Math.log1p(-probability) - priceOdds;
  return 1 / (1 + Math.exp(-(priceOdds + edge / aversion)));
}

/**
 * What $1 split by `stakeOnYes` pays, from 0 up; 1 breaks even. An aversion of 0 is the all-or-nothing bet of `payout`.
 * At g = 1, saying 0.8 on asks of 0.50 pays 1.6 on a YES.
 */
export function hedgedPayout(probability: number, outcome: number, asks: Asks, aversion: number): number {
  if (aversion === 0) return payout(probability, outcome, asks.yes, asks.no);
  const stake = stakeOnYes(probability, asks, aversion);
  return outcome === 1 ? stake / asks.yes : (1 - stake) / asks.no;
}
