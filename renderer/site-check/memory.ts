import type { SignedRoot } from '../../shared/model/checkpoint.ts';
import { formatUtc } from '../../shared/model/time.ts';
import { breachInWords, breachOf, checkpointInWords, type PublishedLedger } from '../../shared/proofs/check-ledger.ts';
import type { Finding } from '../../shared/proofs/finding.ts';

const MOST_VISITS = 1000;

/** Two checkpoints that cannot both be true of one ledger. */
export interface Conflict {
  finding: Finding;
  earlier: SignedRoot;
  later: SignedRoot;
}

/** What this browser keeps for one site. */
interface Memory {
  /** Only a ledger that extends it takes its place, unless the reader says so. */
  kept?: SignedRoot;
  /** When the kept ledger was first seen at each size, earliest first. */
  visits: [size: number, at: number][];
  /** For each checkpoint that was kept, the first that contradicted it. */
  conflicts: Conflict[];
}

export interface Visit {
  finding: Finding;
  /** Today's, if there is one. */
  conflict?: Conflict;
  memory: Memory;
}

/** Sites may share a host, so each is known by the address of its root. */
function keyOf(site: URL): string {
  return `reckoner ${site.pathname}`;
}

function recall(site: URL): Memory {
  return { visits: [], conflicts: [], ...(JSON.parse(localStorage.getItem(keyOf(site)) ?? '{}') as object) };
}

function keep(site: URL, memory: Memory): Memory {
  localStorage.setItem(keyOf(site), JSON.stringify(memory));
  return memory;
}

function withConflict(memory: Memory, conflict: Conflict): Memory {
  const isKnown = memory.conflicts.some(({ earlier }) => earlier.signature === conflict.earlier.signature);
  return isKnown ? memory : { ...memory, conflicts: [...memory.conflicts, conflict] };
}

async function compare(site: URL, ledger: PublishedLedger): Promise<Visit> {
  const [before, { signed }] = [recall(site), ledger];
  const { kept, visits } = before;
  const breach = kept && (await breachOf(ledger, kept));
  if (kept && breach) {
    const conflict = { finding: breachInWords(breach, kept, signed), earlier: kept, later: signed };
    // A stale cache is no evidence against anyone, and the kept checkpoint shows it again for as long as it lasts.
    const memory = breach === 'behind' ? before : keep(site, withConflict(before, conflict));
    return { finding: conflict.finding, conflict, memory };
  }
  const isNew = signed.size !== kept?.size;
  const memory = isNew
    ? keep(site, { ...before, kept: signed, visits: [...visits.slice(-MOST_VISITS), [signed.size, Date.now()]] })
    : before;
  const today = `It has ${checkpointInWords(signed)}, signed by the key ${signed.signer}.`;
  const [first] = memory.visits;
  const finding: Finding =
    first && first[0] < signed.size
      ? {
          state: 'checked',
          label: 'This ledger extends the one that you saw before',
          reason: `${today} Entries have only been added since your visit of ${formatUtc(first[1])}.`,
        }
      : {
          state: 'checked',
          label: kept ? 'This is the ledger that you saw before' : 'The checkpoint is signed',
          reason: `${today} ${kept ? `This browser first saw it on ${formatUtc(first?.[1] ?? 0)}.` : 'This is your first visit, so there is nothing to compare it with yet.'}`,
        };
  return { finding, memory };
}

/** Compares the site's ledger with the one that was seen before. Tabs take turns, so that none writes over another. */
export function visit(site: URL, ledger: PublishedLedger): Promise<Visit> {
  return navigator.locks.request(keyOf(site), () => compare(site, ledger));
}

/** Follows the new ledger from now on. The old checkpoint stays as evidence. */
export function accept(site: URL, conflict: Conflict): void {
  keep(site, {
    ...withConflict(recall(site), conflict),
    kept: conflict.later,
    visits: [[conflict.later.size, Date.now()]],
  });
}
