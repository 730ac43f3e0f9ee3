import type { BundleRequest, MergeReport } from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { findBlob, storeBlob } from '../../ledger/blobs.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { Fault } from './format/fault.ts';
import { admit, entriesUnder } from './loading/admit.ts';
import { conflictsOn, foreseeConflicts } from './merging/conflicts.ts';
import { isOutdated, type MergePlan, planMerge } from './merging/plan.ts';
import { mergeWarnings } from './merging/warnings.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { examineBundle } from './verify.ts';

/** Reads a receipt's entries at a time, so that memory does not grow with the bundle. */
function write(tx: Transaction, copy: Reader, { entries, texts }: MergePlan, report: ReportProgress): void {
  const stored = new Set<string>();
  const store = (hashes: string[]): void => {
    for (const hash of hashes) if (!stored.has(hash)) stored.add(storeBlob(tx, required(findBlob(copy, hash), 'text')));
  };
  store(texts);
  let done = 0;
  for (const [receipt, own] of Map.groupBy(entries, (entry) => entry.receipt)) {
    report({ stage: 'Merging', done, total: entries.length });
    const { proof, incoming } = entriesUnder(
      copy,
      receipt,
      own.map(({ seq }) => seq),
    );
    store(proof.leaves);
    admit(tx, proof, incoming);
    done += own.length;
  }
}

function refuse(error: unknown): never {
  throw error instanceof Fault ? new UserError(`Nothing was merged. ${error.message}`) : error;
}

/** Only the writing holds the write lock, in one transaction. A preview never takes it. */
export async function mergeBundle(
  { ledger }: Dependencies,
  request: InScratch<BundleRequest & { isPreview: boolean }>,
  report: ReportProgress,
): Promise<MergeReport> {
  const { verification, loaded } = await examineBundle(request, report);
  if (!verification.ok || !loaded) return { verification, merged: false, counts: null, conflicts: [], warnings: [] };
  report({ stage: 'Comparing with the workspace', done: 0, total: 1 });
  return withCopy(request.scratch, verification.signed.signer, async ({ db: copy }) => {
    const warnings = ledger.read((db) => mergeWarnings(db, copy, loaded.ledgers));
    let plan = ledger.read((db) => planMerge(db, copy, loaded.texts));
    if (request.isPreview) {
      const conflicts = await foreseeConflicts(ledger, copy, request.scratch).catch(refuse);
      return { verification, merged: false, counts: plan.counts, conflicts, warnings };
    }
    const merge = (tx: Transaction): void => {
      if (isOutdated(tx, plan)) plan = planMerge(tx, copy, loaded.texts);
      write(tx, copy, plan, report);
    };
    await ledger.write(merge, { isBulk: true }).catch(refuse);
    const conflicts = ledger.read((db) => conflictsOn(db, copy));
    return { verification, merged: true, counts: plan.counts, conflicts, warnings };
  });
}
