import { hash } from 'node:crypto';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRoot } from '../../electron/ledger/entries.ts';
import { entryLeaf } from '../../electron/ledger/hash.ts';
import { Peaks } from '../../electron/ledger/merkle.ts';
import { handleFor } from '../../electron/ledger/sql.ts';
import { tileFiles } from '../../electron/sharing/site/proofs/files.ts';
import { Mismatch } from '../../shared/proofs/finding.ts';
import { openTree } from '../../shared/proofs/tiled-tree.ts';
import { tilePath } from '../../shared/proofs/tiles.ts';

const LARGEST = 66_100;

/** A ledger's hashes alone. Entry `fork` differs from every other ledger's. */
function ledgerOf(size: number, fork = 0) {
  const connection = new Database(':memory:');
  connection.exec('CREATE TABLE entries (seq INTEGER PRIMARY KEY, id TEXT, recorded_at INTEGER, peak BLOB)');
  const db = handleFor(connection);
  const peaks = new Peaks(() => Buffer.of());
  const leaves = Array.from({ length: size }, (_, at) => {
    const entry = { seq: at + 1, recordedAt: 1000, id: hash('sha256', `${at} ${at + 1 === fork}`) };
    const leaf = entryLeaf(entry);
    db.run('INSERT INTO entries VALUES (?, ?, ?, ?)', entry.seq, entry.id, 1000, peaks.add(entry.seq, leaf));
    return leaf.toString('hex');
  });
  const head = (upTo: number) => ({ size: upTo, root: readRoot(db, upTo) });
  function open(upTo: number, change = (_path: string, bytes: Buffer): Buffer | null => bytes, asked: string[] = []) {
    const files = tileFiles(db, upTo);
    return openTree(head(upTo), async (path) => {
      asked.push(path);
      const bytes = change(path, files.find((file) => file.path === path)!.content() as Buffer);
      return bytes && new Uint8Array(bytes);
    });
  }
  return { db, leaves, head, open };
}

const large = ledgerOf(LARGEST);

test('every small tree proves each of its leaves and each of its earlier sizes', async () => {
  for (let size = 1; size <= 24; size++) {
    const tree = await large.open(size);
    for (let seq = 1; seq <= size; seq++) {
      expect(await tree.leafAt(seq)).toBe(large.leaves[seq - 1]);
      expect(await tree.extends(large.head(seq))).toBe(true);
    }
    expect(await tree.extends(large.head(size + 1))).toBe(false);
    for (const seq of [0, size + 1, 1.5, Number.NaN]) await expect(tree.leafAt(seq)).rejects.toThrow('does not cover');
  }
});

const EDGES = [255, 256, 257, 511, 512, 513, 65_535, 65_536, 65_537, 65_792];
const sizes = fc.oneof(
  fc.constantFrom(...EDGES),
  fc.integer({ min: 1, max: 1500 }),
  fc.integer({ min: 1, max: LARGEST }),
);

test('a tree of any size proves a leaf and an earlier size from a few tiles', async () => {
  const proves = fc.asyncProperty(sizes, sizes, fc.nat(), async (one, other, pick) => {
    const [earlier, size, asked] = [Math.min(one, other), Math.max(one, other), [] as string[]];
    const tree = await large.open(size, undefined, asked);
    expect(await tree.leafAt((pick % size) + 1)).toBe(large.leaves[pick % size]);
    expect(await tree.extends(large.head(earlier))).toBe(true);
    expect(await tree.extends({ size: earlier, root: large.head(earlier - 1).root })).toBe(false);
    expect(asked.length).toBeLessThanOrEqual(7);
  });
  await fc.assert(proves, { seed: 19, numRuns: 40 });
});

test('one changed bit in any tile that a proof reads is caught', async () => {
  const catches = fc.asyncProperty(sizes, fc.nat(), fc.nat(), async (size, pick, bit) => {
    const [seq, asked] = [(pick % size) + 1, [] as string[]];
    await (await large.open(size, undefined, asked)).leafAt(seq);
    const flip = (path: string, bytes: Buffer) => {
      if (path === asked[bit % asked.length]) bytes[bit % bytes.length]! ^= 1 << (bit % 8);
      return bytes;
    };
    await expect(large.open(size, flip).then((tree) => tree.leafAt(seq))).rejects.toThrow(Mismatch);
  });
  await fc.assert(catches, { seed: 19, numRuns: 25 });
});

test('a ledger extends another only up to the entry in which they differ', async () => {
  for (const fork of [1, 2, 255, 256, 257, 600]) {
    const tree = await ledgerOf(700, fork).open(700);
    for (const size of [fork - 1, fork, fork + 1, 700].filter(Boolean))
      expect(await tree.extends(large.head(size))).toBe(size < fork);
  }
});

test("a missing tile, or a host's page in its place, is no accusation", async () => {
  for (const answer of [null, Buffer.from('<!doctype html>')]) {
    const error = await large.open(300, () => answer).catch((thrown: unknown) => thrown);
    expect(error).not.toBeInstanceOf(Mismatch);
    expect(String(error)).toContain('The site lacks proof/tile/');
  }
});

test('tiles are named as in tlog-tiles, and growth changes only the last of each level', () => {
  expect(tilePath({ level: 0, index: 1_234_067, width: 256 })).toBe('proof/tile/0/x001/x234/067');
  const names = (size: number) => tileFiles(large.db, size).map(({ path, version }) => `${path} ${version}`);
  const before = new Set(names(65_700));
  const added = names(65_900).filter((name) => !before.has(name));
  expect(added.map((name) => name.split(' ')[0])).toEqual([
    'proof/tile/0/256',
    'proof/tile/0/257.p/108',
    'proof/tile/1/001.p/1',
  ]);
});
