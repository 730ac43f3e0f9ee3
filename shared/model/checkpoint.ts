import { z } from 'zod';
import { blobHash, digest, instant, publicKey, stamp } from './common.ts';

export const signedRoot = z.strictObject({
  signer: publicKey,
  size: z.int().positive().describe('How many entries the root covers'),
  root: digest,
  signedAt: instant,
  signature: z.base64().describe('Ed25519, over the canonical JSON of the other four fields'),
});
export type SignedRoot = z.infer<typeof signedRoot>;

export const checkpoint = z.strictObject({
  signed: signedRoot,
  timestampToken: z.base64().optional().describe('An RFC 3161 token, in DER'),
  written: stamp,
});

/** A checkpoint as it passes between people. */
export type SharedCheckpoint = Pick<z.infer<typeof checkpoint>, 'signed' | 'timestampToken'>;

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
