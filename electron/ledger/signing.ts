import { createPrivateKey, createPublicKey, sign, verify } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SignedRoot } from '../../shared/model/checkpoint.ts';
import { messageOf, UserError } from '../../shared/model/errors.ts';
import { toInstant } from '../../shared/model/time.ts';
import { rootText } from '../../shared/proofs/checkpoint.ts';
import { readHead, readRoot } from './entries.ts';
import { IDENTITY_FILE } from './identity.ts';
import type { Ledger } from './ledger.ts';

export function checkSignature(signer: string, bytes: Buffer, signature: string): boolean {
  const x = Buffer.from(signer, 'hex').toString('base64url');
  const raw = Buffer.from(signature, 'base64');
  // Node's decoder skips stray characters, which would give one signature many spellings.
  if (raw.toString('base64') !== signature) return false;
  try {
    return verify(null, bytes, createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' }), raw);
  } catch {
    return false;
  }
}

/** An Ed25519 signature by the workspace's key, in base64. */
export function signBytes({ directory, author }: Ledger, bytes: Buffer): string {
  const file = join(directory, IDENTITY_FILE);
  let signature: string;
  try {
    signature = sign(null, bytes, createPrivateKey(readFileSync(file))).toString('base64');
  } catch (error) {
    throw new UserError(`Cannot sign with ${file} (${messageOf(error)}). Restore it from a copy of the workspace.`);
  }
  if (!checkSignature(author, bytes, signature)) throw new UserError(`${file} is not the key of this workspace.`);
  return signature;
}

/** Signs the root of the ledger as it stands. It writes nothing. */
export function signRoot(ledger: Ledger, at: number = ledger.now()): SignedRoot {
  const { size } = readHead(ledger.db);
  if (size === 0) throw new UserError('This workspace is empty, so there is nothing to sign.');
  const fields = { signer: ledger.author, size, root: readRoot(ledger.db, size), signedAt: toInstant(at) };
  return { ...fields, signature: signBytes(ledger, Buffer.from(rootText(fields))) };
}

export function checkSignedRoot(signed: SignedRoot): boolean {
  return checkSignature(signed.signer, Buffer.from(rootText(signed)), signed.signature);
}
