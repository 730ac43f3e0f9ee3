import { z } from 'zod';
import { label, probability } from '../model/common.ts';
import type { EnsembleMethod } from '../model/derivation.ts';
import { required } from '../model/errors.ts';
import { formatPercent } from '../model/format.ts';
import { withoutOverrides } from '../model/overrides.ts';
import { brier } from '../scoring/brier.ts';
import { combine } from '../scoring/combine.ts';
import { exclusiveConsistency } from '../scoring/consistency.ts';
import { meanOf, sumOf } from '../scoring/mean.ts';
import { PROBABILITY, schemaByMarket, type ShapeReply, Unreadable } from './reply.ts';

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
  if (exclusiveConsistency([sum]) === 1) return null;
  return `The probabilities add up to ${Number((sum * 100).toFixed(2))}%, and exactly one outcome will happen.`;
}

/** The ledger keeps them by name, so the rule's order is lost. Likeliest first survives a clipped cell. */
export function chancesInWords(stated: Record<string, number>): string {
  return Object.entries(stated)
    .sort(([, a], [, b]) => b - a)
    .map(([outcome, probability]) => `${withoutOverrides(outcome)} ${formatPercent(probability)}`)
    .join(', ');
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

type ByOutcome = z.infer<typeof byOutcome>;

/** The reply of a shape whose answer is a probability for each outcome. */
export function replyByOutcome<Rule>(outcomesIn: (rule: Rule) => string[], advice = ''): ShapeReply<Rule, ByOutcome> {
  const wording = `an object that maps every outcome, exactly as quoted above, to a decimal between 0 and 1. Exactly one will happen, so they add up to 1${advice}`;
  return {
    fields: (names) => ({ probabilities: { wording, schema: schemaByMarket(names, PROBABILITY) } }),
    read(rule, reply) {
      const [outcomes, stated] = [outcomesIn(rule), reply.probabilities()];
      const probabilities = Object.fromEntries(outcomes.map((name, at) => [name, required(stated[at], name)]));
      if (faultInProbabilities(outcomes, probabilities)) throw new Unreadable('The probabilities must add up to 1.');
      return { probabilities };
    },
    pool(answers, pooling) {
      const names = Object.keys(required(answers[0], 'answer').probabilities);
      const stated = names.map((name) => answers.map((one) => required(one.probabilities[name], name)));
      const pooled = pooling(stated, true);
      return { probabilities: Object.fromEntries(names.map((name, at) => [name, required(pooled[at], name)])) };
    },
  };
}

/** Pools each outcome by itself, then scales them to add up to 1, as medians and log-odds do not. Null if all are 0. */
export function poolOutcomes(outcomes: string[], stated: number[][], method: EnsembleMethod): ByOutcome | null {
  const statedFor = (at: number): number[] => stated.map((one) => required(one[at], 'probability'));
  const pooled = outcomes.map((_, at) => combine(method, statedFor(at)));
  const sum = sumOf(pooled);
  if (sum === 0) return null;
  return { probabilities: Object.fromEntries(outcomes.map((outcome, at) => [outcome, (pooled[at] ?? 0) / sum])) };
}
