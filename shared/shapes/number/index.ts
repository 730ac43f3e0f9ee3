import { z } from 'zod';
import { label } from '../../model/common.ts';
import { required } from '../../model/errors.ts';
import { crpsPoints, empiricalCrps, normalCrps } from '../../scoring/crps.ts';
import { NOT_NEGATIVE } from '../../scoring/estimate.ts';
import { defineShape } from '../shape.ts';
import { display } from './display.ts';
import { INTERVALS, isInside, normal, sampled } from './distribution.ts';
import { poolDistributions } from './pool.ts';
import { numberReply } from './reply.ts';

export const numberShape = defineShape({
  title: 'Number',
  display,
  rule: z.strictObject({
    shape: z.literal('number'),
    unit: label.optional(),
    scale: z.number().min(1e-12).describe('The CRPS that earns 50 points'),
  }),
  answers: [normal, sampled],
  forms: '{mean, deviation} or {samples}',
  reply: numberReply,
  scoring: 'crps',
  outcomes: () => [],
  probabilities: () => [],
  needsValue: () => true,
  outcomeOf: () => undefined,
  score({ scale }, answer, observed) {
    const value = Number(required(observed.value, 'value'));
    const crps =
      'mean' in answer ? normalCrps(answer.mean, answer.deviation, value) : empiricalCrps(answer.samples, value);
    return { crps, scaledCrps: crps / scale, points: crpsPoints(crps, scale) };
  },
  measures: {
    loss: { name: 'CRPS/scale', range: NOT_NEGATIVE, of: ({ scaledCrps }) => scaledCrps },
    shown: [
      {
        field: 'scaledCrps',
        name: 'CRPS/scale',
        meaning: "The distribution's distance from the value, over the challenge's frozen scale. Lower is better.",
      },
      {
        field: 'points',
        name: 'Points',
        meaning: "100 × 2^(−CRPS/scale), Reckoner's own transform. Higher is better.",
      },
    ],
    intervals: {
      levels: INTERVALS.map(({ level }) => level),
      countHolding: (answer, { value }) => INTERVALS.filter((one) => isInside(answer, Number(value), one)).length,
    },
    pool: (_, answers, method) => poolDistributions(answers, method),
  },
  describeOutcome: ({ unit }) => `The value itself${unit ? `, in ${unit}` : ''}.`,
  describeScoring: ({ scale }) => `CRPS, shown as 100 × 2^(−CRPS/${scale}).`,
});
