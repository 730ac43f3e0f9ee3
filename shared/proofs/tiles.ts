/** The tree as files, laid out as in C2SP's tlog-tiles. */
export const TILE_WIDTH = 256;
export const HASH_BYTES = 32;

/** From the site's root. */
export const PROOF_PATHS = {
  checkpoint: 'proof/checkpoint.txt',
  script: 'proof/check.js',
  page: 'check.html',
} as const;

/** A row of hashes, each of `256 ** level` leaves. Only the last tile of a level is narrower than 256. */
export interface Tile {
  level: number;
  index: number;
  width: number;
}

export function leavesUnder(level: number): number {
  return TILE_WIDTH ** level;
}

/** As it stands in a tree of this size. */
export function tileAt(size: number, level: number, index: number): Tile {
  return { level, index, width: Math.min(TILE_WIDTH, Math.floor(size / leavesUnder(level)) - index * TILE_WIDTH) };
}

export function* tilesOf(size: number): Generator<Tile> {
  for (let level = 0; leavesUnder(level) <= size; level++) {
    const count = Math.ceil(Math.floor(size / leavesUnder(level)) / TILE_WIDTH);
    for (let index = 0; index < count; index++) yield tileAt(size, level, index);
  }
}

/** Tile 1234067 of level 0 is `proof/tile/0/x001/x234/067`, or `…/067.p/9` while it holds nine hashes. */
export function tilePath({ level, index, width }: Tile): string {
  const digits = String(index);
  const folders = digits.padStart(Math.ceil(digits.length / 3) * 3, '0').replace(/\d{3}(?!$)/g, 'x$&/');
  return `proof/tile/${level}/${folders}${width < TILE_WIDTH ? `.p/${width}` : ''}`;
}
