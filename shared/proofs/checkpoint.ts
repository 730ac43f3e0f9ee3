import type { SharedCheckpoint, SignedRoot } from '../model/checkpoint.ts';
import { UserError } from '../model/errors.ts';

/** What is signed: the RFC 8785 JSON of the other four fields. */
export function rootText({ root, signedAt, signer, size }: Omit<SignedRoot, 'signature'>): string {
  return JSON.stringify({ root, signedAt, signer, size });
}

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
  /^-*Signer:([0-9a-f]{64})Entries:([1-9]\d{0,14})Root:([0-9a-f]{64})Signed:([\w:.-]+)Signature:([A-Za-z0-9+/]{86}==)(?:Timestamp:([\w+/=]+))?-+ENDRECKONERCHECKPOINT/;

/** Every checkpoint in a text, which mail may have quoted and wrapped. Their signatures are not checked here. */
export function parseCheckpoints(text: string): SharedCheckpoint[] {
  const [, ...blocks] = text.replace(/[\s>]/g, '').split('BEGINRECKONERCHECKPOINT');
  if (blocks.length === 0) {
    throw new UserError('That is not a checkpoint. One begins with the line -----BEGIN RECKONER CHECKPOINT-----.');
  }
  return blocks.map((block) => {
    const [, signer = '', size, root = '', signedAt = '', signature = '', timestampToken] = FIELDS.exec(block) ?? [];
    if (new Date(signedAt).toJSON() !== signedAt)
      throw new UserError('The checkpoint is cut short or altered. Copy it again, from BEGIN to END.');
    const signed = { signer, size: Number(size), root, signedAt, signature };
    return { signed, ...(timestampToken !== undefined && { timestampToken }) };
  });
}
