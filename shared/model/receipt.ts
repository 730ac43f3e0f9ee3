import { z } from 'zod';
import { signedRoot } from './checkpoint.ts';
import { blobHash, digest, instant } from './common.ts';

/** Says where merged entries stood in their signer's ledger, so that they keep their times and proofs. */
export const receipt = z.strictObject({
  signed: signedRoot,
  entries: z
    .array(z.strictObject({ seq: z.int().positive(), recordedAt: instant, id: digest }))
    .min(1)
    .describe('The entries that come straight after this one, in order'),
  leaves: z.array(blobHash).describe('Every leaf hash of that ledger, one to a line, in pages'),
  withheld: z.array(digest).optional().describe('Texts that these entries refer to, and that did not come with them'),
});
export type Receipt = z.infer<typeof receipt>;
