import { createHmac, randomBytes } from 'node:crypto';
import { ORPCError } from '@orpc/server';
import type { Invitation, InvitationTerms, IssuedInvitation } from '../../../shared/contract/agents.ts';
import type { Registered, Registration } from '../../../shared/contract/joining.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { DAY, toInstant } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { isJoiningOn } from '../../ledger/queries/public-access.ts';
import type { Reader } from '../../ledger/sql.ts';
import { hashOf, newToken } from '../tokens.ts';
import { isNameTaken } from './look-alikes.ts';
import { enrolAgent, findCaller } from './tokens.ts';

interface Row {
  id: number;
  salt: string;
  note: string | null;
  uses: number;
  used: number;
  expires: number;
  revoked: number | null;
}

const ROWS = 'SELECT id, salt, note, uses, used, expires_at AS expires, revoked_at AS revoked FROM invitations';

function view({ id, note, uses, used, expires, revoked }: Row, now: number): Invitation {
  const ended = used >= uses ? 'used up' : now >= expires ? 'expired' : undefined;
  return {
    id,
    note,
    uses,
    used,
    expiresAt: toInstant(expires),
    status: revoked === null ? (ended ?? 'open') : 'revoked',
  };
}

function findInvitation(db: Reader, code: string): Row | undefined {
  return db.get<Row>(`${ROWS} WHERE code_hash = ?`, hashOf(code));
}

export function listInvitations(ledger: Ledger): Invitation[] {
  return ledger.db.all<Row>(`${ROWS} ORDER BY id DESC`).map((row) => view(row, ledger.now()));
}

export function invite(ledger: Ledger, { uses, days, note }: InvitationTerms): Promise<IssuedInvitation> {
  const [code, salt] = [`rki_${randomBytes(24).toString('base64url')}`, randomBytes(16).toString('hex')];
  const now = ledger.now();
  return ledger.write((tx) => {
    const sql = 'INSERT INTO invitations VALUES (NULL, ?, ?, ?, ?, 0, ?, NULL)';
    tx.run(sql, hashOf(code), salt, note || null, uses, now + days * DAY);
    return { ...view(required(findInvitation(tx, code), 'invitation'), now), code };
  });
}

export async function revokeInvitation(ledger: Ledger, id: number): Promise<void> {
  const sql = 'UPDATE invitations SET revoked_at = coalesce(revoked_at, ?) WHERE id = ?';
  if ((await ledger.write((tx) => tx.run(sql, ledger.now(), id))) === 0)
    throw new UserError(`There is no invitation ${id}.`);
}

function forbidden(message: string): Error {
  return new ORPCError('FORBIDDEN', { message });
}

function usable(db: Reader, code: string): Row {
  if (!isJoiningOn(db)) throw forbidden('Joining is off.');
  const row = findInvitation(db, code);
  if (!row) throw forbidden('There is no such invitation.');
  if (row.revoked !== null) throw forbidden('This invitation is revoked.');
  return row;
}

/** The same request always gives the same token, so one whose reply was lost can be sent again and uses nothing up. */
export function register(ledger: Ledger, { invitation, name, secret }: Registration): Promise<Registered> {
  // Also before the write lock, which a stranger without an invitation must never take.
  const { salt } = usable(ledger.db, invitation);
  const digest = createHmac('sha256', salt).update(JSON.stringify([invitation, name, secret]));
  const [token, written, now] = [newToken('agent', digest.digest()), ledger.stamp(), ledger.now()];
  return ledger.write((tx) => {
    const { id, status } = view(usable(tx, invitation), now);
    const isRepeat = tx.get('SELECT 1 FROM agents WHERE token_hash = ? AND issued_at > ?', hashOf(token), now - DAY);
    if (!isRepeat) {
      if (status !== 'open') throw forbidden(`This invitation is ${status}.`);
      if (isNameTaken(tx, name))
        throw new ORPCError('CONFLICT', {
          message: `"${name}" is taken, or looks like a name that is. Choose another.`,
        });
      enrolAgent(tx, name, token, written, id);
      tx.run('UPDATE invitations SET used = used + 1 WHERE id = ?', id);
    }
    return { ...required(findCaller(tx, token), 'agent'), token };
  });
}
