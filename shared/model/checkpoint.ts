import { z } from 'zod';
import { digest, instant, publicKey, stamp } from './common.ts';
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
