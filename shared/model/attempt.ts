import { z } from 'zod';
import { arm, blobHash, contextMode, entryId, label, stamp } from './common.ts';

/** One call to a model, whatever came of it. */
export const attempt = z.strictObject({
  forecaster: entryId,
  purpose: z.enum(['forecast', 'repair', 'research', 'assessment', 'challenge']),
  round: entryId.optional(),
  context: entryId.optional(),
  prompt: entryId.optional(),
  mode: contextMode.optional(),
  arm: arm.optional(),
  request: blobHash.describe('The body that was sent, without headers'),
  reply: blobHash.optional().describe('The raw reply, if one came'),
  servedModel: label.optional().describe('The model that the server says answered'),
  inputTokens: z.int().nonnegative().optional(),
  outputTokens: z.int().nonnegative().optional(),
  costUsd: z.number().nonnegative().optional().describe('Absent if the price or the usage is unknown'),
  latencyMs: z.int().nonnegative(),
  error: label.optional().describe('Why the call gave no usable answer'),
  written: stamp,
});
export type Attempt = z.infer<typeof attempt>;
