import type { SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import { Peaks, rootAt } from '../../../ledger/merkle.ts';

const HASH_BYTES = 32;
const PAGE_LEAVES = 16_384;

/** Another ledger's whole Merkle tree, packed, as it may have millions of leaves. */
export class Tree {
  size = 0;
  /** Each leaf, followed by its peak. */
  readonly #pages: Buffer[] = [];
  readonly #peaks = new Peaks((size) => this.#slot(size, 1));

  #slot(seq: number, part: 0 | 1): Buffer {
    const index = Math.floor((seq - 1) / PAGE_LEAVES);
    const page = (this.#pages[index] ??= Buffer.alloc(PAGE_LEAVES * 2 * HASH_BYTES));
    const start = (((seq - 1) % PAGE_LEAVES) * 2 + part) * HASH_BYTES;
    return page.subarray(start, start + HASH_BYTES);
  }

  /** Returns false for a line that is no hash. */
  add(line: string): boolean {
    if (!/^[0-9a-f]{64}$/.test(line)) return false;
    this.size += 1;
    const leaf = this.#slot(this.size, 0);
    leaf.write(line, 'hex');
    this.#slot(this.size, 1).set(this.#peaks.add(this.size, leaf));
    return true;
  }

  holds(entry: { seq: number; recordedAt: number; id: string }): boolean {
    return entry.seq <= this.size && entryLeaf(entry).equals(this.#slot(entry.seq, 0));
  }

  /** Whether the tree had this root when it had this size. */
  extends({ size, root }: Pick<SignedRoot, 'size' | 'root'>): boolean {
    return size <= this.size && rootAt(size, (seq) => this.#slot(seq, 1)).toString('hex') === root;
  }

  /** The leaves as texts of a fixed length, so that a later bundle's pages are mostly ones that are already stored. */
  *pages(): Generator<string> {
    for (let first = 1; first <= this.size; first += PAGE_LEAVES) {
      const length = Math.min(PAGE_LEAVES, this.size - first + 1);
      yield Array.from({ length }, (_, index) => `${this.#slot(first + index, 0).toString('hex')}\n`).join('');
    }
  }
}
