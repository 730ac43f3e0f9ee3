import { z } from 'zod';
import { label, probability } from '../model/common.ts';
import { required } from '../model/errors.ts';
import { brier } from '../scoring/brier.ts';
import { meanOf, sumOf } from '../scoring/mean.ts';

const SUM_TOLERANCE = 0.02 + 1e-9;

export const byOutcome = z.strictObject({
  probabilities: z.record(label, probability).describe('By direction or category'),
});

/** Why these are not the probabilities of exactly one of `outcomes` happening, or null. */
export function faultInProbabilities(outcomes: string[], stated: Record<string, number>): string | null {
  const unknown = Object.keys(stated).find((name) => !outcomes.includes(name));
  if (unknown !== undefined) return `"${unknown}" is not one of ${outcomes.join(', ')}.`;
  const missing = outcomes.find((name) => !Object.hasOwn(stated, name));
  if (missing !== undefined) return `"${missing}" has no probability.`;
  const sum = sumOf(Object.values(stated).toSorted((a, b) => b - a));
  if (Math.abs(sum - 1) <= SUM_TOLERANCE) return null;
  return `The probabilities add up to ${Number((sum * 100).toFixed(2))}%, and exactly one outcome will happen.`;
}

export function inOrderOf(outcomes: string[], stated: Record<string, number>): number[] {
  return outcomes.map((outcome) => required(stated[outcome], `probability of ${outcome}`));
}

/** Brier over the outcomes, and whether the one that happened was the likeliest. A tie is no call. */
export function scoreOutcomes(stated: number[], happened: number): { brier: number; correct: boolean } {
  const largest = Math.max(...stated);
  return {
    brier: meanOf(stated.map((one, index) => brier(one, Number(index === happened)))),
    correct: stated.indexOf(largest) === happened && stated.lastIndexOf(largest) === happened,
  };
}
