/**
 * 1 − Brier / the market's Brier, at most 1; higher is better, and 0 equals the market. 0.18 against 0.20 gives 0.1.
 * Null against a market that made no error.
 */
export function skill(brier: number, marketBrier: number): number | null {
  return marketBrier > 0 ? 1 - brier / marketBrier : null;
}
