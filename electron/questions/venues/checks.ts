import type { Stamp } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { checkLastsFor } from '../../../shared/scoring/overdue.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { getEvent, slotsById } from '../../ledger/queries/events.ts';
import { OUTCOME_VALUES, unpackVector } from '../../ledger/vectors.ts';
import type { Joined } from './terms.ts';

/**
 * Puts on record what a verdict must know and no resolution says: the venue's results where other ones stand, and that it
 * was asked about an event which should have ended.
 */
export function recordCheck(
  tx: Transaction,
  stamp: () => Stamp,
  version: Entry<'question' | 'amendment'>,
  joined: Joined,
  askedAt: number,
): void {
  const row = getEvent(tx, version.body.event);
  const [slots, known] = [slotsById(tx, row.seq), unpackVector(row.official ?? row.outcomes)];
  const outcomes = [...joined].flatMap(([market, { finalResult }]) =>
    finalResult && slots.has(market) ? { market, result: finalResult.result } : [],
  );
  const isNews = outcomes.some(
    ({ market, result }) => row.umpire !== 'venue' || known[slots.get(market) ?? -1] !== OUTCOME_VALUES[result],
  );
  const dueAt = row.expectedEnd ?? row.endedAt ?? Infinity;
  const isUnsettled = row.settledAt === null || (row.official !== null && known.some(Number.isNaN));
  const { checkedAt } = row;
  // Renewed halfway, so that an event which is being synced never falls overdue.
  const wasRecorded =
    checkedAt !== null && checkedAt >= dueAt && askedAt - checkedAt < checkLastsFor(dueAt, checkedAt) / 2;
  if (isNews || (isUnsettled && askedAt >= dueAt && !wasRecorded))
    tx.append('check', { question: version.id, outcomes: isNews ? outcomes : undefined, written: stamp() });
}
