const TIE = 1e-9;

/**
 * What $1 pays when it goes on the side that the forecast finds cheaper: YES if p·n ≥ (1 − p)·y, else NO.
 * From 0 up; 1 breaks even. Saying 0.8 with asks of 0.50 and 0.52 buys YES, which pays 2 on a YES.
 */
export function payout(probability: number, outcome: number, yesAsk: number, noAsk: number): number {
  const buysYes = probability * noAsk >= (1 - probability) * yesAsk - TIE;
  return buysYes ? outcome / yesAsk : (1 - outcome) / noAsk;
}
