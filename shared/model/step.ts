import { z } from 'zod';
import { blobHash, entryId, label, stamp } from './common.ts';

/** One call of a tool, whatever came of it. A model's call is an `attempt`. */
export const step = z.strictObject({
  forecaster: entryId.optional().describe('Absent where sources were gathered with no search model'),
  round: entryId,
  follows: entryId.optional().describe('The attempt or step before it in its job'),
  tool: label,
  input: blobHash.describe('Its arguments, as JSON'),
  output: blobHash.optional().describe('What the forecaster was given back, as JSON'),
  pages: z.array(entryId).optional().describe("The archive's pages that it returned"),
  costUsd: z.number().nonnegative().optional().describe("The service's fee"),
  latencyMs: z.int().nonnegative().optional(),
  error: label.optional(),
  retried: z.literal(true).optional().describe('It was stopped, and the queue was to run it again'),
  selfReported: z.literal(true).optional().describe('An outside agent says that it made this call'),
  written: stamp,
});
