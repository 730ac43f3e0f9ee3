import { z } from 'zod';
import { direction, outcomesOf, type Rule, type Shape } from './challenge.ts';
import { blobHash, entryId, label, probability, stamp } from './common.ts';

/** Far beyond any series, and small enough that no score overflows. */
const LARGEST = 1e18;
const SUM_TOLERANCE = 0.02 + 1e-9;
const quantity = z.number().min(-LARGEST).max(LARGEST);

const FORMS: Record<Shape, string> = {
  direction: '{direction, confidence} or {probabilities: {bullish, neutral, bearish}}',
  number: '{mean, deviation} or {samples}',
  binary: '{probability}',
  category: '{probabilities: {category: probability}}',
};

export const answer = z.union(
  [
    z.strictObject({ direction, confidence: probability }),
    z.strictObject({ probabilities: z.record(label, probability).describe('By direction or category') }),
    z.strictObject({ mean: quantity, deviation: z.number().positive().max(LARGEST) }).describe('A normal distribution'),
    z.strictObject({ samples: z.array(quantity).min(2).max(10_000) }),
    z.strictObject({ probability: probability.describe('Of yes') }),
  ],
  { error: `Expected ${Object.values(FORMS).join(', or ')}, with probabilities from 0 to 1` },
);
export type Answer = z.infer<typeof answer>;

export const citedSource = z
  .strictObject({ title: label.optional(), url: label.optional() })
  .refine(({ title, url }) => title ?? url, 'a source needs a title or an address');
export type CitedSource = z.infer<typeof citedSource>;

export const baseRate = z.strictObject({ probability, referenceClass: label });

/** A forecaster's answer to a challenge. Whether it was late follows from its stamp. */
export const submission = z.strictObject({
  challenge: entryId,
  forecaster: entryId,
  answer,
  rationale: blobHash.optional(),
  sources: z.array(citedSource).optional(),
  baseRate: baseRate.optional(),
  assumptions: z.array(label).optional(),
  blind: z.literal(true).optional().describe("The app had never shown this person another's answer"),
  attempts: z.array(entryId).optional().describe('The model calls behind it'),
  revises: z
    .strictObject({ id: entryId, reason: label.optional() })
    .optional()
    .describe("The forecaster's previous submission. One with no reason is not an explicit revision"),
  written: stamp,
});

function faultInProbabilities(rule: Rule, stated: Record<string, number>): string | null {
  const outcomes = outcomesOf(rule);
  const unknown = Object.keys(stated).find((name) => !outcomes.includes(name));
  if (unknown !== undefined) return `"${unknown}" is not one of ${outcomes.join(', ')}.`;
  const missing = outcomes.find((name) => !Object.hasOwn(stated, name));
  if (missing !== undefined) return `"${missing}" has no probability.`;
  const values = Object.values(stated).toSorted((a, b) => b - a);
  const sum = values.reduce((total, value) => total + value);
  if (Math.abs(sum - 1) > SUM_TOLERANCE) {
    return `The probabilities add up to ${Number((sum * 100).toFixed(2))}%, and exactly one outcome will happen.`;
  }
  const isTied = rule.shape === 'direction' && values[0] === values[1];
  return isTied ? 'Two directions share the largest probability, so there is no call. Name one direction.' : null;
}

/** Why an answer does not fit a rule, or null if it does. */
export function faultInAnswer(rule: Rule, given: Answer): string | null {
  const takesProbabilities = rule.shape === 'direction' || rule.shape === 'category';
  if ('probabilities' in given && takesProbabilities) return faultInProbabilities(rule, given.probabilities);
  const fits = {
    direction: 'direction' in given,
    number: 'mean' in given || 'samples' in given,
    binary: 'probability' in given,
    category: false,
  };
  return fits[rule.shape] ? null : `This challenge is answered with ${FORMS[rule.shape]}.`;
}
