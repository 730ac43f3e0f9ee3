import { required } from '../../../../shared/model/errors.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { findBlob, readBlob } from '../../../ledger/blobs.ts';
import { ENTRY_COLUMNS, type EntryRow } from '../../../ledger/entries.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { FILES } from '../format/layout.ts';
import type { ExportPlan } from './plan.ts';

function entryLine(db: Reader, seq: number): string {
  const row = required(db.get<EntryRow>(`SELECT ${ENTRY_COLUMNS} FROM entries WHERE seq = ?`, seq), `entry ${seq}`);
  const head = JSON.stringify({ seq, recordedAt: toInstant(row.recordedAt), id: row.id, kind: row.kind });
  // The body goes as it is stored, so that a verifier with no canonical JSON of its own can hash the line's tail.
  return `${head.slice(0, -1)},"body":${row.body}}\n`;
}

function blobLine(db: Reader, hash: string): string {
  const text = readBlob(db, hash);
  return `${JSON.stringify({ hash, salt: required(findBlob(db, hash), 'text').salt.toString('hex'), text })}\n`;
}

function* leafLines(db: Reader): Generator<string> {
  const sql = 'SELECT seq, id, recorded_at AS recordedAt FROM entries ORDER BY seq';
  for (const row of db.iterate<Omit<EntryRow, 'body'>>(sql)) yield `${entryLeaf(row).toString('hex')}\n`;
}

/** The lines of the four files from which all the others follow, by name. */
export function recordFiles(db: Reader, { seqs, texts }: ExportPlan): Record<string, Iterable<string>> {
  const hashes = [...texts.keys()].sort();
  return {
    [FILES.entries]: seqs.values().map((seq) => entryLine(db, seq)),
    [FILES.leaves]: leafLines(db),
    [FILES.blobs]: hashes.values().flatMap((hash) => (texts.get(hash) ? [] : [blobLine(db, hash)])),
    [FILES.withheld]: hashes.flatMap((hash) => (texts.get(hash) ? `${hash}\n` : [])),
  };
}
