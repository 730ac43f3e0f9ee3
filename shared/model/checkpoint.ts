import { z } from 'zod';
import { digest, instant, publicKey, stamp } from './common.ts';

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
