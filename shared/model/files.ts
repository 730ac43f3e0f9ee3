export const BUNDLE_EXTENSION = '.reckoner';

export function hasBundleName(path: string): boolean {
  return path.toLowerCase().endsWith(BUNDLE_EXTENSION);
}

/** The last part of a path, whichever system wrote it. */
export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part !== '') ?? path;
}
