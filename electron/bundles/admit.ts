import { messageOf } from '../../shared/errors.ts';
import type { Receipt } from '../../shared/model/receipt.ts';
import { referencesOf } from '../../shared/model/references.ts';
import { hasBlob } from '../ledger/blobs.ts';
import { type Draft, findSeq } from '../ledger/entries.ts';
import type { Transaction } from '../ledger/ledger.ts';
import { badEntry } from './fault.ts';

/** A signed root and the leaves under it. */
export type Proof = Pick<Receipt, 'signed' | 'leaves'>;

/** An entry from another ledger. */
export interface Arrival {
  draft: Draft;
  /** Where it stood in the ledger that first signed it. */
  origin: Receipt['entries'][number];
  /** The number by which a fault names it. */
  place: number;
}

function append(tx: Transaction, { draft, place }: Arrival): void {
  const missing = referencesOf(draft).entries.find((id) => findSeq(tx, id) === undefined);
  if (missing) throw badEntry(place, `(${draft.kind}) refers to the entry ${missing}, which does not come before it.`);
  let isNew: boolean;
  try {
    isNew = tx.appendDraft(draft).added;
  } catch (error) {
    const isStorageFault = error instanceof Error && 'code' in error;
    throw isStorageFault ? error : badEntry(place, `(${draft.kind}) cannot be applied: ${messageOf(error)}`);
  }
  if (!isNew) throw badEntry(place, `(${draft.kind}) repeats an earlier entry.`);
}

/**
 * The one way in for another ledger's entries, for verifying as for merging: a receipt, and then the entries that it
 * lists. They must be new, and whatever texts came with them must be stored.
 */
export function admit(tx: Transaction, { signed, leaves }: Proof, arrivals: Arrival[]): void {
  if (arrivals.length === 0) return;
  const texts = new Set(arrivals.flatMap(({ draft }) => referencesOf(draft).blobs));
  const withheld = [...texts].filter((hash) => !hasBlob(tx, hash));
  const entries = arrivals.map(({ origin }) => origin);
  tx.append('receipt', { signed, leaves, entries, withheld: withheld.length > 0 ? withheld : undefined });
  for (const arrival of arrivals) append(tx, arrival);
}
