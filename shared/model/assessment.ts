import { z } from 'zod';
import { blobHash, entryId, label, stamp } from './common.ts';
import { outcome } from './resolution.ts';

const common = {
  assessor: entryId.describe('The forecaster version that was asked'),
  attempts: z.array(entryId),
  explanation: blobHash.optional(),
  written: stamp,
};

/** A model's word on a rationale, or on what it remembers of an event. Neither is a forecast. */
export const assessment = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('judge'),
    forecast: entryId,
    scores: z.record(label, z.int().min(1).max(5)).describe('By dimension'),
    ...common,
  }),
  z.strictObject({
    type: z.literal('recall'),
    question: entryId,
    recognised: z.boolean(),
    outcomes: z.array(outcome).describe('What it says happened'),
    ...common,
  }),
]);
