import { z } from 'zod';
import { blobHash, digest, instant, publicKey, stamp } from './common.ts';
import { UserError } from './errors.ts';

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

export function checkpointText({ signed, timestampToken }: SharedCheckpoint): string {
  return [
    '-----BEGIN RECKONER CHECKPOINT-----',
    `Signer: ${signed.signer}`,
    `Entries: ${signed.size}`,
    `Root: ${signed.root}`,
    `Signed: ${signed.signedAt}`,
    `Signature: ${signed.signature}`,
    ...(timestampToken === undefined ? [] : ['Timestamp:', ...(timestampToken.match(/.{1,72}/g) ?? [])]),
    '-----END RECKONER CHECKPOINT-----',
  ].join('\n');
}

const FIELDS =
  /^-*Signer:(\w+)Entries:(\d+)Root:(\w+)Signed:([\w:.-]+)Signature:([\w+/=]+?)(?:Timestamp:([\w+/=]+))?-+ENDRECKONERCHECKPOINT/;

/** Every checkpoint in a text, which mail may have quoted and wrapped. Their signatures are not checked here. */
export function parseCheckpoints(text: string): SharedCheckpoint[] {
  const [, ...blocks] = text.replace(/[\s>]/g, '').split('BEGINRECKONERCHECKPOINT');
  if (blocks.length === 0) {
    throw new UserError('That is not a checkpoint. One begins with the line -----BEGIN RECKONER CHECKPOINT-----.');
  }
  return blocks.map((block) => {
    const [, signer, size, root, signedAt, signature, timestampToken] = FIELDS.exec(block) ?? [];
    const signed = signedRoot.safeParse({ signer, size: Number(size), root, signedAt, signature }).data;
    if (!signed) throw new UserError('The checkpoint is cut short or altered. Copy it again, from BEGIN to END.');
    return { signed, ...(timestampToken !== undefined && { timestampToken }) };
  });
}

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
