import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ShownBundle, shownBundle } from '../../shared/contract/bundles.ts';
import { type Ledger, SHOWN_BUNDLE_FILE } from './ledger.ts';

/** From then on, the workspace in `directory` takes no write. */
export function markShown(directory: string, bundle: ShownBundle): void {
  writeFileSync(join(directory, SHOWN_BUNDLE_FILE), JSON.stringify(bundle));
}

export function readShownBundle({ isBundle, directory }: Ledger): ShownBundle | null {
  return isBundle ? shownBundle.parse(JSON.parse(readFileSync(join(directory, SHOWN_BUNDLE_FILE), 'utf8'))) : null;
}
