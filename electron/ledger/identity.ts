import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { required } from '../../shared/model/errors.ts';
import { damaged } from './faults.ts';

export const IDENTITY_FILE = 'identity.pem';

/** The key gets its name last, so that a kill or a full disk cannot leave half of one. */
function createKey(file: string): void {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  writeFileSync(`${file}.new`, pem, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

function readKey(file: string): KeyObject {
  const pem = readFileSync(file);
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch {
    // OpenSSL's own message names no file.
  }
  throw damaged(file, 'it holds no signing key');
}

/**
 * The public half of the workspace's signing key. The private half is made on first use and stays out of SQLite.
 * Hold the write lock where there may be no key yet, so that two processes do not each make one.
 */
export function ensureAuthorKey(directory: string): string {
  const file = join(directory, IDENTITY_FILE);
  if (!existsSync(file)) createKey(file);
  const { x } = createPublicKey(readKey(file)).export({ format: 'jwk' });
  return Buffer.from(required(x, 'public key'), 'base64url').toString('hex');
}
