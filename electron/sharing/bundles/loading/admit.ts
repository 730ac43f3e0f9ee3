import { messageOf, required } from '../../../../shared/model/errors.ts';
import type { Receipt } from '../../../../shared/model/checkpoint.ts';
import { hasBlob } from '../../../ledger/blobs.ts';
import { draftAt, findSeq, type StoredDraft, storedDraft } from '../../../ledger/entries.ts';
import type { Transaction } from '../../../ledger/ledger.ts';
import { type References, referencesOf } from '../../../ledger/references.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { badEntry, Fault } from '../format/fault.ts';
import type { Proof } from '../format/proofs.ts';

/** An entry from another ledger. */
export interface IncomingEntry {
  draft: StoredDraft;
  references: References;
  /** Where it stood in the ledger that first signed it. */
  origin: Receipt['entries'][number];
  /** The number by which a fault names it. */
  place: number;
}

/** Whatever goes wrong in appending an entry is that entry's fault, unless it is the disk's. */
function append(tx: Transaction, receipt: StoredDraft, incoming: IncomingEntry[]): void {
  let current: IncomingEntry | undefined;
  const seqs = new Map<string, number | undefined>();
  function* drafts(): Generator<StoredDraft> {
    yield receipt;
    for (current of incoming) {
      const { draft, references, place } = current;
      const lacking = references.entries.find((id) => memoized(seqs, id, () => findSeq(tx, id)) === undefined);
      if (lacking)
        throw badEntry(place, `(${draft.kind}) refers to the entry ${lacking}, which does not come before it.`);
      yield draft;
    }
  }
  try {
    tx.appendDrafts(drafts(), () => {
      if (current) throw badEntry(current.place, `(${current.draft.kind}) repeats an earlier entry.`);
    });
  } catch (error) {
    if (!current || error instanceof Fault || (error instanceof Error && 'code' in error)) throw error;
    throw badEntry(current.place, `(${current.draft.kind}) cannot be applied: ${messageOf(error)}`);
  }
}

/**
 * The one way in for another ledger's entries, for verifying as for merging: a receipt, and then the entries that it
 * lists. They must be new, and whatever texts came with them must be stored.
 */
export function admit(tx: Transaction, { signed, leaves }: Proof, incoming: IncomingEntry[]): void {
  if (incoming.length === 0) return;
  const texts = new Set(incoming.flatMap(({ references }) => references.blobs));
  const withheld = [...texts].filter((hash) => !hasBlob(tx, hash));
  const entries = incoming.map(({ origin }) => origin);
  const body = { signed, leaves, entries, withheld: withheld.length > 0 ? withheld : undefined };
  append(tx, storedDraft('receipt', body), incoming);
}

/** Some of the entries that came into `db` under one receipt, ready to go into another ledger under the same proof. */
export function entriesUnder(db: Reader, receipt: number, seqs: number[]): { proof: Proof; incoming: IncomingEntry[] } {
  const { body } = draftAt<'receipt'>(db, receipt);
  const incoming = seqs.map((seq) => {
    const origin = required(body.entries[seq - receipt - 1], `origin of entry ${seq}`);
    const draft = draftAt(db, seq);
    return { draft, references: referencesOf(draft), origin, place: origin.seq };
  });
  return { proof: body, incoming };
}
