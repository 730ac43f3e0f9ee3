import { z } from 'zod';
import { signedRoot } from './checkpoint.ts';
import { blobHash, entryId, instant } from './common.ts';

/** Says where merged entries stood in their signer's ledger, so that they keep their times and proofs. */
export const receipt = z.strictObject({
  signed: signedRoot,
  entries: z.array(z.strictObject({ seq: z.int().positive(), recordedAt: instant, id: entryId })),
  leaves: blobHash.describe('Every leaf hash of that ledger, one to a line'),
});
