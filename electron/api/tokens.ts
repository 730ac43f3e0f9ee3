import { hash, randomBytes } from 'node:crypto';
import type { IssuedToken } from '../../shared/contract/agents.ts';
import { UserError } from '../../shared/model/errors.ts';
import { TEAMMATE_PREFIX } from '../../shared/model/role.ts';
import type { Ledger } from '../ledger/ledger.ts';

/** Each kind has a table of its own, so that one's token opens nothing of the other's. */
type Holder = 'agent' | 'teammate';

const PREFIXES: Record<Holder, string> = { agent: 'rka_', teammate: TEAMMATE_PREFIX };

/** A token holds 256 random bits, so a fast hash is enough to keep it from being recovered. */
export function hashOf(token: string): string {
  return hash('sha256', token, 'hex');
}

export function newToken(holder: Holder, secret: Buffer = randomBytes(32)): string {
  return PREFIXES[holder] + secret.toString('base64url');
}

export async function updateHolder(
  ledger: Ledger,
  holder: Holder,
  name: string,
  columns: string,
  ...values: (string | number)[]
): Promise<void> {
  const sql = `UPDATE ${holder}s SET ${columns} WHERE name = ?`;
  const changed = await ledger.write((tx) => tx.run(sql, ...values, name));
  if (changed === 0) throw new UserError(`There is no ${holder} named "${name}".`);
}

export async function reissueToken(ledger: Ledger, holder: Holder, name: string): Promise<IssuedToken> {
  const [token, columns] = [newToken(holder), 'token_hash = ?, issued_at = ?, revoked_at = NULL'];
  await updateHolder(ledger, holder, name, columns, hashOf(token), ledger.now());
  return { name, token };
}

export function revokeToken(ledger: Ledger, holder: Holder, name: string): Promise<void> {
  return updateHolder(ledger, holder, name, 'token_hash = NULL, revoked_at = coalesce(revoked_at, ?)', ledger.now());
}
