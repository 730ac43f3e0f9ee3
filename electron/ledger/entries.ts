import { z } from 'zod';
import type { Body, Entry, Kind } from '../../shared/model/entry.ts';
import { messageOf, required, UserError } from '../../shared/model/errors.ts';
import { heldSchema } from './fields.ts';
import { kindNow, STORED_SCHEMAS, type StoredEntry, upgrade } from './format-1/upgrade.ts';
import { canonicalJson, entryIdOf } from './hash.ts';
import { rootAt } from './merkle.ts';
import { redacted } from './redact.ts';
import { withTextsRead } from './references.ts';
import { memoized, type Reader } from './sql.ts';

/** A checked and hashed body that has no place in a ledger yet. One from another ledger may be of an earlier format. */
export interface StoredDraft {
  id: string;
  kind: string;
  body: unknown;
  json: string;
}

export interface Draft<K extends Kind = Kind> extends StoredDraft {
  kind: K;
  body: Body<K>;
}

export interface EntryRow {
  seq: number;
  id: string;
  kind: string;
  recordedAt: number;
  body: string;
}

export const ENTRY_COLUMNS = 'seq, id, kind, recorded_at AS recordedAt, body';

/** A merged entry has its signer's time. */
const FIRST_RECORDED = 'min(recorded_at, coalesce(signed_in, recorded_at))';

/** The kinds that come by the thousand. A compiled schema passes the same bodies, and leaves a refusal to the plain one. */
const COMPILED = ['forecast', 'question', 'round', 'resolution', 'attempt', 'context'];

const heldSchemas = new Map<string, z.ZodType>();

export function isKind(kind: string): boolean {
  return STORED_SCHEMAS.has(kind);
}

/** Of a body as the ledger holds it. Making them all would be a tenth of a short command's time. */
function schemaOf(kind: string): z.ZodType {
  return memoized(heldSchemas, kind, () => {
    const schema = heldSchema(required(STORED_SCHEMAS.get(kind), `schema of ${kind}`));
    return COMPILED.includes(kind) ? z.compile(schema) : schema;
  });
}

function checked(kind: string, body: unknown): unknown {
  const parsed = schemaOf(kind).safeParse(body);
  if (!parsed.success) throw new UserError(`Not a valid ${kind}: ${messageOf(parsed.error)}`);
  return parsed.data;
}

export function storedDraft(kind: string, body: unknown): StoredDraft {
  const valid = checked(kind, body);
  try {
    const json = canonicalJson(valid);
    return { id: entryIdOf(kind, json), kind, body: valid, json };
  } catch (error) {
    throw new UserError(`Not a valid ${kind}: ${messageOf(error)}`);
  }
}

/** Needs no lock, so an import can stage its entries ahead. */
export function draft<K extends Kind>(kind: K, body: Body<K>): Draft<K> {
  return storedDraft(kind, body) as Draft<K>;
}

/**
 * The entry in today's format. `db` holds the entries before it. Its `storedText` fields are left unread, as no
 * projection may depend on a text that a later bundle can bring.
 */
export function entryOf(db: Reader, stored: StoredEntry): Entry {
  return upgrade(stored, (id) => readEntry(db, id, 'question').body);
}

export function parseEntry(db: Reader, { seq, id, kind, recordedAt, body }: EntryRow): Entry {
  if (!isKind(kind)) throw new UserError(`Entry ${seq} is of the unknown kind "${kind}".`);
  return entryOf(db, { seq, id, kind, recordedAt, body: checked(kind, JSON.parse(body)) });
}

/** Reads an entry by id or sequence number, and insists on its kind if any is named. */
export function readEntry<K extends Kind = Kind>(db: Reader, which: string | number, ...kinds: K[]): Entry<K> {
  const column = typeof which === 'string' ? 'id' : 'seq';
  const sql = `SELECT seq, id, kind, ${FIRST_RECORDED} AS recordedAt, body
    FROM entries LEFT JOIN origins USING (seq) WHERE ${column} = +?`;
  const row = db.get<EntryRow>(sql, which);
  if (!row || (kinds.length > 0 && !kinds.some((kind) => kind === kindNow(row.kind)))) {
    throw new UserError(`This ledger has no ${kinds[0] ?? 'entry'} ${which}.`);
  }
  const entry = parseEntry(db, row);
  return redacted(db, { ...entry, body: withTextsRead(db, entry) } as Entry<K>);
}

/** The time that `readEntry` gives, without reading the body. */
export function recordedAtOf(db: Reader, seq: number): number {
  const sql = `SELECT ${FIRST_RECORDED} AS at FROM entries LEFT JOIN origins USING (seq) WHERE seq = +?`;
  return required(db.get<{ at: number }>(sql, seq), `entry ${seq}`).at;
}

/** One version of an event: its question, or an amendment. */
export function readVersion(db: Reader, which: string | number): Entry<'question' | 'amendment'> {
  return readEntry(db, which, 'question', 'amendment');
}

/** A frozen question is its own round, which has no prices. */
export function readRound(db: Reader, which: string | number): Entry<'round'> {
  const entry = readEntry(db, which, 'round', 'question');
  const { body } = entry;
  if ('quotes' in body) return { ...entry, kind: 'round', body };
  if (!body.policy?.frozen) throw new UserError(`This ledger has no round ${which}.`);
  return { ...entry, kind: 'round', body: { question: entry.id, takenAt: body.written?.at, quotes: [] } };
}

export function findSeq(db: Reader, id: string): number | undefined {
  return db.get<{ seq: number }>('SELECT seq FROM entries WHERE id = ?', id)?.seq;
}

export function idAt(db: Reader, seq: number): string {
  return required(db.get<{ id: string }>('SELECT id FROM entries WHERE seq = ?', seq), `entry ${seq}`).id;
}

export function peakAt(db: Reader, seq: number): Buffer {
  return required(db.get<{ peak: Buffer }>('SELECT peak FROM entries WHERE seq = ?', seq), `entry ${seq}`).peak;
}

export function readHead(db: Reader): { author: string; size: number } {
  return required(db.get<{ author: string; size: number }>('SELECT author, size FROM head'), 'ledger head');
}

export function readRoot(db: Reader, size: number): string {
  return rootAt(size, (seq) => peakAt(db, seq)).toString('hex');
}

/** Whether the ledger has only grown since. One that was restored or replaced has another root at that size. */
export function hasGrownFrom(db: Reader, { size, root }: { size: number; root: string }): boolean {
  return size <= readHead(db).size && root === readRoot(db, size);
}

/**
 * Reads an entry without its schema, at half the cost. It is for passes over a whole ledger whose entries are checked
 * anyway: a bundle's when it was loaded, and a workspace's when what was exported is read back. Its `storedText`
 * fields are left unread.
 */
export function draftAt<K extends Kind = Kind>(db: Reader, seq: number): Draft<K> {
  const sql = 'SELECT id, kind, body AS json FROM entries WHERE seq = ?';
  const { id, kind, json } = required(db.get<Omit<Draft<K>, 'body'>>(sql, seq), `entry ${seq}`);
  return { id, kind, json, body: JSON.parse(json) as Body<K> };
}
