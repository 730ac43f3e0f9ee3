import { z } from 'zod';
import { probability } from '../model/common.ts';
import type { EnsembleMethod } from '../model/derivation.ts';
import { quantiles } from '../model/forecast.ts';
import { combine } from '../scoring/combine.ts';
import { normalQuantile } from '../scoring/crps.ts';
import { quantile } from '../scoring/estimate.ts';
import { meanOf } from '../scoring/mean.ts';
import type { Quantile } from '../scoring/quantile-score.ts';

/** Far beyond any series, and small enough that no score overflows. */
export const LARGEST = 1e18;
const quantity = z.number().min(-LARGEST).max(LARGEST);

export const range = z
  .strictObject({
    low: quantity,
    high: quantity,
    growth: z
      .number()
      .min(1e-30)
      .max(1e30)
      .optional()
      .describe('On a logarithmic axis, how many times as wide a step is at the top as at the bottom'),
  })
  .refine(({ low, high, growth }) => low < high && growth !== 1, 'low must be under high, and growth cannot be 1');
export type Range = z.infer<typeof range>;

export const normal = z
  .strictObject({ mean: quantity, deviation: z.number().positive().max(LARGEST) })
  .describe('A normal distribution');
export const sampled = z.strictObject({ samples: z.array(quantity).min(2).max(10_000) });
export const byQuantiles = z
  .strictObject({ quantiles: quantiles.refine((all) => all.every(({ value }) => Math.abs(value) <= LARGEST)) })
  .describe('Nothing is assumed between them or beyond them');
export const cumulative = z.strictObject({
  cdf: z
    .array(probability)
    .min(2)
    .max(1001)
    .refine((all) => all.every((one, at) => one >= (all[at - 1] ?? 0)), 'the probabilities must not fall')
    .describe('At even steps along the range, both ends included'),
  range,
  isDiscrete: z.literal(true).optional().describe('Only the middle of each step can happen'),
});
export type Distribution = z.infer<typeof normal | typeof sampled | typeof byQuantiles | typeof cumulative>;

/** From 0 at the bottom of the range to 1 at the top. */
export function positionIn({ low, high, growth }: Range, value: number): number {
  const share = Math.min(1, Math.max(0, (value - low) / (high - low)));
  return growth === undefined ? share : Math.log1p(share * (growth - 1)) / Math.log(growth);
}

function valueIn({ low, high, growth }: Range, position: number): number {
  return low + (high - low) * (growth === undefined ? position : (growth ** position - 1) / (growth - 1));
}

/** The corners of the distribution function. */
export function pointsOf({ cdf, range: along, isDiscrete }: z.infer<typeof cumulative>): Quantile[] {
  const last = cdf.length - 1;
  const at = (step: number): number => valueIn(along, Math.min(last, Math.max(0, step)) / last);
  return cdf.flatMap((level, step) => (isDiscrete ? [-0.5, 0.5] : [0]).map((by) => ({ level, value: at(step + by) })));
}

/** On the line between two points, and the outermost one's beyond them. */
function between(points: Quantile[], level: number): number {
  const next = points.findIndex((point) => point.level >= level);
  const [low, high] = [points[next - 1], points.at(next)];
  if (!low || !high || high.level === level) return high?.value ?? Number.NaN;
  return low.value + ((high.value - low.value) * (level - low.level)) / (high.level - low.level);
}

/** The middles of a thousand equal steps of probability. */
export const STEPS = Array.from({ length: 1000 }, (_, step) => (step + 0.5) / 1000);
let standardQuantiles: number[] | undefined;

/** Of an answer in quantiles, ask only for its own levels, unless it is just to place it in a picture. */
export function valuesAt(answer: Distribution, levels: number[] = STEPS): number[] {
  if ('mean' in answer) {
    const standard = levels === STEPS ? (standardQuantiles ??= STEPS.map(normalQuantile)) : levels.map(normalQuantile);
    return standard.map((z) => answer.mean + z * answer.deviation);
  }
  if ('samples' in answer) {
    const sorted = Float64Array.from(answer.samples).sort();
    return levels.map((level) => sorted[Math.floor(level * sorted.length)] ?? Number.NaN);
  }
  const points = 'cdf' in answer ? pointsOf(answer) : answer.quantiles;
  return levels.map((level) => between(points, level));
}

/** 0.15000000000000002, as a program makes it, is the level 0.15. */
export function tidyLevel(level: number): number {
  return Math.round(level * 1e12) / 1e12;
}

/** Null for a whole distribution, which has them all. */
export function levelsOf(answer: Distribution): number[] | null {
  return 'quantiles' in answer ? answer.quantiles.map(({ level }) => tidyLevel(level)) : null;
}

/** The same, but that a median alone is a point forecast, with that value at every level, as forecast hubs score it. */
export function comparedLevelsOf(answer: Distribution): number[] | null {
  const levels = levelsOf(answer);
  return levels?.join() === '0.5' ? null : levels;
}

/** The levels that all of these have. Null if all are whole distributions. */
export function sharedLevels(lists: (number[] | null)[]): number[] | null {
  const [first, ...others] = lists.filter((levels) => levels !== null);
  return first?.filter((level) => others.every((levels) => levels.includes(level))) ?? null;
}

function inQuantiles(levels: number[], values: number[]): Distribution {
  return { quantiles: levels.map((level, at) => ({ level, value: values[at] ?? Number.NaN })) };
}

export function atLevels(answer: Distribution, levels: number[]): Distribution {
  return inQuantiles(levels, valuesAt(answer, levels));
}

/** Null where an answer in quantiles lacks one of its ends. */
export function centralInterval(answer: Distribution, level: number): [low: number, high: number] | null {
  const ends = [(1 - level) / 2, (1 + level) / 2].map(tidyLevel);
  if (!ends.every((end) => levelsOf(answer)?.includes(end) ?? true)) return null;
  const [low = Number.NaN, high = Number.NaN] =
    'samples' in answer ? ends.map((end) => quantile(Float64Array.from(answer.samples), end)) : valuesAt(answer, ends);
  return [low, high];
}

/** The mean where the answer has one, and else the median. */
export function centreOf(answer: Distribution): number {
  if ('mean' in answer) return answer.mean;
  return meanOf('samples' in answer ? answer.samples : valuesAt(answer, [0.5]));
}

/**
 * Takes the mean or median of the members' quantiles, level by level (Vincent's average), which keeps their sharpness
 * where a mixture would widen it. The mean of N(0, 1) and N(2, 3) is exactly N(1, 2). A value has no log-odds.
 */
export function poolDistributions(answers: Distribution[], method: EnsembleMethod): Distribution | null {
  const levels = sharedLevels(answers.map(levelsOf));
  if (method === 'log-odds' || levels?.length === 0) return null;
  if (method === 'mean' && answers.every((answer) => 'mean' in answer)) {
    return {
      mean: meanOf(answers.map(({ mean }) => mean)),
      deviation: meanOf(answers.map(({ deviation }) => deviation)),
    };
  }
  const members = answers.map((answer) => valuesAt(answer, levels ?? STEPS));
  const valuesOn = (step: number): number[] => members.map((own) => own[step] ?? Number.NaN);
  const pooled = (levels ?? STEPS).map((_, step) => combine(method, valuesOn(step)));
  return levels ? inQuantiles(levels, pooled) : { samples: pooled };
}

/** The gap between two answers' scores turns only where the distributions cross, and is level beyond them both. */
export function turningValues(answer: Distribution): number[] {
  if ('quantiles' in answer) return answer.quantiles.map(({ value }) => value);
  const within = valuesAt(answer).filter((_, step) => step % 20 === 10);
  if ('mean' in answer) return [...within, ...[-8, 8].map((z) => answer.mean + z * answer.deviation)];
  if ('cdf' in answer) return [...within, answer.range.low, answer.range.high];
  return [...within, Math.min(...answer.samples), Math.max(...answer.samples)];
}
