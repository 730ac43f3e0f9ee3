const BEST = 5;

/**
 * Whether a few long shots dominate these payouts, one for each event: the five best make over half of the variance,
 * and the best paid over five times its stake. The bootstrap cannot draw a long shot that has not come in yet, so the
 * return's interval then runs narrow.
 */
export function restsOnLongShots(payouts: number[]): boolean {
  const mean = payouts.reduce((sum, payout) => sum + payout, 0) / payouts.length;
  const spread = (some: number[]): number => some.reduce((sum, payout) => sum + (payout - mean) ** 2, 0);
  const best = payouts.toSorted((a, b) => b - a).slice(0, BEST);
  return (best[0] ?? 0) > 5 && spread(best.filter((payout) => payout > mean)) > spread(payouts) / 2;
}
