import { UserError } from '../../shared/model/errors.ts';
import { isSamePerson } from '../../shared/model/forecaster.ts';
import { hasRole } from '../../shared/model/role.ts';
import type { Reader } from './sql.ts';

export const OWNER_KNOWS = 'The workspace’s owner can see why.';

export function isOwner({ teammate }: Reader): boolean {
  return hasRole(teammate);
}

/** The words of a failure can name a file or a server. */
export function causeFor(db: Reader, cause: string): string {
  return isOwner(db) ? cause : OWNER_KNOWS;
}

/** As it was spelt on adding them. */
export function teammateNamed(db: Reader, name: string): string | undefined {
  return db.column<string>('SELECT name FROM teammates').find((one) => isSamePerson(one, name));
}

/** Whether a person of this workspace is the caller: a teammate is one person, and the owner is everyone else. */
export function callerTest(db: Reader): (person: string) => boolean {
  const { teammate } = db;
  if (teammate) return (person) => isSamePerson(person, teammate.name);
  const others = db.column<string>('SELECT name FROM teammates');
  return (person) => !others.some((one) => isSamePerson(one, person));
}

function holdsToken(db: Reader, name: string): boolean {
  const sql = 'SELECT 1 FROM teammates WHERE name = ? AND token_hash IS NOT NULL';
  return db.get(sql, teammateNamed(db, name) ?? null) !== undefined;
}

/** The name that a person's act carries: their token's, whatever they typed. */
export function actingName(db: Reader, typed: string): string {
  if (db.teammate) return db.teammate.name;
  if (!holdsToken(db, typed)) return typed;
  throw new UserError(`"${typed}" is a teammate, and only their own link acts in that name. Use another name.`);
}

/** The teammate who wrote a question. */
export function authorOf(db: Reader, event: string): string | null {
  return db.column<string>('SELECT teammate FROM teammates_questions WHERE event = ?', event)[0] ?? null;
}

export function mayAmend(db: Reader, event: string): boolean {
  return isOwner(db) || authorOf(db, event) === db.teammate?.name;
}
