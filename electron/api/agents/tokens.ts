import type { Agent, IssuedToken } from '../../../shared/contract/agents.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { ensureEntrant } from '../../questions/answers/record.ts';
import { hashOf, newToken } from '../tokens.ts';

export type Caller = Pick<Agent, 'id' | 'name'>;

export function findCaller(db: Reader, token: string): Caller | undefined {
  return db.get<Caller>('SELECT forecaster AS id, name FROM agents WHERE token_hash = ?', hashOf(token));
}

export function listAgents(db: Reader): Agent[] {
  const sql = `SELECT id, name, issued_at AS issued, revoked_at AS revoked, count(s.seq) AS submissions, max(made_at) AS last
    FROM agents a JOIN entries e ON e.id = a.forecaster LEFT JOIN variants v ON v.forecaster = e.seq
      LEFT JOIN forecasts s ON s.variant = v.seq
    GROUP BY e.seq ORDER BY e.seq`;
  return db
    .all<Caller & { issued: number; revoked: number | null; submissions: number; last: number | null }>(sql)
    .map(({ issued, revoked, last, ...agent }) => ({
      ...agent,
      issuedAt: toInstant(issued),
      revokedAt: toInstant(revoked),
      lastSubmittedAt: toInstant(last),
    }));
}

export function enrolAgent(tx: Transaction, name: string, token: string, written: Stamp): void {
  if (tx.get('SELECT 1 FROM agents WHERE name = ?', name)) {
    throw new UserError(`There is already an agent named "${name}". Reissue its token, or choose another name.`);
  }
  const forecaster = ensureEntrant(tx, { name, type: 'agent' }, written);
  tx.run('INSERT INTO agents VALUES (?, ?, ?, ?, NULL)', name, forecaster, hashOf(token), toMillis(written.at));
}

export async function addAgent(ledger: Ledger, name: string): Promise<IssuedToken> {
  const [written, token] = [ledger.stamp(), newToken('agent')];
  await ledger.write((tx) => enrolAgent(tx, name, token, written));
  return { name, token };
}
