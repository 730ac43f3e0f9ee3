import { required } from '../../../../shared/model/errors.ts';
import { findBlob, readBlob } from '../../../ledger/blobs.ts';
import { type EntryRow } from '../../../ledger/entries.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { FILES } from '../format/layout.ts';
import type { ExportPlan } from './plan.ts';

/** Spelt by SQLite, at a third of the cost. The body goes as it is stored, so a verifier can hash the line's tail. */
const ENTRY_LINES = `SELECT concat('{"seq":', seq,
    ',"recordedAt":"', strftime('%Y-%m-%dT%H:%M:%fZ', recorded_at / 1000.0, 'unixepoch'),
    '","id":"', entries.id, '","kind":"', kind, '","body":', body, '}', char(10)) AS line
  FROM json_each(?) CROSS JOIN entries ON seq = value`;

function* entryLines(db: Reader, seqs: number[]): Generator<string> {
  for (const { line } of db.iterate<{ line: string }>(ENTRY_LINES, JSON.stringify(seqs))) yield line;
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
    [FILES.entries]: entryLines(db, seqs),
    [FILES.leaves]: leafLines(db),
    [FILES.blobs]: hashes.values().flatMap((hash) => (texts.get(hash) ? [] : [blobLine(db, hash)])),
    [FILES.withheld]: hashes.flatMap((hash) => (texts.get(hash) ? `${hash}\n` : [])),
  };
}
