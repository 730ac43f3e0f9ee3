import { z } from 'zod';
import type { IssuedToken } from '../../../shared/contract/agents.ts';
import type { IssuedLink, Member, NewMember } from '../../../shared/contract/team.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { isBaselineName, isSamePerson } from '../../../shared/model/forecaster.ts';
import type { Teammate } from '../../../shared/model/role.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { blindModeOf, isBlindMode } from '../../ledger/seen.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import { teammateNamed } from '../../ledger/teammates.ts';
import { hashOf, newToken } from '../tokens.ts';

const workbenchUrl: Setting<string | null> = { name: 'workbenchUrl', schema: z.string().nullable(), initial: null };

/** So that another process can make a teammate's link. */
export async function noteWorkbench(ledger: Ledger, url: string): Promise<void> {
  if (ledger.isReadOnly || ledger.clockJump() !== null) return;
  await ledger.write((tx) => writeSetting(tx, workbenchUrl, url));
}

export function withLink(db: Reader, issued: IssuedToken): IssuedLink {
  const url = readSetting(db, workbenchUrl);
  return { ...issued, link: url && `${url}#token=${issued.token}` };
}

export function findTeammate(db: Reader, token: string): Teammate | undefined {
  return db.get<Teammate>('SELECT name, role FROM teammates WHERE token_hash = ?', hashOf(token));
}

export function listMembers(db: Reader): Member[] {
  const sql = 'SELECT name, role, issued_at AS issued, revoked_at AS revoked FROM teammates ORDER BY rowid';
  return db
    .all<Teammate & { issued: number; revoked: number | null }>(sql)
    .map(({ issued, revoked, ...one }) => ({ ...one, issuedAt: toInstant(issued), revokedAt: toInstant(revoked) }));
}

/** The kinds of this workspace's forecasters that go by a name. */
function namesakesOf(db: Reader, name: string): string[] {
  const sql = 'SELECT name, type FROM forecasters WHERE signer = (SELECT author FROM head)';
  return db.all<{ name: string; type: string }>(sql).flatMap((one) => (isSamePerson(one.name, name) ? one.type : []));
}

function refuseName(db: Reader, name: string): void {
  if (teammateNamed(db, name) !== undefined)
    throw new UserError(`There is already a teammate named "${name}". Reissue their token, or choose another name.`);
  if (isBaselineName(name) || isSamePerson(name, 'Me'))
    throw new UserError(
      `"${name}" is the name of ${isBaselineName(name) ? 'the baseline' : 'the owner'}. Choose another.`,
    );
  const other = namesakesOf(db, name).find((type) => type !== 'person');
  if (other)
    throw new UserError(
      `"${name}" is the name of ${other === 'model' ? 'a model' : 'another forecaster'} here. Choose another.`,
    );
}

/** Someone who continues a record from the owner's window counts as having seen what that has shown. */
export async function addTeammate(ledger: Ledger, { name, role, continueRecord }: NewMember): Promise<IssuedToken> {
  const token = newToken('teammate');
  await ledger.write((tx) => {
    refuseName(tx, name);
    const hasRecord = namesakesOf(tx, name).length > 0;
    if (hasRecord && !continueRecord)
      throw new UserError(
        `"${name}" has forecast here, and the link would get that record with its notes and sealed answers. Choose another name, or confirm that it is the same person (--continue-record).`,
      );
    tx.run('INSERT INTO teammates VALUES (?, ?, ?, ?, NULL)', name, role, hashOf(token), ledger.now());
    writeSetting(tx, blindModeOf(name), isBlindMode(tx));
    if (hasRecord) tx.run('INSERT INTO teammates_seen SELECT ?, event FROM seen', name);
  });
  return { name, token };
}
