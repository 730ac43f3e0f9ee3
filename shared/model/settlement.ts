import { z } from 'zod';
import { blobHash, correction, decimal, entryId, label, stamp } from './common.ts';

/** The end of a challenge: its outcome, or its cancellation. */
export const settlement = z.strictObject({
  challenge: entryId,
  status: z.enum(['settled', 'cancelled']),
  by: z.enum(['rule', 'person']),
  outcome: label.optional().describe('A direction, yes or no, or a category. Absent for a number'),
  value: decimal.optional().describe('What was observed'),
  reference: decimal.optional().describe('What a direction was measured from'),
  source: z
    .int()
    .nonnegative()
    .optional()
    .describe("The feed that gave the value: 0 is the rule's own, 1 its first fallback"),
  evidence: blobHash.optional().describe("The raw response, or a person's evidence"),
  reason: label.optional().describe('Why it was cancelled'),
  passedOver: z
    .array(z.strictObject({ source: z.int().nonnegative(), problem: label, evidence: blobHash.optional() }))
    .optional()
    .describe('The feeds that gave no value at the last try'),
  replaces: correction.optional(),
  written: stamp,
});
export type Settlement = z.infer<typeof settlement>;
