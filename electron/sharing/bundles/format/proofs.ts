import type { Receipt, SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { toMillis } from '../../../../shared/model/time.ts';
import { hasBlob, readBlob } from '../../../ledger/blobs.ts';
import { checkSignedRoot } from '../../../ledger/signing.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { badEntry, Fault } from './fault.ts';
import { FILES } from './layout.ts';
import { linesOf, type ReadFile } from './streams.ts';
import { Tree } from './tree.ts';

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
  for await (const line of linesOf(read(FILES.leaves), FILES.leaves)) {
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
