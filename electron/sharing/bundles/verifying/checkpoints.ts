import type { BundleProblem, CheckedCheckpoint } from '../../../../shared/contract/bundles.ts';
import type { SharedCheckpoint, SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { required } from '../../../../shared/model/errors.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { checkSignedRoot } from '../../../ledger/signing.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { checkTimestamp } from '../../checkpoints/token.ts';
import type { ProvenLedgers } from '../format/proofs.ts';

export interface Checkpoints {
  checked: CheckedCheckpoint[];
  problems: BundleProblem[];
}

/** By the signature of the root that they came under, where each forecast stood in that ledger, rising. */
function positionsByLedger(db: Reader): Map<string, number[]> {
  const receipts = db.all<{ seq: number; signature: string }>(
    "SELECT seq, body ->> '$.signed.signature' AS signature FROM entries WHERE kind = 'receipt'",
  );
  const signatures = new Map(receipts.map(({ seq, signature }) => [seq, signature]));
  const sql = `SELECT receipt, position FROM origins
    WHERE seq IN (SELECT seq FROM forecasts WHERE sample IS NULL) ORDER BY position`;
  const byLedger = Map.groupBy(db.all<{ receipt: number; position: number }>(sql), ({ receipt }) =>
    required(signatures.get(receipt), 'receipt'),
  );
  return new Map(Array.from(byLedger, ([signature, own]) => [signature, own.map(({ position }) => position)]));
}

/** By halving, as an arena leaves a checkpoint for every round. */
function countUpTo(rising: number[], limit: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (required(rising[middle], 'position') <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Why the bundle does not extend a checkpoint, or null if it does. */
function mismatchOf(signed: SignedRoot, ledgers: ProvenLedgers): string | null {
  if (!checkSignedRoot(signed)) return 'was not signed by the key that it names.';
  const own = [...ledgers.values()].filter((ledger) => ledger.signed.signer === signed.signer);
  const longEnough = own.filter(({ tree }) => tree.size >= signed.size);
  if (own.length === 0) return `is of another ledger, ${signed.signer}, of which the bundle holds nothing.`;
  if (longEnough.length === 0)
    return "covers more entries than the bundle's ledger has: it is later, or entries were dropped.";
  if (longEnough.every(({ tree }) => tree.extends(signed))) return null;
  return "is not a part of the bundle's ledger: its signer has rewritten what it covers.";
}

function countCovered(signed: SignedRoot, ledgers: ProvenLedgers, positions: Map<string, number[]>): number {
  const own = [...ledgers.values()].filter((ledger) => ledger.signed.signer === signed.signer);
  const matching = own.find(({ tree }) => tree.extends(signed));
  // A shorter ledger of the same signer is covered only if it is the beginning of the one that matched.
  return own
    .filter((ledger) => ledger.tree.extends(signed) || matching?.tree.extends(ledger.signed))
    .reduce((total, ledger) => total + countUpTo(positions.get(ledger.signed.signature) ?? [], signed.size), 0);
}

/** Checks the reader's earlier checkpoints and the bundle's own, with their tokens. */
export async function checkCheckpoints(
  db: Reader,
  ledgers: ProvenLedgers,
  earlier: SharedCheckpoint[],
  roots: string[],
): Promise<Checkpoints> {
  const carried = db
    .all<{ seq: number }>("SELECT seq FROM entries WHERE kind = 'checkpoint' ORDER BY seq")
    .map(({ seq }) => ({ from: 'bundle' as const, ...readEntry(db, seq, 'checkpoint').body }));
  const positions = positionsByLedger(db);
  const result: Checkpoints = { checked: [], problems: [] };
  for (const { from, signed, timestampToken } of [
    ...earlier.map((one) => ({ from: 'reader' as const, ...one })),
    ...carried,
  ]) {
    const name = `${from === 'reader' ? 'Your' : "The bundle's"} checkpoint of ${signed.signedAt} (${formatCount(signed.size)} entries)`;
    const fail = (fault: string): void =>
      void result.problems.push({ part: 'checkpoints', seq: null, message: `${name} ${fault}` });
    const mismatch = mismatchOf(signed, ledgers);
    if (mismatch) fail(mismatch);
    const token = timestampToken === undefined ? null : await checkTimestamp(signed, timestampToken, roots);
    // A sound token from an authority that the reader does not know proves nothing, but is no sign of tampering.
    if (token && !token.sound) fail(`has a false timestamp. ${token.problem}`);
    result.checked.push({
      from,
      signed,
      matches: !mismatch,
      forecasts: mismatch ? 0 : countCovered(signed, ledgers, positions),
      timestamp: token && { trusted: token.trusted, at: token.at, authority: token.authority, problem: token.problem },
    });
  }
  return result;
}
