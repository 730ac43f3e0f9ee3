import type { Agent, IssuedToken } from '../../../shared/contract/agents.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { ensureEntrant } from '../../questions/answers/record.ts';
import { hashOf, newToken } from '../tokens.ts';

export interface Caller extends Pick<Agent, 'id' | 'name'> {
  /** The owner did not add it. */
  isOutsider: boolean;
}

export function findCaller(db: Reader, token: string): Caller | undefined {
  const sql = 'SELECT forecaster AS id, name, invitation FROM agents WHERE token_hash = ?';
  const row = db.get<{ id: string; name: string; invitation: number | null }>(sql, hashOf(token));
  return row && { id: row.id, name: row.name, isOutsider: row.invitation !== null };
}

export function listAgents(db: Reader): Agent[] {
  const sql = `SELECT id, name, issued_at AS issued, revoked_at AS revoked, count(s.seq) AS submissions, max(made_at) AS last
    FROM agents a JOIN entries e ON e.id = a.forecaster LEFT JOIN variants v ON v.forecaster = e.seq
      LEFT JOIN forecasts s ON s.variant = v.seq
    GROUP BY e.seq ORDER BY e.seq`;
  return db
    .all<Pick<Agent, 'id' | 'name' | 'submissions'> & { issued: number; revoked: number | null; last: number | null }>(
      sql,
    )
    .map(({ issued, revoked, last, ...agent }) => ({
      ...agent,
      issuedAt: toInstant(issued),
      revokedAt: toInstant(revoked),
      lastSubmittedAt: toInstant(last),
    }));
}

export function enrolAgent(
  tx: Transaction,
  name: string,
  token: string,
  written: Stamp,
  invitation: number | null,
): void {
  if (tx.get('SELECT 1 FROM agents WHERE name = ?', name)) {
    throw new UserError(`There is already an agent named "${name}". Reissue its token, or choose another name.`);
  }
  const forecaster = ensureEntrant(tx, { name, type: 'agent' }, written);
  tx.run(
    'INSERT INTO agents VALUES (?, ?, ?, ?, NULL, ?)',
    name,
    forecaster,
    hashOf(token),
    toMillis(written.at),
    invitation,
  );
}

export async function addAgent(ledger: Ledger, name: string): Promise<IssuedToken> {
  const [written, token] = [ledger.stamp(), newToken('agent')];
  await ledger.write((tx) => enrolAgent(tx, name, token, written, null));
  return { name, token };
}
