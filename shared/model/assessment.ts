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

/** A model's judgement of a rationale or of what an agent saw, or what it remembers of an event. None is a forecast. */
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
  z.strictObject({
    type: z.literal('leak'),
    forecast: entryId,
    resolution: entryId.describe('The outcome that it was told'),
    part: z.int().positive().describe("Which part of the outputs of the forecast's steps it read"),
    parts: z.int().positive(),
    marks: z
      .array(
        z.strictObject({
          step: entryId,
          result: z.int().nonnegative().describe("Its place among the pages of that step's output, from 0"),
          passage: blobHash.optional().describe('Absent if the words that it gave are not there'),
        }),
      )
      .describe('What it says gives the outcome away'),
    ...common,
  }),
]);
