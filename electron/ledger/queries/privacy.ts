import { UserError } from '../../../shared/model/errors.ts';
import type { Reader } from '../sql.ts';
import { isOwner } from '../teammates.ts';

/**
 * Where a question's text could go, beside the models that the user asks about it by name. `search` is any service that is
 * sent a query or an address, and `agents` are outside agents, and runs that choose their own events.
 */
export type Outlet = 'search' | 'webhook' | 'agents' | 'export';

const HAS_PRIVATE_WORDING = `EXISTS (SELECT 1 FROM versions CROSS JOIN entries USING (seq) WHERE event = events.seq
  GROUP BY body ->> 'title', body ->> 'criteria' HAVING count(body ->> '$.policy.private') = count(*))`;

/** An export holds every version of a question, and so any wording that it had only while it was private. */
function barOf(outlet: Outlet): string {
  return outlet === 'export' ? `(is_private OR (was_private AND ${HAS_PRIVATE_WORDING}))` : 'is_private';
}

export function columnFor(event: string | number): string {
  return typeof event === 'string' ? 'key' : 'seq';
}

/** A private question gets the same answer as one that does not exist. */
export function noSuchEvent(event: string | number): UserError {
  return new UserError(`This workspace has no event "${event}".`);
}

/** The one place that says whether an event's text may leave this workspace. It takes the event's key or seq. */
export function mayLeave(db: Reader, event: string | number, outlet: Outlet): boolean {
  return db.get(`SELECT 1 FROM events WHERE ${columnFor(event)} = ? AND NOT ${barOf(outlet)}`, event) !== undefined;
}

/** `risk` reads on from "is private, and". */
export function requireMayLeave(db: Reader, event: string | number, outlet: Outlet, risk: string): void {
  if (mayLeave(db, event, outlet)) return;
  const cure = 'To allow that, make it public on its page or with "reckoner questions amend ID --public".';
  const [title] = db.column<string>(`SELECT title FROM events WHERE ${columnFor(event)} = ?`, event);
  if (title === undefined) throw noSuchEvent(event);
  throw new UserError(`"${title}" is private, and ${risk}. ${cure}`);
}

/** The seqs of all the events that may not. */
export function privateEvents(db: Reader, outlet: Outlet = 'export'): Set<number> {
  return new Set(db.column(`SELECT seq FROM events WHERE ${barOf(outlet)}`));
}

/** For the one parameter of `IS_READABLE`. */
export function unreadableList(db: Reader): string {
  return JSON.stringify([...unreadableEvents(db)]);
}

/** A condition on `events`. */
export const IS_READABLE = 'events.seq NOT IN (SELECT value FROM json_each(?))';

/** The seqs of the private questions that the caller may not read: only their authors and owners do. */
export function unreadableEvents(db: Reader): Set<number> {
  if (isOwner(db)) return new Set();
  const sql = `SELECT seq FROM events WHERE ${barOf('export')}
    AND key NOT IN (SELECT event FROM teammates_questions WHERE teammate = ?)`;
  return new Set(db.column(sql, db.teammate?.name ?? null));
}
