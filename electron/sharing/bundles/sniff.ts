import { hasBundleName } from '../../../shared/model/files.ts';
import { withArchive } from './format/archive.ts';

/** By its name, so that a damaged bundle is refused as one; or else by its content. */
export async function isBundle(path: string): Promise<boolean> {
  return hasBundleName(path) || withArchive(path, () => Promise.resolve(true)).catch(() => false);
}
