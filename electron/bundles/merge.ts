import type { BundleRequest, MergeReport } from '../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import { required, UserError } from '../../shared/errors.ts';
import { referencesOf } from '../../shared/model/references.ts';
import type { Dependencies } from '../dependencies.ts';
import { findBlob, hasBlob, storeBlob } from '../ledger/blobs.ts';
import {
  type Draft,
  ENTRY_COLUMNS,
  type EntryRow,
  findSeq,
  parseEntry,
  readEntry,
  readHead,
} from '../ledger/entries.ts';
import type { Ledger, Transaction } from '../ledger/ledger.ts';
import { findEvent } from '../ledger/queries/events.ts';
import type { Reader } from '../ledger/sql.ts';
import { type Arrival, admit } from './admit.ts';
import { listConflicts } from './conflicts.ts';
import { Fault } from './fault.ts';
import { mergeWarnings } from './merge-warnings.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { examineBundle } from './verify.ts';

type Counts = NonNullable<MergeReport['counts']>;

interface Merging {
  tx: Transaction;
  /** The verified bundle. */
  copy: Reader;
  counts: Counts;
  texts: Set<string>;
}

function count(tally: Counts['entries'], isNew: boolean): void {
  tally.total += 1;
  tally.added += Number(isNew);
}

/** Returns whether the text was new. */
function copyText({ tx, copy }: Merging, hash: string): boolean {
  const blob = hasBlob(tx, hash) ? undefined : findBlob(copy, hash);
  if (blob) storeBlob(tx, blob);
  return blob !== undefined;
}

/** The copy's entries were hashed when they were verified, and this runs under the write lock. */
function draftAt(copy: Reader, seq: number): Draft {
  const row = required(copy.get<EntryRow>(`SELECT ${ENTRY_COLUMNS} FROM entries WHERE seq = ?`, seq), `entry ${seq}`);
  const { id, kind, body } = parseEntry(row);
  return { id, kind, body, json: row.body };
}

function mergeReceipt(merging: Merging, receiptSeq: number): void {
  const { tx, copy, counts, texts } = merging;
  const { body: receipt } = readEntry(copy, receiptSeq, 'receipt');
  const arrivals = receipt.entries.flatMap((origin, index): Arrival[] => {
    const entry = draftAt(copy, receiptSeq + 1 + index);
    // Even an entry that is already here may now bring a text that was withheld before.
    for (const hash of referencesOf(entry).blobs) {
      if (!texts.has(hash) && hasBlob(copy, hash)) count(counts.texts, copyText(merging, hash));
      texts.add(hash);
    }
    const isNew = findSeq(tx, entry.id) === undefined;
    count(counts.entries, isNew);
    if (entry.kind === 'resolution') count(counts.resolutions, isNew);
    if (entry.kind === 'submission' || (entry.kind === 'forecast' && !('sample' in entry.body)))
      count(counts.forecasts, isNew);
    return isNew ? [{ draft: entry, origin, place: origin.seq }] : [];
  });
  if (arrivals.length > 0) for (const page of receipt.leaves) copyText(merging, page);
  admit(tx, receipt, arrivals);
}

function mergeCopy(tx: Transaction, copy: Reader, report: ReportProgress): Pick<MergeReport, 'counts' | 'conflicts'> {
  const none = (): Counts['entries'] => ({ total: 0, added: 0 });
  const counts = { entries: none(), events: none(), forecasts: none(), resolutions: none(), texts: none() };
  const keys = new Set(copy.all<{ key: string }>('SELECT key FROM events').map(({ key }) => key));
  for (const key of keys) count(counts.events, !findEvent(tx, key));
  const merging = { tx, copy, counts, texts: new Set<string>() };
  for (const { seq } of copy.all<{ seq: number }>("SELECT seq FROM entries WHERE kind = 'receipt' ORDER BY seq")) {
    report({ stage: 'Merging', done: seq, total: readHead(copy).size });
    mergeReceipt(merging, seq);
  }
  return { counts, conflicts: listConflicts(tx).filter(({ event, state }) => keys.has(event) && state !== 'decided') };
}

/** Does the work and rolls it back, so that a preview is exactly what a merge would do. */
async function rehearse<T>(ledger: Ledger, work: (tx: Transaction) => T): Promise<T> {
  let outcome: { result: T } | undefined;
  try {
    return await ledger.write((tx) => {
      outcome = { result: work(tx) };
      throw new Error('Only a rehearsal');
    });
  } catch (error) {
    if (outcome) return outcome.result;
    throw error;
  }
}

/** The bundle is verified and staged outside the write lock, and then merged in one transaction. */
export async function mergeBundle(
  { ledger }: Dependencies,
  request: InScratch<BundleRequest & { isPreview: boolean }>,
  report: ReportProgress,
): Promise<MergeReport> {
  const { verification, ledgers } = await examineBundle(request, report);
  if (!verification.ok) return { verification, merged: false, counts: null, conflicts: [], warnings: [] };
  return withCopy(request.scratch, async ({ ledger: { db: copy } }) => {
    const warnings = ledger.read((db) => mergeWarnings(db, copy, ledgers));
    const work = (tx: Transaction): ReturnType<typeof mergeCopy> => mergeCopy(tx, copy, report);
    const result = await (request.isPreview ? rehearse(ledger, work) : ledger.write(work)).catch((error: unknown) => {
      throw error instanceof Fault ? new UserError(`Nothing was merged. ${error.message}`) : error;
    });
    return { verification, merged: !request.isPreview, ...result, warnings };
  });
}
