import { fromLogOdds, logOdds } from './combine.ts';

/** A past forecast and what came of it. */
export interface Example {
  probability: number;
  /** The market's probability; NaN where it had none. */
  price: number;
  outcome: number;
  weight: number;
}

/** A straight line in log-odds. */
export interface Platt {
  slope: number;
  intercept: number;
}

interface Point {
  x: number;
  target: number;
  weight: number;
}

const MOST_STEPS = 100;
const SETTLED = 1e-9;
/** Keeps the step finite where every forecast is the same. */
const RIDGE = 1e-9;

function lossOf(points: Point[], { slope, intercept }: Platt): number {
  return points.reduce((loss, { x, target, weight }) => {
    const z = slope * x + intercept;
    return loss + weight * (Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - target * z);
  }, 0);
}

function newtonStep(points: Point[], { slope, intercept }: Platt): Platt {
  let [bySlope, byIntercept, xx, x1, one] = [0, 0, RIDGE, 0, RIDGE];
  for (const { x, target, weight } of points) {
    const fitted = fromLogOdds(slope * x + intercept);
    const curvature = weight * fitted * (1 - fitted);
    bySlope += weight * (target - fitted) * x;
    byIntercept += weight * (target - fitted);
    xx += curvature * x * x;
    x1 += curvature * x;
    one += curvature;
  }
  const determinant = xx * one - x1 * x1;
  return {
    slope: (one * bySlope - x1 * byIntercept) / determinant,
    intercept: (xx * byIntercept - x1 * bySlope) / determinant,
  };
}

/**
 * Logistic regression of the outcome on the forecast's log-odds. Platt's targets, (Y + 1)/(Y + 2) for a YES and
 * 1/(N + 2) for a NO, keep the line finite when the forecaster has never been wrong. A slope under 1 tempers it.
 */
export function fitPlatt(examples: Example[]): Platt {
  const yes = examples.reduce((sum, { outcome, weight }) => sum + outcome * weight, 0);
  const no = examples.reduce((sum, { outcome, weight }) => sum + (1 - outcome) * weight, 0);
  const points = examples.map(({ probability, outcome, weight }) => ({
    x: logOdds(probability),
    target: outcome === 1 ? (yes + 1) / (yes + 2) : 1 / (no + 2),
    weight,
  }));
  let fit = { slope: 0, intercept: Math.log((yes + 1) / (no + 1)) };
  let loss = lossOf(points, fit);
  for (let steps = 0, stride = 1; steps < MOST_STEPS; steps++) {
    const step = newtonStep(points, fit);
    const next = { slope: fit.slope + stride * step.slope, intercept: fit.intercept + stride * step.intercept };
    const gain = loss - lossOf(points, next);
    if (gain >= 0) [fit, loss] = [next, loss - gain];
    if (Math.abs(gain) < SETTLED) break;
    stride = gain >= 0 ? 1 : stride / 2;
  }
  return fit;
}

export function applyPlatt({ slope, intercept }: Platt, probability: number): number {
  return fromLogOdds(slope * logOdds(probability) + intercept);
}

export function blend(marketWeight: number, probability: number, price: number): number {
  return probability + marketWeight * (price - probability);
}

/** The market's share, from 0 to 1, that would have given the lowest Brier. 0 if the forecaster never differed from it. */
export function fitMarketWeight(examples: Example[]): number {
  let [along, spread] = [0, 0];
  for (const { probability, price, outcome, weight } of examples) {
    along += weight * (outcome - probability) * (price - probability);
    spread += weight * (price - probability) ** 2;
  }
  return spread === 0 ? 0 : Math.min(1, Math.max(0, along / spread));
}
