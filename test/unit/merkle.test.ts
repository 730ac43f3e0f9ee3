import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { leafHash, nextPeak, rootAt } from '../../electron/ledger/merkle.ts';

function grow(leaves: Buffer[]) {
  const peaks: Buffer[] = [];
  const peakAt = (size: number) => peaks[size - 1]!;
  for (const leaf of leaves) peaks.push(nextPeak(peaks.length + 1, leafHash(leaf), peakAt));
  return (size: number) => rootAt(size, peakAt).toString('hex');
}

/** RFC 6962, section 2.1, as written. */
function definition(leaves: Buffer[]): Buffer {
  const sha256 = createHash('sha256');
  if (leaves.length === 0) return sha256.digest();
  if (leaves.length === 1) return sha256.update(Buffer.of(0)).update(leaves[0]!).digest();
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha256
    .update(Buffer.of(1))
    .update(definition(leaves.slice(0, split)))
    .update(definition(leaves.slice(split)))
    .digest();
}

test('the root of every earlier size is the one that RFC 6962 defines', () => {
  const leaves = Array.from({ length: 130 }, (_, index) => Buffer.from(`leaf ${index}`));
  const root = grow(leaves);
  for (let size = 0; size <= leaves.length; size++)
    expect(root(size)).toBe(definition(leaves.slice(0, size)).toString('hex'));
});

test("roots match Certificate Transparency's known values", () => {
  const leaves = ['', '00', '10', '2021', '3031', '40414243', '5051525354555657', '606162636465666768696a6b6c6d6e6f'];
  const root = grow(leaves.map((hex) => Buffer.from(hex, 'hex')));
  expect(root(0)).toBe('e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
  expect(root(1)).toBe('6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d');
  expect(root(8)).toBe('5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328');
});
