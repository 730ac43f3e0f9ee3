import { z } from 'zod';
import { type Body, bodySchemas, type Entry, isKind, type Kind } from '../../shared/model/entry.ts';
import { messageOf, required, UserError } from '../../shared/model/errors.ts';
import { canonicalJson, entryIdOf } from './hash.ts';
import { rootAt } from './merkle.ts';
import type { Reader } from './sql.ts';

/** A checked and hashed body that has no place in a ledger yet. */
export interface Draft<K extends Kind = Kind> {
  id: string;
  kind: K;
  body: Body<K>;
  json: string;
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
const schemas: typeof bodySchemas = {
  ...bodySchemas,
  forecast: z.compile(bodySchemas.forecast),
  question: z.compile(bodySchemas.question),
  round: z.compile(bodySchemas.round),
  resolution: z.compile(bodySchemas.resolution),
};

function checked<K extends Kind>(kind: K, body: unknown): Body<K> {
  const parsed = schemas[kind].safeParse(body);
  if (!parsed.success) throw new UserError(`Not a valid ${kind}: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** Needs no lock, so an import can stage its entries ahead. */
export function draft<K extends Kind>(kind: K, body: Body<K>): Draft<K> {
  const valid = checked(kind, body);
  try {
    const json = canonicalJson(valid);
    return { id: entryIdOf(kind, json), kind, body: valid, json };
  } catch (error) {
    throw new UserError(`Not a valid ${kind}: ${messageOf(error)}`);
  }
}

export function parseEntry(row: EntryRow): Entry {
  if (!isKind(row.kind)) throw new UserError(`Entry ${row.seq} is of the unknown kind "${row.kind}".`);
  return {
    seq: row.seq,
    id: row.id,
    kind: row.kind,
    recordedAt: row.recordedAt,
    body: checked(row.kind, JSON.parse(row.body)),
  };
}

/** Reads an entry by id or sequence number, and insists on its kind if any is named. */
export function readEntry<K extends Kind = Kind>(db: Reader, which: string | number, ...kinds: K[]): Entry<K> {
  const column = typeof which === 'string' ? 'id' : 'seq';
  const sql = `SELECT seq, id, kind, ${FIRST_RECORDED} AS recordedAt, body
    FROM entries LEFT JOIN origins USING (seq) WHERE ${column} = +?`;
  const row = db.get<EntryRow>(sql, which);
  if (!row || (kinds.length > 0 && !kinds.some((kind) => kind === row.kind))) {
    throw new UserError(`This ledger has no ${kinds[0] ?? 'entry'} ${which}.`);
  }
  return parseEntry(row) as Entry<K>;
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
