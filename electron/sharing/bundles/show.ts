import type { BundleRequest, BundleVerification } from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { markShown } from '../../ledger/shown-bundle.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { verifyBundle } from './verify.ts';

/** Verifies a bundle and, if all is well, leaves it in the scratch folder as a workspace that takes no write. */
export async function prepareToShow(
  _: Dependencies,
  request: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<{ result: BundleVerification; events: string[] }> {
  const verification = await verifyBundle(request, report);
  if (!verification.ok) return { result: verification, events: [] };
  // The reader is about to see its prices and forecasts, so no later forecast of theirs on these events is blind.
  const open = await withCopy(request.scratch, verification.signed.signer, (copy) =>
    copy.db.all<{ key: string }>('SELECT key FROM events WHERE settled_at IS NULL').map(({ key }) => key),
  );
  markShown(request.scratch, { path: request.path, verification });
  return { result: verification, events: open };
}
