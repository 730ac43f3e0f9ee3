import { z } from 'zod';
import {
  again,
  blobHash,
  correction,
  decimal,
  digest,
  entryId,
  instant,
  label,
  probability,
  stamp,
  storedText,
} from './common.ts';

export const result = z.enum(['yes', 'no', 'void']);
export type Result = z.infer<typeof result>;

export const outcome = z.strictObject({
  market: label.describe("The market's id"),
  result,
  payout: probability.optional().describe('What YES paid, where a void market settled in part'),
  closedAt: instant.optional().describe('When this market closed or was decided, if ahead of its event'),
});
export type Outcome = z.infer<typeof outcome>;

/** How a question with a shape ended. Its markets' outcomes follow from this. */
export const ending = z.strictObject({
  by: z.enum(['rule', 'person']).optional(),
  outcome: label.optional().describe('A direction, yes or no, or a category. Absent for a number'),
  value: decimal.optional().describe('What was observed. A date is in milliseconds since 1970'),
  reference: decimal.optional().describe('What a direction was measured from'),
  source: z
    .int()
    .nonnegative()
    .optional()
    .describe("The feed that gave the value: 0 is the resolver's own, 1 its first fallback"),
  cancelled: z.literal(true).optional().describe('It is over, and nothing is scored'),
  reason: storedText.optional().describe('Why it was cancelled'),
  passedOver: z
    .array(z.strictObject({ source: z.int().nonnegative(), problem: storedText, evidence: blobHash.optional() }))
    .optional()
    .describe('The feeds that gave no value at the last try'),
});

/** All that is final about an event so far. Each resolution states the whole, and names the one that it replaces. */
export const resolution = z.strictObject({
  question: entryId.describe('The version of the rule that was applied'),
  outcomes: z
    .array(outcome)
    .refine((all) => new Set(all.map(({ market }) => market)).size === all.length, 'a market has one outcome'),
  closedAt: instant.optional().describe('When the whole event actually closed. It serves scoring alone'),
  knownAt: instant.optional().describe("When the whole event's outcome became known"),
  ...ending.shape,
  evidence: blobHash.optional().describe('The raw record that it was read from'),
  replaces: correction.optional(),
  again,
  written: stamp.optional(),
});
export type Resolution = z.infer<typeof resolution>;

/** The event's venue or publisher was asked, and no resolution records its answer. */
export const check = z.strictObject({
  question: entryId,
  outcomes: z.array(outcome).optional().describe("The venue's results, where the owner's or a file's stand instead"),
  file: digest.optional().describe("The publisher's file that lists the event as open"),
  written: stamp.optional(),
});
