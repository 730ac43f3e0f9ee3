import { z } from 'zod';
import { decimal, probability } from '../../model/common.ts';
import { UserError } from '../../model/errors.ts';
import { Exact } from '../../model/exact.ts';
import { period } from '../../model/resolver.ts';
import { directionPoints } from '../../scoring/direction.ts';
import { byOutcome, faultInProbabilities, inOrderOf, poolOutcomes, scoreOutcomes } from '../outcomes.ts';
import { BRIER_SHOWN, defineShape } from '../shape.ts';
import { display } from './display.ts';
import { directionReply } from './reply.ts';

export const direction = z.enum(['bullish', 'neutral', 'bearish']);
export type Direction = z.infer<typeof direction>;

export const POINTS_CAVEAT = 'Direction points reward claiming certainty, so read the Brier score beside them.';

const call = z.strictObject({ direction, confidence: probability });

/** A call leaves (1 − c)/2 to each other direction. */
function spread(answer: z.infer<typeof call | typeof byOutcome>): number[] {
  if ('probabilities' in answer) return inOrderOf(direction.options, answer.probabilities);
  return direction.options.map((one) => (one === answer.direction ? answer.confidence : (1 - answer.confidence) / 2));
}

export const directionShape = defineShape({
  title: 'Direction',
  display,
  rule: z.strictObject({
    shape: z.literal('direction'),
    reference: z
      .union([z.strictObject({ value: decimal }), z.strictObject({ period })])
      .describe('A stated price, or the period whose value is read at settlement, from the source that settles'),
    bandPercent: decimal.describe('The half-width of the neutral band, in percent of the reference'),
    boundary: z.enum(['neutral', 'move']).describe('Who owns a move exactly on the band'),
  }),
  answers: [call, byOutcome],
  forms: '{direction, confidence} or {probabilities: {bullish, neutral, bearish}}',
  reply: directionReply(direction.options),
  scoring: 'confidence-points',
  faultInRule({ bandPercent, reference }, forecastPeriod) {
    if (new Exact(bandPercent).lt(0)) return 'The neutral band cannot be negative.';
    if ('value' in reference)
      return new Exact(reference.value).isZero() ? 'A move in percent needs a reference other than 0.' : null;
    const isEarlier = !forecastPeriod || reference.period < forecastPeriod;
    return isEarlier ? null : 'The reference must be from a period before the one that is forecast.';
  },
  faultInAnswer(_, answer) {
    if ('direction' in answer) return null;
    const [largest, next] = Object.values(answer.probabilities).toSorted((a, b) => b - a);
    return (
      faultInProbabilities(direction.options, answer.probabilities) ??
      (largest === next
        ? 'Two directions share the largest probability, so there is no call. Name one direction.'
        : null)
    );
  },
  outcomes: () => direction.options,
  probabilities: (_, answer) => spread(answer),
  needsValue: () => true,
  reference: (rule) => rule.reference,
  outcomeOf({ bandPercent, boundary }, value, reference) {
    if (reference === undefined) throw new UserError('Give the reference value too.');
    const move = new Exact(value).minus(reference);
    const beyondBand = move.abs().times(100).comparedTo(new Exact(reference).abs().times(bandPercent));
    if (move.isZero() || beyondBand < 0 || (beyondBand === 0 && boundary === 'neutral')) return 'neutral';
    return move.isPositive() ? 'bullish' : 'bearish';
  },
  score(_, answer, { outcome }) {
    const stated = spread(answer);
    const scores = scoreOutcomes(stated, direction.options.indexOf(direction.parse(outcome)));
    const [correct, confidence] =
      'direction' in answer ? [answer.direction === outcome, answer.confidence] : [scores.correct, Math.max(...stated)];
    return { ...scores, correct, points: directionPoints(confidence, correct) };
  },
  measures: {
    loss: {
      name: 'Points lost',
      range: [0, 100],
      caveat: POINTS_CAVEAT,
      of: ({ points }) => (points === null ? null : 100 - points),
    },
    shown: [
      {
        field: 'points',
        name: 'Points',
        meaning: '50 + 50 × confidence if right, 50 − 50 × confidence if wrong. Higher is better.',
      },
      BRIER_SHOWN,
    ],
    pool: (_, answers, method) => poolOutcomes(direction.options, answers.map(spread), method),
  },
  describeOutcome({ reference, bandPercent: band, boundary }) {
    const from = 'value' in reference ? reference.value : `the same source's value for ${reference.period}`;
    const owner = boundary === 'neutral' ? 'neutral' : 'bullish or bearish';
    return `Bullish if the value is more than ${band}% above ${from}, bearish if more than ${band}% below, and neutral between. A move of exactly ${band}% is ${owner}.`;
  },
  describeScoring: () => '50 + 50 × confidence if right, 50 − 50 × confidence if wrong, with Brier beside it.',
});
