/**
 * The shape of an RFC 6962 tree, free of storage and of the hash function: Node hashes at once, and a browser's hashes
 * are promises.
 *
 * The *peak* at size n is the hash of the largest complete subtree that ends with leaf n. Keeping one peak per
 * leaf gives the root of any size, and the next peak, in O(log n) look-ups.
 */
export interface Tree<Hash> {
  peakAt: (size: number) => Hash;
  nodeHash: (left: Hash, right: Hash) => Hash;
}

/** How many leaves the peak at this size covers: the largest power of two that divides it. */
export function peakWidth(size: number): number {
  let width = 1;
  while (size % (width * 2) === 0) width *= 2;
  return width;
}

/** The complete subtree of `width` leaves that ends with `leaf`, which is leaf number `size`. */
export function subtreeEnding<Hash>({ peakAt, nodeHash }: Tree<Hash>, size: number, leaf: Hash, width: number): Hash {
  let subtree = leaf;
  for (let half = 1; half < width; half *= 2) subtree = nodeHash(peakAt(size - half), subtree);
  return subtree;
}

/** Of a tree that has a leaf. */
export function rootOf<Hash>({ peakAt, nodeHash }: Tree<Hash>, size: number): Hash {
  let root = peakAt(size);
  for (let rest = size - peakWidth(size); rest > 0; rest -= peakWidth(rest)) root = nodeHash(peakAt(rest), root);
  return root;
}

/** What an entry's id is the SHA-256 of. */
export function entryText(kind: string, canonicalBody: string): string {
  return `${kind}\n${canonicalBody}`;
}

/** A leaf's data: the canonical JSON of `[seq, recorded time, id]`. */
export function leafText(seq: number, recordedAt: string, id: string): string {
  return `[${seq},"${recordedAt}","${id}"]`;
}
