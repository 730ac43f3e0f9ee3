import { z } from 'zod';
import { label } from '../../model/common.ts';
import { required } from '../../model/errors.ts';
import { crpsPoints, empiricalCrps, normalCrps } from '../../scoring/crps.ts';
import { defineShape } from '../shape.ts';
import { normal, sampled } from './distribution.ts';
import { numberReply } from './reply.ts';
import { display } from './display.ts';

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
  describeOutcome: ({ unit }) => `The value itself${unit ? `, in ${unit}` : ''}.`,
  describeScoring: ({ scale }) => `CRPS, shown as 100 × 2^(−CRPS/${scale}).`,
});
