import { z } from 'zod';
import { modelId } from './addresses.ts';
import { arm, blobHash, contextMode, entryId, instant, label, probability, stamp, storedText } from './common.ts';

export const callFailure = z.strictObject({
  kind: z
    .enum([
      'limited',
      'unavailable',
      'unreachable',
      'timeout',
      'stopped',
      'exhausted',
      'denied',
      'absent',
      'overflow',
      'rejected',
    ])
    .describe(
      'The first five may pass. `exhausted` (no credit or quota), `denied` and `absent` would meet every call, and the last two only this one',
    ),
  mayBeBilled: z.boolean().describe('The provider may have done the work, and charged for it'),
  window: z.number().optional().describe('For an overflow, the context window that the server states'),
  promptTokens: z.number().optional().describe("For an overflow, the prompt's size as the server counts it"),
});

/** What an agent believed after a reply. */
const belief = z.strictObject({
  probabilities: z.array(probability.nullable()).describe('As in a forecast'),
  text: blobHash.describe('Its evidence and open questions'),
});

/** One call to a model, whatever came of it. */
export const attempt = z.strictObject({
  forecaster: entryId,
  purpose: z
    .enum(['forecast', 'repair', 'research', 'assessment', 'challenge', 'gateway'])
    .describe(
      '`gateway` is an outside agent’s call of the model that it uses. Only format 1 has `challenge`, with no round',
    ),
  round: entryId.optional(),
  follows: entryId.optional().describe('The attempt or step before it in its job'),
  context: entryId.optional(),
  prompt: entryId.optional(),
  mode: contextMode.optional(),
  arm: arm.optional(),
  request: blobHash.describe('The body that was sent, without headers'),
  reply: blobHash.optional().describe('The raw reply, if one came'),
  stderr: blobHash.optional().describe('The end of what a command wrote there. Its stdout is the reply'),
  sealed: z.boolean().optional().describe('For a command: it ran with no network, and no sight of the workspace'),
  servedModel: modelId.optional().describe('The model that the server says answered'),
  inputTokens: z.int().nonnegative().optional(),
  outputTokens: z.int().nonnegative().optional(),
  cacheReadTokens: z.int().positive().optional().describe('Of the input tokens'),
  cacheWriteTokens: z.int().positive().optional().describe('Of the input tokens'),
  reasoningTokens: z.int().positive().optional().describe('Of the output tokens'),
  costUsd: z.number().nonnegative().optional().describe('Absent if the price or the usage is unknown'),
  latencyMs: z.int().nonnegative(),
  belief: belief.optional(),
  error: storedText.optional().describe('Why the call gave no usable answer'),
  failure: callFailure.optional().describe('Present if no completion came'),
  retried: z.literal(true).optional().describe('It failed, and the queue was to send it again'),
  written: stamp,
});
export type Attempt = z.infer<typeof attempt>;

/** One call of a tool, whatever came of it. A model's call is an `attempt`. */
export const step = z.strictObject({
  forecaster: entryId.optional().describe('Absent where sources were gathered with no search model'),
  round: entryId,
  follows: entryId.optional().describe('The attempt or step before it in its job'),
  tool: label,
  asOf: instant.optional().describe('The past moment that it was held to. Absent if it could ask live services'),
  input: blobHash.describe('Its arguments, as JSON'),
  output: blobHash.optional().describe('What the forecaster was given back, as JSON'),
  pages: z.array(entryId).optional().describe("The archive's pages that it returned"),
  costUsd: z.number().nonnegative().optional().describe("The service's fee"),
  latencyMs: z.int().nonnegative().optional(),
  error: storedText.optional(),
  retried: z.literal(true).optional().describe('It was stopped, and the queue was to run it again'),
  selfReported: z.literal(true).optional().describe('An outside agent says that it made this call'),
  written: stamp,
});
