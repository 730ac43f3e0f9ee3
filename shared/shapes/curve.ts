import { required } from '../model/errors.ts';
import { fromLogOdds, logit } from '../scoring/combine.ts';
import type { Quantile } from '../scoring/quantile-score.ts';

/** The whole distribution that is drawn through a few quantiles. */
export interface Curve {
  valueAt(level: number): number;
  /** The probability of less than this value, or with `isIncluded`, of at most this value. */
  below(value: number, isIncluded?: boolean): number;
}

/** Beyond these log-odds lies less than a double can hold beside 1. */
const FAR = 40;

/** A value that comes in steps stands for the whole step around it, which equal quantiles share out. */
function spreadTies(quantiles: Quantile[], step: number): number[] {
  const spread = [...Map.groupBy(quantiles, ({ value }) => value)].flatMap(([value, tied]) =>
    tied.map((_, at) => value + step * ((at + 0.5) / tied.length - 0.5)),
  );
  return spread.sort((a, b) => a - b);
}

/**
 * Joins two quantiles or more by a monotone cubic of the value on the level's log-odds, and goes on straight beyond them,
 * so the tails fall exponentially. 10%, 50% and 90% at −ln 9, 0 and ln 9 give exactly the standard logistic distribution.
 * Without a `step`, equal quantiles put the probability between them on that one value.
 */
export function curveThrough(quantiles: Quantile[], step: number = 0): Curve {
  const values = spreadTies(quantiles, step);
  const knots = quantiles.map(({ level }, at) => ({ odds: logit(level), value: required(values[at], 'value') }));
  const knot = (at: number): (typeof knots)[number] => required(knots[at], 'quantile');
  const secants = knots.slice(1).map(({ odds, value }, at) => (value - knot(at).value) / (odds - knot(at).odds));
  // The harmonic mean of the neighbouring slopes never overshoots.
  const slopeAt = (at: number): number => {
    const [before, after] = [secants[at - 1] ?? secants[at] ?? 0, secants[at] ?? secants[at - 1] ?? 0];
    return before > 0 && after > 0 ? 2 / (1 / before + 1 / after) : 0;
  };
  const [first, last] = [knot(0), knot(knots.length - 1)];
  const [lowTail = 0, highTail = 0] = [secants.find(Boolean), secants.findLast(Boolean)];

  function valueOn(odds: number): number {
    if (odds <= first.odds) return first.value + (odds - first.odds) * lowTail;
    if (odds >= last.odds) return last.value + (odds - last.odds) * highTail;
    const at = knots.findIndex((one) => one.odds > odds) - 1;
    const [from, to] = [knot(at), knot(at + 1)];
    const width = to.odds - from.odds;
    const t = (odds - from.odds) / width;
    const bend = width * t * (1 - t) * (slopeAt(at) * (1 - t) - slopeAt(at + 1) * t);
    return from.value + (to.value - from.value) * t * t * (3 - 2 * t) + bend;
  }

  return {
    valueAt: (level) => valueOn(logit(level)),
    below(value, isIncluded = false) {
      let [low, high] = [-FAR, FAR];
      while (high - low > 1e-10) {
        const middle = (low + high) / 2;
        const reached = valueOn(middle);
        if (reached < value || (isIncluded && reached === value)) low = middle;
        else high = middle;
      }
      return fromLogOdds(low);
    },
  };
}
