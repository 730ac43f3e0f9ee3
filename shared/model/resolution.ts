import { z } from 'zod';
import { blobHash, correction, entryId, instant, label, probability, stamp } from './common.ts';

export const result = z.enum(['yes', 'no', 'void']);
export type Result = z.infer<typeof result>;

export const outcome = z.strictObject({
  market: label.describe("The market's id"),
  result,
  payout: probability.optional().describe('What YES paid, where a void market settled in part'),
  closedAt: instant.optional().describe('When this market closed or was decided, if ahead of its event'),
});
export type Outcome = z.infer<typeof outcome>;

/** All that is final about an event so far. Each resolution states the whole, and names the one that it replaces. */
export const resolution = z.strictObject({
  question: entryId.describe('The version of the rule that was applied'),
  outcomes: z
    .array(outcome)
    .refine((all) => new Set(all.map(({ market }) => market)).size === all.length, 'a market has one outcome'),
  closedAt: instant.optional().describe('When the whole event actually closed. It serves scoring alone'),
  knownAt: instant.optional().describe("When the whole event's outcome became known"),
  evidence: blobHash.optional().describe('The raw record that it was read from'),
  replaces: correction.optional(),
  written: stamp.optional(),
});
export type Resolution = z.infer<typeof resolution>;
