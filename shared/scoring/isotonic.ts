export interface WeightedPoint {
  x: number;
  y: number;
  /** 1 if absent. A point of no weight is passed over. */
  weight?: number;
}

/** A stretch of x, from one observed value to another, over which the fit is flat. */
export interface Step {
  from: number;
  to: number;
  value: number;
  weight: number;
}

/** Points that share an x must share a fitted value, so they are pooled before anything is compared. */
export function poolTies(xs: ArrayLike<number>, ys: ArrayLike<number>, weights?: ArrayLike<number>): Step[] {
  const ties = new Map<number, Step>();
  // Most probabilities are whole tenths of a point, and a list finds those far faster than a map of floats.
  const latest = Array.from<Step | undefined>({ length: 1001 });
  for (let at = 0; at < xs.length; at++) {
    const x = xs[at] ?? Number.NaN;
    const weight = weights?.[at] ?? 1;
    const level = (x * 1000 + 0.5) | 0;
    let tie = latest[level];
    if (tie?.from !== x) {
      tie = ties.get(x) ?? { from: x, to: x, value: 0, weight: 0 };
      ties.set(x, (latest[level] = tie));
    }
    tie.value += weight * (ys[at] ?? Number.NaN);
    tie.weight += weight;
  }
  for (const tie of ties.values()) tie.value /= tie.weight;
  return [...ties.values()].filter(({ weight }) => weight > 0).sort((a, b) => a.from - b.from);
}

/** Merges each step that fails to rise into the one before. The steps must be in order of x, and are used up. */
export function poolViolators(ordered: Step[]): Step[] {
  const steps: Step[] = [];
  for (const step of ordered) {
    for (let last = steps.at(-1); last && last.value >= step.value; last = steps.at(-1)) {
      const weight = last.weight + step.weight;
      step.value = (last.value * last.weight + step.value * step.weight) / weight;
      step.weight = weight;
      step.from = last.from;
      steps.pop();
    }
    steps.push(step);
  }
  return steps;
}

/**
 * The non-decreasing function nearest to the points in weighted least squares, by pooling adjacent violators.
 * Its values stay within those of y. Outcomes 0, 1, 0, 1 at x = 1, 2, 3, 4 give 0, 0.5, 0.5, 1.
 */
export function fitIsotonic(points: WeightedPoint[]): Step[] {
  const column = (name: keyof WeightedPoint): number[] => points.map((point) => point[name] ?? 1);
  return poolViolators(poolTies(column('x'), column('y'), column('weight')));
}

/** The fit at any x: a straight line between steps, and level beyond the ends. NaN if nothing was fitted. */
export function predictIsotonic(steps: Step[], x: number): number {
  let [low, high] = [0, steps.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((steps[middle]?.to ?? x) < x) low = middle + 1;
    else high = middle;
  }
  const [before, step] = [steps[low - 1], steps[low]];
  if (!step) return Number.NaN;
  if (!before || x >= step.from) return step.value;
  return before.value + ((step.value - before.value) * (x - before.to)) / (step.from - before.to);
}
