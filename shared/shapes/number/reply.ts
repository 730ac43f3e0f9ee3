import { z } from 'zod';
import type { Reply, ShapeReply } from '../reply.ts';
import { pooledMean, Unreadable } from '../reply.ts';
import { normal } from './distribution.ts';

function numberIn(reply: Reply, name: string): number {
  const stated = reply.field(name);
  const isPlain = typeof stated === 'string' && /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(stated.trim());
  if (!isPlain) throw new Unreadable(`The reply's "${name}" is not one plain number.`);
  return Number(stated);
}

export const numberReply: ShapeReply<unknown, z.infer<typeof normal>> = {
  fields: () => ({
    mean: {
      wording: "the mean of your normal distribution for the value, as a plain number in the question's unit",
      schema: { type: 'number' },
    },
    deviation: { wording: 'its standard deviation, as a plain number above 0', schema: { type: 'number' } },
  }),
  read(_, reply) {
    const { data } = normal.safeParse({ mean: numberIn(reply, 'mean'), deviation: numberIn(reply, 'deviation') });
    if (!data) throw new Unreadable('The deviation must be above 0, and both numbers of a plausible size.');
    return data;
  },
  /** The mean and deviation of their mixture, so that disagreement between samples widens it. */
  pool(answers) {
    const mean = pooledMean(answers.map((one) => one.mean));
    const variance = pooledMean(answers.map((one) => one.deviation ** 2 + (one.mean - mean) ** 2));
    return { mean, deviation: Math.sqrt(variance) };
  },
};
