/**
 * The probability given to the favoured side, minus 1 if that side won. From −0.5 to 1; a calibrated forecaster
 * averages 0, and an overconfident one more. 0.8 gives −0.2 on a YES and 0.8 on a NO. 0.5 favours neither, and gives 0.
 */
export function overconfidence(probability: number, outcome: number): number {
  return Math.sign(probability - 0.5) * (probability - outcome);
}
