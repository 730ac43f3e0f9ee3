import { z } from 'zod';
import { blobHash, entryId, stamp } from './common.ts';
import { outcome } from './resolution.ts';

export const JUDGE_DIMENSIONS = ['sources', 'evidence', 'synthesis', 'alignment', 'uncertainty'] as const;
export type JudgeDimension = (typeof JUDGE_DIMENSIONS)[number];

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
    scores: z.record(z.enum(JUDGE_DIMENSIONS), z.int().min(1).max(5)),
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
