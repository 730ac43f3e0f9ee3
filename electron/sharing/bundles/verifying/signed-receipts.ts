import { toMillis } from '../../../../shared/model/time.ts';
import { type KeptReceipt, RECEIPT_FAULTS, receiptInWords } from '../../../../shared/proofs/receipt.ts';
import { findSeq } from '../../../ledger/entries.ts';
import { entryIdOf } from '../../../ledger/hash.ts';
import { checkSignedReceipt } from '../../checkpoints/signed-receipts.ts';
import type { LoadedBundle } from '../loading/load.ts';
import { type Findings, note } from './findings.ts';

/** Why the bundle's ledger does not hold what a receipt promised, or null if it does. */
function faultIn({ signed, recorded }: KeptReceipt, { ledgers }: LoadedBundle): string | null {
  if (!checkSignedReceipt(signed)) return RECEIPT_FAULTS.forged;
  if (recorded && entryIdOf(...recorded) !== signed.entry) return RECEIPT_FAULTS.otherBody;
  const own = [...ledgers.values()].filter((ledger) => ledger.signed.signer === signed.signer);
  if (own.length === 0) return RECEIPT_FAULTS.otherKey;
  const longEnough = own.filter(({ tree }) => tree.size >= signed.position);
  if (longEnough.length === 0)
    return "is past the end of the bundle's ledger. If the bundle was made after you got the receipt, the entry was dropped.";
  const promised = { seq: signed.position, recordedAt: toMillis(signed.recordedAt), id: signed.entry };
  return longEnough.every(({ tree }) => tree.holds(promised)) ? null : RECEIPT_FAULTS.dropped;
}

/** A bundle has every leaf of its ledger, so it answers even for an entry that it leaves out. */
export function checkSignedReceipts(loaded: LoadedBundle, receipts: KeptReceipt[], found: Findings): void {
  for (const receipt of receipts) {
    const { signed } = receipt;
    const fault = faultIn(receipt, loaded);
    note(found, 'receipts', [fault && `${receiptInWords(signed)} ${fault}`]);
    found.receipts.push({ signed, inLedger: !fault, inBundle: findSeq(loaded.copy.db, signed.entry) !== undefined });
  }
}
