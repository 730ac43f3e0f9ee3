import type { Receipt, SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { toMillis } from '../../../../shared/model/time.ts';
import { hasBlob, readBlob } from '../../../ledger/blobs.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import { Peaks, rootAt } from '../../../ledger/merkle.ts';
import { checkSignedRoot } from '../../../ledger/signing.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { FILES } from './archive.ts';
import { badEntry, Fault } from './fault.ts';
import { linesOf, type ReadFile } from './streams.ts';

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

/** A signed root and the leaves under it. */
export type Proof = Pick<Receipt, 'signed' | 'leaves'>;

/** A ledger that a bundle gives in full, as leaves: its signer's own, or one that they merged from. */
export interface ProvenLedger extends Proof {
  tree: Tree;
}

/** By the signature of the root. */
export type ProvenLedgers = Map<string, ProvenLedger>;

export async function readTree(read: ReadFile, signed: SignedRoot): Promise<Tree> {
  const tree = new Tree();
  for await (const line of linesOf(read, FILES.leaves)) {
    if (tree.size === signed.size) throw new Fault('entries', `${FILES.leaves} has more leaves than were signed.`);
    if (!tree.add(line)) throw new Fault('entries', `Line ${tree.size + 1} of ${FILES.leaves} is not a hash.`);
  }
  if (!tree.extends(signed)) throw new Fault('entries', `The hashes in ${FILES.leaves} do not give the signed root.`);
  return tree;
}

function treeOfPages(db: Reader, { signed, leaves }: Proof): Tree | null {
  const tree = new Tree();
  for (const page of leaves) {
    if (!hasBlob(db, page)) return null;
    const lines = readBlob(db, page).split('\n').slice(0, -1);
    if (tree.size + lines.length > signed.size || !lines.every((line) => tree.add(line))) return null;
  }
  return tree.extends(signed) ? tree : null;
}

/** Checks the original proof of records that a bundle passes on. `place` is the receipt's own seq. */
export function checkReceipt(db: Reader, known: ProvenLedgers, receipt: Receipt, place: number): ProvenLedger {
  const { signed, leaves, entries } = receipt;
  if (!checkSignedRoot(signed)) throw badEntry(place, '(receipt) has a root that its signer did not sign.');
  let proven = known.get(signed.signature);
  if (!proven) {
    const tree = treeOfPages(db, receipt);
    if (!tree) throw badEntry(place, '(receipt) has leaves that do not give its signed root.');
    proven = { signed, leaves, tree };
    known.set(signed.signature, proven);
  }
  const { tree } = proven;
  const isSame = proven.signed.signer === signed.signer && tree.size === signed.size && tree.extends(signed);
  if (!isSame || !entries.every((entry) => tree.holds({ ...entry, recordedAt: toMillis(entry.recordedAt) }))) {
    throw badEntry(place, "(receipt) lists an entry that is not in its signer's ledger.");
  }
  return proven;
}
