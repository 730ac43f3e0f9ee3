import { hash } from 'node:crypto';
import { UserError } from '../../shared/model/errors.ts';
import { HASH_BYTES } from '../../shared/proofs/tiles.ts';
import { peakWidth, rootOf, subtreeEnding } from '../../shared/proofs/tree.ts';

/** The RFC 6962 tree of `shared/proofs/tree.ts`, with Node's SHA-256. */
type PeakAt = (size: number) => Buffer;

/** A node's prefix, then room for its two children. */
const node = Buffer.alloc(1 + 2 * HASH_BYTES, 1);

/** By way of a string, since a buffer of the digest's own costs more than the hashing, and this one comes from a pool. */
function sha256(data: Buffer | string): Buffer {
  return Buffer.from(hash('sha256', data, 'binary'), 'binary');
}

/** A text stands for its UTF-8. */
export function leafHash(data: Buffer | string): Buffer {
  return sha256(typeof data === 'string' ? `\0${data}` : Buffer.concat([Buffer.of(0), data]));
}

function nodeHash(left: Buffer, right: Buffer): Buffer {
  if (left.length !== HASH_BYTES || right.length !== HASH_BYTES)
    throw new UserError('A hash of the Merkle tree is damaged. Verify the workspace.');
  node.set(left, 1);
  node.set(right, 1 + HASH_BYTES);
  return sha256(node);
}

/** The peak of the tree that `leaf` has just brought to `size`, or a narrower subtree that ends there. */
export function nextPeak(size: number, leaf: Buffer, peakAt: PeakAt, width: number = peakWidth(size)): Buffer {
  return subtreeEnding({ peakAt, nodeHash }, size, leaf, width);
}

/** The peaks that a growing tree still needs. They all differ in width, so the latest of each width is enough. */
export class Peaks {
  private readonly latest = new Map<number, Buffer>();
  private readonly earlier: PeakAt;

  /** `earlier` gives the peaks from before the first leaf that is added here. */
  constructor(earlier: PeakAt) {
    this.earlier = earlier;
  }

  readonly at: PeakAt = (size) => this.latest.get(peakWidth(size)) ?? this.earlier(size);

  /** Takes the leaves in order, and returns the peak at each. */
  add(size: number, leaf: Buffer): Buffer {
    const peak = nextPeak(size, leaf, this.at);
    this.latest.set(peakWidth(size), peak);
    return peak;
  }
}

export function rootAt(size: number, peakAt: PeakAt): Buffer {
  return size === 0 ? hash('sha256', '', 'buffer') : rootOf({ peakAt, nodeHash }, size);
}
