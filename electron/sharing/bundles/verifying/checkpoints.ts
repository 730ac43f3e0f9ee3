import type { SharedCheckpoint, SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { required } from '../../../../shared/model/errors.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { formatUtc } from '../../../../shared/model/time.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { checkSignedRoot } from '../../../ledger/signing.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { checkTimestamp } from '../../checkpoints/token.ts';
import type { ProvenLedger } from '../format/proofs.ts';
import type { LoadedBundle } from '../loading/load.ts';
import { type Findings, note } from './findings.ts';

/** By the signature of the root that they came under, where each forecast stood in that ledger, rising. */
function positionsByLedger(db: Reader): Map<string, number[]> {
  const sql = `WITH receipts AS MATERIALIZED (SELECT seq AS receipt, body ->> '$.signed.signature' AS signature
      FROM entries WHERE kind = 'receipt')
    SELECT signature, json_group_array(position ORDER BY position) AS positions FROM origins JOIN receipts USING (receipt)
    WHERE seq IN (SELECT seq FROM forecasts WHERE sample IS NULL) GROUP BY signature`;
  const rows = db.all<{ signature: string; positions: string }>(sql);
  return new Map(rows.map(({ signature, positions }) => [signature, JSON.parse(positions) as number[]]));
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

/** Why the bundle does not extend a checkpoint, or null if it does. `own` are its ledgers of the checkpoint's signer. */
function mismatchOf(signed: SignedRoot, own: ProvenLedger[]): string | null {
  if (!checkSignedRoot(signed)) return 'was not signed by the key that it names.';
  const longEnough = own.filter(({ tree }) => tree.size >= signed.size);
  if (own.length === 0) return `is of another ledger, ${signed.signer}, of which the bundle holds nothing.`;
  if (longEnough.length === 0)
    return "covers more entries than the bundle's ledger has: it is later, or entries were dropped.";
  if (longEnough.every(({ tree }) => tree.extends(signed))) return null;
  return "is not a part of the bundle's ledger: its signer has rewritten what it covers.";
}

function countCovered(signed: SignedRoot, own: ProvenLedger[], positions: Map<string, number[]>): number {
  const matching = own.find(({ tree }) => tree.extends(signed));
  // A shorter ledger of the same signer is covered only if it is the beginning of the one that matched.
  return own
    .filter((ledger) => ledger.tree.extends(signed) || matching?.tree.extends(ledger.signed))
    .reduce((total, ledger) => total + countUpTo(positions.get(ledger.signed.signature) ?? [], signed.size), 0);
}

/** Checks the reader's earlier checkpoints and the bundle's own, with their tokens. */
export async function checkCheckpoints(
  { copy: { db }, ledgers }: LoadedBundle,
  earlier: SharedCheckpoint[],
  roots: string[],
  found: Findings,
): Promise<void> {
  const carried = db
    .column("SELECT seq FROM entries WHERE kind = 'checkpoint' ORDER BY seq")
    .map((seq) => ({ from: 'bundle' as const, ...readEntry(db, seq, 'checkpoint').body }));
  const all = [...earlier.map((one) => ({ from: 'reader' as const, ...one })), ...carried];
  if (all.length === 0) return;
  const positions = positionsByLedger(db);
  for (const { from, signed, timestampToken } of all) {
    const name = `${from === 'reader' ? 'Your' : "The bundle's"} checkpoint of ${formatUtc(signed.signedAt)} (${formatCount(signed.size)} entries)`;
    const own = [...ledgers.values()].filter((ledger) => ledger.signed.signer === signed.signer);
    const mismatch = mismatchOf(signed, own);
    const token = timestampToken === undefined ? null : await checkTimestamp(signed, timestampToken, roots);
    // A sound token from an authority that the reader does not know proves nothing, but is no sign of tampering.
    const forgery = token && !token.sound && `${name} has a false timestamp. ${token.problem}`;
    note(found, 'checkpoints', [mismatch && `${name} ${mismatch}`, forgery]);
    found.checkpoints.push({
      from,
      signed,
      matches: !mismatch,
      forecasts: mismatch ? 0 : countCovered(signed, own, positions),
      timestamp: token && { trusted: token.trusted, at: token.at, authority: token.authority, problem: token.problem },
    });
  }
}
