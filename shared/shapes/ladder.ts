import { z } from 'zod';
import { UserError } from '../model/errors.ts';
import { Exact } from '../model/exact.ts';
import { fitIsotonic, predictIsotonic } from '../scoring/isotonic.ts';
import { sumOf } from '../scoring/mean.ts';
import type { Quantile } from '../scoring/quantile-score.ts';
import { type Curve, curveThrough } from './curve.ts';
import type { NumberRule } from './number.ts';

const bound = z.object({ value: z.number(), isIncluded: z.boolean() }).nullable().describe('Null on an open side');
export type Bound = NonNullable<z.infer<typeof bound>>;

const rung = z.object({
  market: z.string(),
  low: bound,
  high: bound,
  result: z.enum(['yes', 'no', 'void']).nullable(),
});
export type Rung = z.infer<typeof rung>;

/** Yes/no markets that are all thresholds, or all ranges, of one number or date. */
export const ladder = z.object({
  kind: z.enum(['thresholds', 'ranges']),
  isDate: z.literal(true).optional().describe('Values are in milliseconds since 1970'),
  unit: z.string().optional().describe('As the labels have it'),
  scale: z.enum(['thousands', 'millions', 'billions', 'trillions']).optional().describe('What the values count'),
  step: z.number().nullable().describe('The value is a multiple of this, where the markets show that'),
  rungs: z.array(rung).describe('From the lowest'),
});
export type Ladder = z.infer<typeof ladder>;

/** Where a bound parts the line, and whether a value exactly there lies below. */
type Cut = [value: number, isBelow: boolean];

/** In steps of 1, "above 3" and "4 or more" both part the line at 3.5. */
function cutAt({ value, isIncluded }: Bound, side: 'low' | 'high', step: number | null): Cut {
  const isBelow = isIncluded === (side === 'high');
  if (!step) return [value, isBelow];
  const steps = new Exact(value).div(step);
  return [(isBelow ? steps.floor().plus(0.5) : steps.ceil().minus(0.5)).times(step).toNumber(), isBelow];
}

type Span = [from: number, to: number];

/** The levels of the distribution at which a market resolves YES. */
function spanOf({ low, high }: Rung, curve: Curve, step: number | null): Span {
  return [low ? curve.below(...cutAt(low, 'low', step)) : 0, high ? curve.below(...cutAt(high, 'high', step)) : 1];
}

/** What is left of the levels, once the decided markets have ruled some out. */
function stillPossible(rungs: Rung[], spans: Span[]): Span[] {
  let left: Span[] = [[0, 1]];
  for (const [at, [from, to]] of spans.entries()) {
    const result = rungs[at]?.result;
    if (result !== 'yes' && result !== 'no') continue;
    const kept: Span[] =
      result === 'yes'
        ? [[from, to]]
        : [
            [0, from],
            [to, 1],
          ];
    left = left
      .flatMap(([start, end]) => kept.map(([low, high]): Span => [Math.max(start, low), Math.min(end, high)]))
      .filter(([start, end]) => start < end);
  }
  return left;
}

function boundsOf({ rungs }: Ladder): number[] {
  return rungs.flatMap(({ low, high }) => [low?.value ?? [], high?.value ?? []].flat());
}

const SLIP_OF_UNIT = 30;

/** 0.026 for 2.6%, or 12,000,000 where the markets count millions, would fill every market with a false certainty. */
function refuseOtherUnit(read: Ladder, quantiles: Quantile[]): void {
  const [marks, given] = [boundsOf(read), quantiles.map(({ value }) => value)].map((all) => all.map(Math.abs));
  const outweighs = (large: number[] = [], small: number[] = []): boolean =>
    Math.min(...large) > SLIP_OF_UNIT * Math.max(...small);
  if (!outweighs(marks, given) && !outweighs(given, marks)) return;
  const scale = read.scale ? `, which count ${read.scale}` : '';
  throw new UserError(`The quantiles are far from every market. Write them in the unit of the markets' names${scale}.`);
}

export interface Filled {
  /** By market. Those that are decided have none, but for ranges that have lost, which have 0. */
  probabilities: Map<string, number>;
  /** The probability of the values that decided markets rule out. The rest is scaled up to make it good. */
  ruledOut: number;
  /** The probability of the values that no range holds. */
  outside: number;
  /** The probability of less than a value, as the markets were filled from it. */
  below(value: number): number;
}

/** Rounding the levels, and not the differences between them, keeps the sum of the ranges exact. */
const round = (probability: number): number => Number(probability.toFixed(6));

/** The most that a market may depend on a step that nobody has stated. */
const STEP_DOUBT = 0.05;

/** With quantiles of 0, 1 and 3, "1 or more" has 50% if the value is continuous, and 73% if it is a count. */
function refuseUnknownStep(read: Ladder, quantiles: Quantile[]): void {
  const written = [...boundsOf(read), ...quantiles.map(({ value }) => value)];
  const step = Number(`1e-${Math.max(...written.map((value) => new Exact(value).decimalPlaces()))}`);
  const [smooth, stepped] = [curveThrough(quantiles), curveThrough(quantiles, step)];
  const width = ([from, to]: Span): number => to - from;
  const doubt = (one: Rung): number => Math.abs(width(spanOf(one, smooth, null)) - width(spanOf(one, stepped, step)));
  if (read.rungs.some((one) => one.result === null && doubt(one) > STEP_DOUBT))
    throw new UserError(
      `The probabilities depend on whether the value is reported in steps. Give the step, such as ${step}, or 0 if there is none.`,
    );
}

/** Each market's probability under one distribution. `statedStep` serves where the markets show none, and is 0 for no steps. */
export function fillLadder(read: Ladder, quantiles: Quantile[], statedStep?: number): Filled {
  const step = read.step ?? statedStep ?? null;
  const [lowest, highest] = [quantiles[0]?.value ?? 0, quantiles.at(-1)?.value ?? 0];
  if (quantiles.length < 3) throw new UserError('A ladder is filled from three quantiles or more.');
  if (lowest === highest) throw new UserError('The lowest and the highest quantile must differ.');
  if (read.step && statedStep && statedStep !== read.step)
    throw new UserError(`These markets show that the value comes in steps of ${read.step}, so give no other.`);
  if (step !== null && step < 0) throw new UserError('A step cannot be negative.');
  if (!read.isDate) refuseOtherUnit(read, quantiles);
  // No value is reported in whole millions.
  if (step === null && !read.scale) refuseUnknownStep(read, quantiles);

  const curve = curveThrough(quantiles, step ?? 0);
  // Ranges that start at 0 are of a count, so the curve's tail below 0 belongs to the first.
  const isCount = read.kind === 'ranges' && read.rungs[0]?.low?.value === 0 && lowest >= 0;
  const spans = read.rungs.map((one, at) => spanOf(isCount && at === 0 ? { ...one, low: null } : one, curve, step));
  const possible = stillPossible(read.rungs, spans);
  const possibleBelow = (level: number): number =>
    sumOf(possible.map(([from, to]) => Math.max(0, Math.min(level, to) - from)));
  const left = possibleBelow(1);
  if (left < 0.5) throw new UserError('Most of this distribution lies where decided markets have ruled the value out.');

  const given = (level: number): number => round(possibleBelow(level) / left);
  const probabilities = new Map(
    read.rungs.flatMap(({ market, result }, at) => {
      const [from = 0, to = 0] = spans[at] ?? [];
      const isStated = result === null || (result === 'no' && read.kind === 'ranges');
      return isStated ? [[market, round(given(to) - given(from))] as const] : [];
    }),
  );
  return {
    probabilities,
    ruledOut: 1 - left,
    outside: read.kind === 'ranges' ? round(given(spans[0]?.[0] ?? 0) + 1 - given(spans.at(-1)?.[1] ?? 1)) : 0,
    below: (value) => possibleBelow(curve.below(value)) / left,
  };
}

/** Prices of ranges that add up to more than this, or to less than its inverse, are too loose to be one distribution. */
const LOOSEST_SUM = 1.5;

/**
 * The distribution function that probabilities of the markets imply, at the ladder's bounds. Thresholds that contradict each
 * other are pooled, and ranges are scaled to add up to 1. It is empty where they say too little.
 */
export function impliedBy(
  { kind, rungs, step }: Ladder,
  probabilityOf: (market: string) => number | null | undefined,
): Quantile[] {
  const stated = rungs.map(
    ({ market, result }) => probabilityOf(market) ?? (result === 'yes' ? 1 : result === 'no' ? 0 : Number.NaN),
  );
  const place = (at: Bound, side: 'low' | 'high'): number => cutAt(at, side, step)[0];
  if (kind === 'ranges') {
    const total = sumOf(stated);
    if (!(total <= LOOSEST_SUM && total >= 1 / LOOSEST_SUM)) return [];
    const start = rungs[0]?.low;
    let sum = 0;
    const ends = rungs.flatMap(({ high }, at) => {
      sum += stated[at] ?? 0;
      return high ? { value: place(high, 'high'), level: Math.min(1, sum / total) } : [];
    });
    return start ? [{ value: place(start, 'low'), level: 0 }, ...ends] : ends;
  }
  const points = rungs.flatMap(({ low, high }, at) => {
    const yes = stated[at] ?? Number.NaN;
    if (Number.isNaN(yes)) return [];
    return low ? { x: place(low, 'low'), y: 1 - yes } : high ? { x: place(high, 'high'), y: yes } : [];
  });
  const fit = fitIsotonic(points);
  return points.length < 2 ? [] : points.map(({ x }) => ({ value: x, level: predictIsotonic(fit, x) }));
}

/** The question about one number or date that a ladder comes to. */
export function ruleOfLadder({ unit, scale, isDate }: Ladder): NumberRule {
  return { shape: 'number', unit: [unit, scale].filter(Boolean).join(', ') || undefined, isDate };
}
