import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type BundleRequest, type BundleVerification, bundleVerification } from '../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { Dependencies } from '../dependencies.ts';
import { type Ledger, SHOWN_BUNDLE_FILE } from '../ledger/ledger.ts';
import { markSeen } from '../ledger/seen.ts';
import { type InScratch, withCopy } from './scratch.ts';
import { verifyBundle } from './verify.ts';

const shownBundle = z.object({ path: z.string(), verification: bundleVerification });

/** Verifies a bundle and, if all is well, leaves it in the scratch folder as a workspace that takes no write. */
export async function prepareToShow(
  { ledger }: Dependencies,
  request: InScratch<BundleRequest>,
  report: ReportProgress,
): Promise<BundleVerification> {
  const verification = await verifyBundle(request, report);
  if (!verification.ok) return verification;
  // The reader is about to see its prices and forecasts, so no later forecast of theirs on these events is blind.
  const open = await withCopy(request.scratch, (copy) =>
    copy.ledger.db.all<{ key: string }>('SELECT key FROM events WHERE settled_at IS NULL').map(({ key }) => key),
  );
  await markSeen(ledger, open);
  writeFileSync(join(request.scratch, SHOWN_BUNDLE_FILE), JSON.stringify({ path: request.path, verification }));
  return verification;
}

export function readShownBundle({ isReadOnly, directory }: Ledger): z.infer<typeof shownBundle> | null {
  return isReadOnly ? shownBundle.parse(JSON.parse(readFileSync(join(directory, SHOWN_BUNDLE_FILE), 'utf8'))) : null;
}
