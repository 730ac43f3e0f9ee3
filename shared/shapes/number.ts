import { z } from 'zod';
import { label } from '../model/common.ts';
import { required } from '../model/errors.ts';
import { Exact } from '../model/exact.ts';
import { countOf, formatDay, formatQuantity } from '../model/format.ts';
import { DAY } from '../model/time.ts';
import { crpsPoints, empiricalCrps, normalCrps } from '../scoring/crps.ts';
import { NOT_NEGATIVE } from '../scoring/estimate.ts';
import { piecewiseCrps, type Quantile, weightedIntervalScore } from '../scoring/quantile-score.ts';
import { curveThrough } from './curve.ts';
import type { Spread } from './display.ts';
import {
  atLevels,
  byQuantiles,
  centralInterval,
  centreOf,
  comparedLevelsOf,
  cumulative,
  type Distribution,
  levelsOf,
  normal,
  pointsOf,
  poolDistributions,
  positionIn,
  range,
  sampled,
  sharedLevels,
  STEPS,
  tidyLevel,
  turningValues,
  valuesAt,
} from './distribution.ts';
import { dayOf, levelInWords, LEVELS, orderQuantiles, plainNumber, quantilesField, quantilesIn } from './quantiles.ts';
import { pooledMean, type Reply, type ShapeReply, Unreadable } from './reply.ts';
import { type AnswerScore, defineShape, type Observed } from './shape.ts';

const challengeRule = z.strictObject({
  shape: z.literal('number'),
  unit: label.optional(),
  scale: z.number().min(1e-12).describe('The CRPS that earns 50 points'),
});

const numberRule = challengeRule.partial({ scale: true }).extend({
  range: range.optional().describe('A value beyond it is scored as its nearest end'),
  isDate: z.literal(true).optional().describe('Values are in milliseconds since 1970, and scores in days'),
});
export type NumberRule = z.infer<typeof numberRule>;

const INTERVALS = [0.5, 0.8, 0.95];

function observedIn({ range: within }: NumberRule, observed: Observed): number {
  const value = Number(required(observed.value, 'value'));
  return within ? Math.min(within.high, Math.max(within.low, value)) : value;
}

type Axis = (value: number) => number;

/**
 * Where no scale was set, puts questions of any size on one footing. It depends on no answer and no outcome, so the scores
 * stay proper. The logarithm is that of Bosse and others (2023), mirrored below 0. A date has no natural 0, so
 * it is taken in years.
 */
function axisOf({ range: within, isDate }: NumberRule): Axis {
  if (isDate && !within) return (value) => value / (365 * DAY);
  return (value) => (within ? positionIn(within, value) : Math.sign(value) * Math.log1p(Math.abs(value)));
}

/** The weighted interval score of quantiles, and the CRPS of a whole distribution. */
function distance(answer: Distribution, observed: number, axis?: Axis): number {
  const place = axis ?? ((value) => value);
  const placed = (points: Quantile[]): Quantile[] => points.map(({ level, value }) => ({ level, value: place(value) }));
  if ('quantiles' in answer) return weightedIntervalScore(placed(answer.quantiles), place(observed));
  if ('cdf' in answer) return piecewiseCrps(placed(pointsOf(answer)), place(observed));
  if ('mean' in answer && !axis) return normalCrps(answer.mean, answer.deviation, observed);
  return empiricalCrps(('mean' in answer ? valuesAt(answer) : answer.samples).map(place), place(observed));
}

/** By the CRPS of the distribution that is drawn through them, since a WIS would fall with the levels that are left out. */
function pointsFor(quantiles: Quantile[], observed: number, scale: number | undefined): number | null {
  if (scale === undefined || quantiles.length < 2) return null;
  const curve = curveThrough(quantiles);
  return crpsPoints(
    empiricalCrps(
      STEPS.map((level) => curve.valueAt(level)),
      observed,
    ),
    scale,
  );
}

function score(rule: NumberRule, answer: Distribution, observed: Observed): Partial<AnswerScore> {
  const { scale, isDate } = rule;
  const value = observedIn(rule, observed);
  const plain = distance(answer, value);
  const scaled = scale === undefined ? distance(answer, value, axisOf(rule)) : plain / scale;
  const inUnit = isDate ? plain / DAY : plain;
  if ('quantiles' in answer)
    return { wis: inUnit, scaledWis: scaled, points: pointsFor(answer.quantiles, value, scale) };
  return { crps: inUnit, scaledCrps: scaled, points: scale === undefined ? null : crpsPoints(plain, scale) };
}

function describeScoring({ scale, range: within, isDate }: NumberRule): string {
  if (scale !== undefined) return `CRPS, shown as 100 × 2^(−CRPS/${scale}).`;
  const axis = within
    ? "the value's position in the question's range"
    : isDate
      ? 'the date in years'
      : 'log(1 + value)';
  return `The weighted interval score of quantiles, or the CRPS of a whole distribution. Ranks and verdicts take it on ${axis}.`;
}

function valueInWords(value: number, rule?: NumberRule): string {
  return rule?.isDate ? formatDay(value) : formatQuantity(value);
}

/** Quantiles show up to three of their own central intervals, and the usual ones where they have them all. */
function spreadOf(answer: Distribution): Spread {
  const given = (levels: number[]): Spread['intervals'] =>
    levels.flatMap((level) => {
      const ends = centralInterval(answer, level);
      return ends ? { level, range: ends } : [];
    });
  const usual = given(INTERVALS);
  const own = (levelsOf(answer) ?? []).flatMap((level) => (level > 0.5 ? tidyLevel(2 * level - 1) : []));
  return { centre: centreOf(answer), intervals: usual.length === INTERVALS.length ? usual : given(own).slice(-3) };
}

function inWords(answer: Distribution, rule?: NumberRule): string {
  if ('mean' in answer) return `${answer.mean} ± ${answer.deviation}`;
  const spell = (value: number): string => valueInWords(value, rule);
  if ('samples' in answer) {
    const { samples } = answer;
    return `${countOf(samples.length, 'sample')}, ${spell(Math.min(...samples))} to ${spell(Math.max(...samples))}`;
  }
  const own = levelsOf(answer) ?? [0.1, 0.5, 0.9];
  const levels = own.filter((_, at) => [0, Math.floor(own.length / 2), own.length - 1].includes(at));
  const parts = valuesAt(answer, levels).map((value, at) => {
    const level = levels[at] ?? 0;
    const [first = 0, last = 1] = 'cdf' in answer ? [answer.cdf[0], answer.cdf.at(-1)] : [];
    return `${levelInWords(level)}: ${level < first ? 'under ' : level > last ? 'over ' : ''}${spell(value)}`;
  });
  return parts.join(', ') + (own.length > levels.length ? ` (of ${own.length} quantiles)` : '');
}

function normalIn(reply: Reply): Distribution {
  const [mean, deviation] = ['mean', 'deviation'].map((name) => {
    const stated = plainNumber(reply.field(name));
    if (Number.isNaN(stated)) throw new Unreadable(`The reply's "${name}" is not one plain number.`);
    return stated;
  });
  const { data } = normal.safeParse({ mean, deviation });
  if (!data) throw new Unreadable('The deviation must be above 0, and both numbers of a plausible size.');
  return data;
}

const reply: ShapeReply<NumberRule, Distribution> = {
  fields: (_, rule) => ({ quantiles: quantilesField(rule) }),
  read: (rule, given) =>
    rule.isDate || given.has('quantiles') || !given.has('mean')
      ? { quantiles: quantilesIn(given, rule) }
      : normalIn(given),
  /** Quantiles are averaged level by level. Normals give the mean and deviation of their mixture. */
  pool(answers) {
    if (!answers.every((one) => 'mean' in one)) return required(poolDistributions(answers, 'mean'), 'shared level');
    const mean = pooledMean(answers.map((one) => one.mean));
    const variance = pooledMean(answers.map((one) => one.deviation ** 2 + (one.mean - mean) ** 2));
    return { mean, deviation: Math.sqrt(variance) };
  },
};

const SCALED =
  "over a challenge's frozen scale. Any other question's is taken on its range, or else on log(1 + value) or in years. Lower is better.";
const IN_UNIT = "In the question's own unit, or in days, so large questions outweigh small ones. Lower is better.";

export const numberShape = defineShape({
  title: 'Number',
  rule: numberRule,
  challengeRule,
  answers: [normal, sampled, byQuantiles, cumulative],
  forms: '{mean, deviation} or {samples}, or else {quantiles} or {cdf, range}',
  reply,
  scoring: 'crps',
  outcomes: () => [],
  probabilities: () => [],
  needsValue: () => true,
  outcomeOf: () => undefined,
  score,
  measures: {
    loss: { name: 'CRPS/scale', range: NOT_NEGATIVE, of: ({ scaledCrps, scaledWis }) => scaledCrps ?? scaledWis },
    extremes: (answers) => answers.flatMap(turningValues).map((value) => ({ value: String(value) })),
    levelsOf: comparedLevelsOf,
    alike(answers) {
      const levels = sharedLevels(answers.map(comparedLevelsOf));
      return levels ? answers.map((answer) => atLevels(answer, levels)) : answers;
    },
    shown: [
      {
        field: 'scaledCrps',
        name: 'CRPS/scale',
        meaning: `The distribution's distance from the value, ${SCALED}`,
      },
      {
        field: 'scaledWis',
        name: 'WIS/scale',
        meaning: `The weighted interval score of its quantiles, at its own levels, ${SCALED}`,
      },
      {
        field: 'points',
        name: 'Points',
        meaning: "100 × 2^(−CRPS/scale), Reckoner's own transform. Higher is better.",
      },
      { field: 'crps', name: 'CRPS', meaning: IN_UNIT, unless: 'points' },
      { field: 'wis', name: 'WIS', meaning: `The weighted interval score, as forecast hubs give it. ${IN_UNIT}` },
    ],
    intervals: {
      levels: INTERVALS,
      holds(rule, answer, observed, level) {
        const [ends, value] = [centralInterval(answer, level), observedIn(rule, observed)];
        return ends && value >= ends[0] && value <= ends[1];
      },
    },
    pool: (_, answers, method) => poolDistributions(answers, method),
  },
  describeOutcome: ({ unit, isDate }) => `The ${isDate ? 'date' : 'value'} itself${unit ? `, in ${unit}` : ''}.`,
  describeScoring,
  display: {
    hint: 'A value, with its spread',
    ruleFields: () => [
      { name: 'unit', label: 'Unit', kind: 'text', isOptional: true },
      { name: 'scale', label: 'Scale', kind: 'positive', hint: 'A typical miss. A CRPS of this size earns 50 points.' },
    ],
    toRule: (value) => ({ unit: value('unit') || undefined, scale: Number(value('scale')) }),
    answerFields: ({ isDate }) =>
      LEVELS.people.map((level) => ({
        name: String(level),
        label: levelInWords(level),
        kind: isDate ? 'date' : 'decimal',
        isOptional: !LEVELS.fewest.includes(level),
      })),
    toAnswer(rule, value) {
      const given = LEVELS.people.flatMap((level) => {
        const text = value(String(level));
        return text ? { level, value: rule.isDate ? dayOf(text) : Number(text) } : [];
      });
      return { quantiles: orderQuantiles(given, rule) };
    },
    fromAnswer({ isDate }, answer) {
      const levels = sharedLevels([LEVELS.people, levelsOf(answer)]) ?? [];
      const values = valuesAt(answer, levels).map((value) =>
        isDate ? formatDay(value) : new Exact('quantiles' in answer ? value : formatQuantity(value)).toFixed(),
      );
      return Object.fromEntries(levels.map((level, at) => [level, values[at]]));
    },
    inWords,
    valueInWords,
    spread: spreadOf,
  },
});
