import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { required } from '../../shared/errors.ts';

export const IDENTITY_FILE = 'identity.pem';

/** The public half of the workspace's signing key. The private half is made on first use and stays out of SQLite. */
export function ensureAuthorKey(directory: string): string {
  const file = join(directory, IDENTITY_FILE);
  if (!existsSync(file)) {
    const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
    writeFileSync(file, pem, { mode: 0o600, flag: 'wx', flush: true });
  }
  const { x } = createPublicKey(createPrivateKey(readFileSync(file))).export({ format: 'jwk' });
  return Buffer.from(required(x, 'public key'), 'base64url').toString('hex');
}
