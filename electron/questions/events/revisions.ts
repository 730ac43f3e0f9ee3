import type { RevisionView } from '../../../shared/contract/events.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import type { Market } from '../../../shared/model/question.ts';
import type { Outcome } from '../../../shared/model/resolution.ts';
import { changesBetween } from '../../../shared/model/rule-change.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import { versionsOf } from '../../ledger/queries/markets.ts';
import type { Reader } from '../../ledger/sql.ts';

function differences<Item extends Entry>(
  entries: Item[],
  compare: (before: Item, after: Item) => Pick<RevisionView, 'changes' | 'reason'>,
): RevisionView[] {
  return entries.flatMap((after, index) => {
    const before = entries[index - 1];
    return before ? { id: after.id, recordedAt: toInstant(after.recordedAt), ...compare(before, after) } : [];
  });
}

function inWords(outcome: Outcome | undefined): string | null {
  if (!outcome) return null;
  return outcome.payout === undefined ? outcome.result : `${outcome.result}, paying ${outcome.payout}`;
}

/** Results that were final and then changed. A market that merely became final is no revision. */
function overturned(before: Outcome[], after: Outcome[], markets: Market[]): RevisionView['changes'] {
  const [was, is] = [before, after].map((outcomes) => new Map(outcomes.map((outcome) => [outcome.market, outcome])));
  return markets
    .map(({ id, label }) => ({
      part: 'outcome' as const,
      market: label,
      before: inWords(was?.get(id)),
      after: inWords(is?.get(id)),
    }))
    .filter((change) => change.before !== null && change.before !== change.after);
}

export function revisionsOf(db: Reader, event: number, markets: Market[]): RevisionView[] {
  const versions = versionsOf(db, event).map((seq) => readVersion(db, seq));
  const resolutions = db
    .all<{ seq: number }>('SELECT seq FROM resolutions WHERE event = ? ORDER BY seq', event)
    .map(({ seq }) => readEntry(db, seq, 'resolution'));
  return [
    ...differences(versions, (before, after) => ({ reason: null, changes: changesBetween(before.body, after.body) })),
    ...differences(resolutions, (before, after) => ({
      reason: after.body.replaces?.reason ?? null,
      changes: overturned(before.body.outcomes, after.body.outcomes, markets),
    })),
  ]
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => a.recordedAt.localeCompare(b.recordedAt));
}
