import type { BundleContents, ExportOptions, ExportPreview } from '../../../../shared/contract/bundles.ts';
import { required, UserError } from '../../../../shared/model/errors.ts';
import { sumOf } from '../../../../shared/scoring/mean.ts';
import { findBlob, readBlob } from '../../../ledger/blobs.ts';
import { type EntryRow, readHead } from '../../../ledger/entries.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import { selectedRows } from '../../../scoring/table/selected.ts';
import { FILES } from '../format/archive.ts';
import { countForecasts, countIn } from '../format/tables.ts';
import { type Choice, chooseEntries } from './choose.ts';
import { planTextsOrRefuse, type TextPlan } from './withhold.ts';

export interface ExportPlan extends Choice {
  texts: TextPlan['texts'];
  preview: ExportPreview;
}

function countKinds(db: Reader, isChosen: (seq: number) => boolean): BundleContents['kinds'] {
  const kinds = db
    .all<{ kind: string; seqs: string }>('SELECT kind, json_group_array(seq) AS seqs FROM entries GROUP BY kind')
    .map((group) => [group.kind, countIn(group.seqs, isChosen)] as const);
  return Object.fromEntries(kinds.filter(([, count]) => count > 0));
}

/** `db` is one read of the ledger. */
export function planExport(ledger: Ledger, db: Reader, options: ExportOptions): ExportPlan {
  if (ledger.isBundle) throw new UserError('A bundle is open. Pass its file on, or merge it and export from there.');
  const choice = chooseEntries(db, options, ledger.now());
  return planOf(db, options, choice, planTextsOrRefuse(db, choice.seqs, options.withhold));
}

/** Counts what has been chosen. */
export function planOf(db: Reader, options: ExportOptions, choice: Choice, { texts, inline }: TextPlan): ExportPlan {
  const { size, author } = readHead(db);
  const withheld = { sources: 0, replies: 0, notes: 0, addresses: 0, containing: 0, neverReceived: 0 };
  for (const reason of texts.values()) if (reason) withheld[reason] += 1;
  const withheldTexts = sumOf(Object.values(withheld));
  const chosen = new Set(choice.seqs);
  const isChosen = (seq: number): boolean => chosen.has(seq);
  const openChallenges = choice.openChallenges.length;
  const contents: BundleContents = {
    complete: choice.seqs.length === size,
    filter: options.filter,
    ledgerEntries: size,
    entries: chosen.size,
    kinds: countKinds(db, isChosen),
    events: db.column('SELECT seq FROM events').filter(isChosen).length,
    forecasters: countForecasts(db, isChosen),
    texts: texts.size - withheldTexts,
    withhold: [...new Set(options.withhold)],
    withheldTexts,
    openChallengesLeftOut: options.includeOpenChallenges ? 0 : openChallenges,
    privateQuestionsLeftOut: choice.privateQuestions,
    selected: selectedRows(db, chosen.size === size ? undefined : isChosen),
    withLeaks: options.scoring.withLeaks,
  };
  return {
    ...choice,
    texts,
    preview: { signer: author, contents, withheld, inlineTexts: inline.length, openChallenges },
  };
}

export function previewExport({ ledger }: Dependencies, options: ExportOptions): ExportPreview {
  return ledger.read((db) => planExport(ledger, db, options).preview);
}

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
