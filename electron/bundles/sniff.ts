import { BUNDLE_EXTENSION } from '../../shared/contract/bundles.ts';
import { withArchive } from './archive.ts';

/** By its name, so that a damaged bundle is refused as one; or else by its content. */
export async function isBundle(path: string): Promise<boolean> {
  return (
    path.toLowerCase().endsWith(BUNDLE_EXTENSION) || withArchive(path, () => Promise.resolve(true)).catch(() => false)
  );
}
