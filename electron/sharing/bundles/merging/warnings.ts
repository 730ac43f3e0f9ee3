import { signedRoot } from '../../../../shared/model/checkpoint.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { ruleChanged } from '../../../../shared/model/rule-change.ts';
import { readHead, readRoot, readVersion } from '../../../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow, findEvent, holdsSimulated } from '../../../ledger/queries/events.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { ProvenLedgers } from '../format/proofs.ts';

/** Signers whose ledger, as the bundle gives it, does not carry on from what this workspace already has of it. */
function rewriters(db: Reader, ledgers: ProvenLedgers): string[] {
  const held = db
    .all<{ signed: string }>("SELECT DISTINCT body -> 'signed' AS signed FROM entries WHERE kind = 'receipt'")
    .map(({ signed }) => signedRoot.parse(JSON.parse(signed)));
  const { author, size } = readHead(db);
  const forked = [...ledgers.values()].filter(({ signed, tree }) => {
    const shared = Math.min(size, tree.size);
    if (signed.signer === author) return !tree.extends({ size: shared, root: readRoot(db, shared) });
    return held.some((root) => root.signer === signed.signer && root.size <= tree.size && !tree.extends(root));
  });
  return [...new Set(forked.map(({ signed }) => signed.signer))];
}

function withOtherRule(db: Reader, copy: Reader): EventRow[] {
  return copy.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events`).filter((theirs) => {
    const own = findEvent(db, theirs.key);
    return own !== undefined && ruleChanged(readVersion(db, own.version).body, readVersion(copy, theirs.version).body);
  });
}

/** What the user should know before a verified bundle is merged. */
export function mergeWarnings(db: Reader, copy: Reader, ledgers: ProvenLedgers): string[] {
  const reworded = withOtherRule(db, copy);
  return [
    ...rewriters(db, ledgers).map(
      (signer) =>
        `The ledger of ${signer} does not carry on from what this workspace already has of it. It was rebuilt, or restored from an older copy.`,
    ),
    reworded[0] &&
      `The rule reads otherwise in the bundle than here for ${countOf(reworded.length, 'event')}, such as "${reworded[0].title}". Each forecast stays bound to the version that it saw.`,
    holdsSimulated(copy) && !holdsSimulated(db) && "The bundle holds the simulator's events, which are made up.",
  ].filter((warning) => typeof warning === 'string');
}
