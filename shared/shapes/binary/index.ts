import { z } from 'zod';
import { decimal, probability } from '../../model/common.ts';
import { required } from '../../model/errors.ts';
import { isAbove } from '../../model/exact.ts';
import { combine } from '../../scoring/combine.ts';
import { scoreOutcomes } from '../outcomes.ts';
import { BRIER_LOSS, BRIER_SHOWN, defineShape } from '../shape.ts';
import { display } from './display.ts';
import { binaryReply } from './reply.ts';

export const binaryShape = defineShape({
  title: 'Yes/no',
  display,
  rule: z.strictObject({
    shape: z.literal('binary'),
    threshold: z
      .strictObject({ value: decimal, boundary: z.enum(['yes', 'no']).describe('Who owns a value exactly on it') })
      .optional()
      .describe('Yes is above it. Absent where a person names the outcome'),
  }),
  answers: [z.strictObject({ probability: probability.describe('Of yes') })],
  forms: '{probability}',
  reply: binaryReply,
  scoring: 'brier',
  outcomes: () => ['yes', 'no'],
  // The complement would mirror a reliability diagram.
  markets: ['yes'],
  probabilities: (_, answer) => [answer.probability, 1 - answer.probability],
  needsValue: ({ threshold }) => threshold !== undefined,
  outcomeOf({ threshold }, value) {
    const { value: cut, boundary } = required(threshold, 'threshold');
    return isAbove(value, cut, boundary === 'yes') ? 'yes' : 'no';
  },
  score: (_, answer, { outcome }) =>
    scoreOutcomes([answer.probability, 1 - answer.probability], outcome === 'yes' ? 0 : 1),
  measures: {
    loss: BRIER_LOSS,
    shown: [BRIER_SHOWN],
    pool: (_, answers, method) => ({
      probability: combine(
        method,
        answers.map((one) => one.probability),
      ),
    }),
  },
  describeOutcome: ({ threshold }) =>
    threshold
      ? `Yes if the value is above ${threshold.value}, and no if below. Exactly ${threshold.value} is ${threshold.boundary}.`
      : 'Yes or no.',
  describeScoring: () => 'Brier.',
});
