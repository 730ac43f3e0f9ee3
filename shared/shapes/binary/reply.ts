import { required } from '../../model/errors.ts';
import type { ShapeReply } from '../reply.ts';
import { PROBABILITY, pooledMean } from '../reply.ts';

export const binaryReply: ShapeReply<unknown, { probability: number }> = {
  fields: () => ({
    probability: { wording: 'the probability of yes, as a decimal between 0 and 1', schema: PROBABILITY },
  }),
  read: (_, reply) => ({ probability: required(reply.probabilities()[0], 'probability') }),
  pool: (answers) => ({ probability: pooledMean(answers.map(({ probability }) => probability)) }),
};
