import { required, UserError } from '../../../shared/model/errors.ts';
import type { ReceiptProof, SignedReceipt } from '../../../shared/model/signed-receipt.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { receiptText } from '../../../shared/proofs/receipt.ts';
import { findBlob } from '../../ledger/blobs.ts';
import { draftAt, readEntry, readRound, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { referencesOf } from '../../ledger/references.ts';
import { checkSignature, signBytes } from '../../ledger/signing.ts';
import type { Reader } from '../../ledger/sql.ts';

type Promised = Omit<SignedReceipt, 'signer' | 'signature'>;

/** From nothing that a later entry can change, so that a replay is signed alike. */
function promiseOf(db: Reader, id: string): Promised {
  const { seq, recordedAt, body } = readEntry(db, id, 'forecast', 'question');
  const terms = 'round' in body ? readVersion(db, readRound(db, body.round).body.question).body : body;
  return {
    entry: id,
    position: seq,
    recordedAt: toInstant(recordedAt),
    at: required(body.written, 'stamp').at,
    question: terms.event,
    markets: terms.markets.map((market) => market.id),
    late: db.get('SELECT 1 FROM forecasts WHERE seq = ? AND NOT in_time', seq) !== undefined,
  };
}

function sign(ledger: Ledger, promised: Promised): SignedReceipt {
  const fields = { signer: ledger.author, ...promised };
  try {
    return { ...fields, signature: signBytes(ledger, Buffer.from(receiptText(fields))) };
  } catch (cause) {
    // The cause names a file of the operator's.
    const message = `It was recorded as ${promised.entry}, but the workspace's key cannot sign a receipt. Tell the operator.`;
    throw new UserError(message, { cause });
  }
}

/** Adds the signed receipt to the reply about a forecast or a question that an entrant wrote. It must be committed. */
export function withSignedReceipt<Reply extends { id: string }>(
  ledger: Ledger,
  reply: Reply,
  entry: string = reply.id,
): Reply & ReceiptProof {
  const { db } = ledger;
  const signed = sign(ledger, promiseOf(db, entry));
  const stored = draftAt(db, signed.position);
  const salts = referencesOf(stored).blobs.map((hash): [string, string] => [
    hash,
    required(findBlob(db, hash), 'text').salt.toString('hex'),
  ]);
  return { ...reply, signed, recorded: { kind: stored.kind, body: stored.json, salts: Object.fromEntries(salts) } };
}

export function checkSignedReceipt(signed: SignedReceipt): boolean {
  return checkSignature(signed.signer, Buffer.from(receiptText(signed)), signed.signature);
}
