import { randomBytes } from 'node:crypto';
import type { Stamp } from '../../shared/model/common.ts';

/**
 * A stamp with a new nonce. The entries of one act share a stamp, but a forecast needs a nonce of its own: its
 * forecaster or question may be published while it is sealed, and with their nonce its commitment could be guessed.
 */
export function withOwnNonce({ author, at }: Pick<Stamp, 'author' | 'at'>): Stamp {
  return { author, at, nonce: randomBytes(16).toString('hex') };
}
