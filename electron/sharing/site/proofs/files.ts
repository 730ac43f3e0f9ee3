import type { SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { checkpointText } from '../../../../shared/proofs/checkpoint.ts';
import { required } from '../../../../shared/model/errors.ts';
import { leavesUnder, PROOF_PATHS, type Tile, TILE_WIDTH, tilePath, tilesOf } from '../../../../shared/proofs/tiles.ts';
import { peakAt, readRoot } from '../../../ledger/entries.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { nextPeak } from '../../../ledger/merkle.ts';
import { signRoot } from '../../../ledger/signing.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { FolderFile } from '../../../platform/workspace/folder.ts';

type Leaf = Parameters<typeof entryLeaf>[0];
const LEAVES = 'SELECT seq, recorded_at AS recordedAt, id FROM entries';

function leafAt(db: Reader, seq: number): Buffer {
  return entryLeaf(required(db.get<Leaf>(`${LEAVES} WHERE seq = ?`, seq), `entry ${seq}`));
}

function hashesOf(db: Reader, { level, index, width }: Tile): Buffer[] {
  const first = index * TILE_WIDTH;
  if (level === 0) return db.all<Leaf>(`${LEAVES} WHERE seq > ? ORDER BY seq LIMIT ?`, first, width).map(entryLeaf);
  return Array.from({ length: width }, (_, at) => {
    const end = (first + at + 1) * leavesUnder(level);
    return nextPeak(end, leafAt(db, end), (size) => peakAt(db, size), leavesUnder(level));
  });
}

export function tileFiles(db: Reader, size: number): FolderFile[] {
  return Array.from(tilesOf(size), (tile) => ({
    path: tilePath(tile),
    version: readRoot(db, (tile.index * TILE_WIDTH + tile.width) * leavesUnder(tile.level)),
    content: () => Buffer.concat(hashesOf(db, tile)),
  }));
}

/**
 * The checkpoint of a site, or null for an empty ledger. It is dated by the last entry and is recorded nowhere, so the
 * same ledger always gives the same one. Take it in the `ledger.read` that the pages are made in, or after it.
 */
export function siteCheckpoint(ledger: Ledger): SignedRoot | null {
  return ledger.read((db) => {
    const [last] = db.column('SELECT recorded_at FROM entries ORDER BY seq DESC LIMIT 1');
    return last === undefined ? null : signRoot(ledger, last);
  });
}

/** The script, the tiles and then the checkpoint. Written in this order, no checkpoint is ever without its tiles. */
export function proofFiles(db: Reader, signed: SignedRoot | null, script: string): FolderFile[] {
  const tree = signed && [
    ...tileFiles(db, signed.size),
    { path: PROOF_PATHS.checkpoint, content: () => `${checkpointText({ signed })}\n` },
  ];
  return [{ path: PROOF_PATHS.script, content: () => script }, ...(tree ?? [])];
}
