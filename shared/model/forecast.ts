import { z } from 'zod';
import {
  again,
  arm,
  blobHash,
  contextMode,
  correction,
  entryId,
  instant,
  label,
  probability,
  stamp,
  storedText,
} from './common.ts';

export const citedSource = z
  .strictObject({ title: storedText.optional(), url: storedText.optional() })
  .refine(({ title, url }) => title ?? url, 'a source needs a title or an address');

export const baseRate = z.strictObject({ probability, referenceClass: storedText });

export const quantiles = z
  .array(z.strictObject({ level: z.number().gt(0).lt(1), value: z.number() }))
  .min(1)
  .max(201)
  .refine(
    (all) =>
      all.slice(1).every(({ level, value }, at) => level > (all[at]?.level ?? 0) && value >= (all[at]?.value ?? 0)),
    'levels must rise, and values must not fall',
  );

/** What stands behind a forecast, whatever its question. */
export const forecastNotes = z.strictObject({
  rationale: blobHash.optional(),
  sources: z.array(citedSource).optional().describe('What the forecaster says that it read, beside any context'),
  baseRate: baseRate.optional(),
  assumptions: z.array(storedText).optional(),
  blind: z.literal(true).optional().describe("The app had never shown this person the event's prices or forecasts"),
  attempts: z.array(entryId).optional().describe('The model calls behind it'),
  revises: correction
    .partial({ reason: true })
    .optional()
    .describe("The forecaster's previous forecast. One with no reason is not an explicit revision"),
});

export const forecast = z
  .strictObject({
    forecaster: entryId,
    round: entryId.describe('A round, or a frozen question, which is its own'),
    probabilities: z
      .array(probability.nullable())
      .describe("As stated, one for each market of the round's version of the event; null where unanswered"),
    answer: z
      .looseObject({})
      .optional()
      .describe("As stated in the form of the question's shape. The probabilities then follow from it"),
    quantiles: quantiles
      .optional()
      .describe('The distribution that the probabilities were read from. A date is in milliseconds since 1970'),
    step: z
      .number()
      .nonnegative()
      .optional()
      .describe('With `quantiles`: the value was stated to be a multiple of this, or with 0 to be continuous'),
    statedAt: instant.optional().describe('When it was made, according to its file'),
    standsUntil: instant
      .optional()
      .describe('When a file says that it was withdrawn or expired, with none to follow it'),
    context: entryId.optional(),
    prompt: entryId.optional(),
    mode: contextMode.optional(),
    arm: arm.optional(),
    shown: z
      .strictObject({ sources: z.array(z.int().positive()), shortened: z.boolean() })
      .optional()
      .describe('Present if the context was cut to fit: the sources kept, and whether their text was cut too'),
    ...forecastNotes.shape,
    cites: z.array(z.int().positive()).optional().describe("Positions in the context's sources, from 1"),
    steps: z.array(entryId).optional().describe('The tool calls behind it'),
    sealed: z.boolean().optional().describe('For a command: it ran with no network, and no sight of the workspace'),
    selfReportedCostUsd: z.number().nonnegative().optional().describe('What an outside agent says that it spent'),
    modelVersion: label.optional().describe('The model that an outside agent says it used'),
    promptVersion: label.optional(),
    sample: z.int().positive().optional().describe('Marks one member of a pool, which is kept and not scored alone'),
    repeat: z.int().positive().optional().describe('How many members of a crowd gave the same answer before this one'),
    members: z.array(entryId).optional().describe('The forecasts that this one pools'),
    again,
    written: stamp.optional(),
  })
  .refine((body) => body.answer !== undefined || body.probabilities.some((value) => value !== null), {
    path: ['probabilities'],
    error: 'must answer at least one market',
  })
  .refine((body) => !(body.written && body.statedAt), 'a forecast written here takes its time from its stamp')
  .refine((body) => !body.standsUntil || body.statedAt, 'only a forecast with a stated time has a stated end');
export type Forecast = z.infer<typeof forecast>;
