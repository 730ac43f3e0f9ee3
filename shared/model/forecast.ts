import { z } from 'zod';
import { arm, blobHash, contextMode, correction, entryId, instant, label, probability, stamp } from './common.ts';

export const forecast = z
  .strictObject({
    forecaster: entryId,
    round: entryId,
    probabilities: z
      .array(probability.nullable())
      .refine((values) => values.some((value) => value !== null), 'must answer at least one market')
      .describe("As stated, one for each market of the round's version of the event; null where unanswered"),
    statedAt: instant.optional().describe("A file's word for when it was made"),
    context: entryId.optional(),
    prompt: entryId.optional(),
    mode: contextMode.optional(),
    arm: arm.optional(),
    shown: z
      .strictObject({ sources: z.array(z.int().positive()), shortened: z.boolean() })
      .optional()
      .describe('Present if the context was cut to fit: the sources kept, and whether their text was cut too'),
    blind: z.literal(true).optional().describe("The app had never shown this person the event's prices or forecasts"),
    rationale: blobHash.optional(),
    cites: z.array(z.int().positive()).optional().describe("Positions in the context's sources, from 1"),
    baseRate: z.strictObject({ probability, referenceClass: label }).optional(),
    assumptions: z.array(label).optional(),
    attempts: z.array(entryId).optional().describe('The calls behind it'),
    sample: z.int().positive().optional().describe('Marks one member of a pool, which is kept and not scored alone'),
    members: z.array(entryId).optional().describe('The forecasts that this one pools'),
    revises: correction.optional(),
    written: stamp.optional(),
  })
  .refine((body) => !(body.written && body.statedAt), 'a forecast written here takes its time from its stamp');
export type Forecast = z.infer<typeof forecast>;
