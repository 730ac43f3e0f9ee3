import type { SignedRoot } from '../model/checkpoint.ts';
import { UserError } from '../model/errors.ts';
import { Mismatch } from './finding.ts';
import { HASH_BYTES, leavesUnder, TILE_WIDTH, tileAt, tilePath } from './tiles.ts';
import { peakWidth, rootOf } from './tree.ts';
import { type Bytes, sha256, toHex } from './web-crypto.ts';

/** A file of the site, or null if it has none. */
export type ReadFile = (path: string) => Promise<Bytes | null>;

type Head = Pick<SignedRoot, 'size' | 'root'>;

/** A tree whose every hash is under its root: no tile is used before it is checked. Hashes are in hex. */
export interface TiledTree {
  leafAt(seq: number): Promise<string>;
  /** Whether the tree had this root when it had this size. */
  extends(earlier: Head): Promise<boolean>;
}

type ReadTile = (level: number, index: number) => Promise<Bytes>;

async function nodeHash(left: Promise<Bytes>, right: Promise<Bytes>): Promise<Bytes> {
  return sha256(1, ...(await Promise.all([left, right])));
}

/** Of a row of hashes whose number is a power of two. */
async function fold(row: Bytes): Promise<Bytes> {
  const half = row.length / 2;
  return row.length === HASH_BYTES ? row : nodeHash(fold(row.subarray(0, half)), fold(row.subarray(half)));
}

/** The complete subtree of `width` leaves that ends with leaf `end`. It lies within one tile. */
async function subtree(read: ReadTile, end: number, width: number): Promise<Bytes> {
  let level = 0;
  while (leavesUnder(level + 1) <= width) level++;
  const first = (end - width) / leavesUnder(level);
  const tile = await read(level, Math.floor(first / TILE_WIDTH));
  const start = (first % TILE_WIDTH) * HASH_BYTES;
  return fold(tile.subarray(start, start + (width / leavesUnder(level)) * HASH_BYTES));
}

async function rootFrom(read: ReadTile, size: number): Promise<string> {
  return toHex(await rootOf({ peakAt: (end) => subtree(read, end, peakWidth(end)), nodeHash }, size));
}

function once(read: ReadTile): ReadTile {
  const tiles = new Map<string, Promise<Bytes>>();
  return (level, index) => {
    const tile = tiles.get(`${level} ${index}`) ?? read(level, index);
    tiles.set(`${level} ${index}`, tile);
    return tile;
  };
}

const DAMAGED = 'The site’s hashes do not give the root that was signed.';

/** The last tile of each level gives the root, and any other tile is one hash of the level above. */
export async function openTree({ size, root }: Head, readFile: ReadFile): Promise<TiledTree> {
  const unchecked = once(async (level, index) => {
    const tile = tileAt(size, level, index);
    const bytes = await readFile(tilePath(tile));
    // Some hosts answer for a missing file with a page.
    if (bytes?.length === tile.width * HASH_BYTES) return bytes;
    throw new UserError(`The site lacks ${tilePath(tile)}. If it is being published just now, reload in a minute.`);
  });
  if ((await rootFrom(unchecked, size)) !== root) throw new Mismatch(DAMAGED);
  const checked: ReadTile = once(async (level, index) => {
    const tile = await unchecked(level, index);
    if (tile.length < TILE_WIDTH * HASH_BYTES) return tile;
    const width = leavesUnder(level + 1);
    if (toHex(await subtree(checked, (index + 1) * width, width)) !== toHex(await fold(tile)))
      throw new Mismatch(DAMAGED);
    return tile;
  });
  return {
    async leafAt(seq) {
      if (Number.isInteger(seq) && seq >= 1 && seq <= size) return toHex(await subtree(checked, seq, 1));
      throw new UserError(
        'The site’s checkpoint does not cover it. If the site is being published just now, reload in a minute.',
      );
    },
    extends: async (earlier) => earlier.size <= size && (await rootFrom(checked, earlier.size)) === earlier.root,
  };
}
