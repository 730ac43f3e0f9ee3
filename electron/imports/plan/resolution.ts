import type { Outcome, Resolution } from '../../../shared/model/resolution.ts';
import { SECOND, toInstant, toMillis } from '../../../shared/time.ts';
import { readEntry } from '../../ledger/entries.ts';
import { quoted } from '../notes.ts';
import { closeOf, nameMarket } from '../staged.ts';
import type { Plan } from './plan.ts';
import type { Joined } from './terms.ts';

/** The outcomes that the ledger lacks, in the order of the event's markets. */
function newOutcomes({ notes, counts }: Plan, { staged, terms, markets }: Joined, held: Outcome[]): Outcome[] {
  const ids = new Map([
    ...terms.markets.map(({ label, id }) => [label, id] as const),
    ...markets.map(({ staged, id }) => [staged.label, id] as const),
  ]);
  const known = new Map(held.map(({ market, result }) => [market, result]));
  const eventClose = closeOf(staged);
  const added = new Map<string, Outcome>();
  for (const [label, { row, column, result, payout }] of staged.outcomes) {
    const market = ids.get(label);
    if (market === undefined) {
      notes.warnings.add(`${quoted(staged.id)} has no market ${quoted(label)}, so its outcome was ignored.`, {
        row,
        column,
      });
      continue;
    }
    counts.outcomes.total += 1;
    const earlier = known.get(market);
    const close = staged.markets.get(label)?.closedAt;
    const closedAt = close === undefined || close === eventClose ? undefined : toInstant(close);
    if (earlier === undefined) added.set(market, { market, result, payout, closedAt });
    else if (earlier !== result) {
      notes.problems.add(`${nameMarket(staged.id, label)} is ${result} here, but ${earlier} in this workspace.`, {
        row,
        column,
      });
    }
  }
  counts.outcomes.added += added.size;
  return terms.markets.flatMap(({ id }) => added.get(id) ?? []);
}

/**
 * A close from a time when markets were still open may have been a plan, so a file that brings outcomes may move it.
 * One that was recorded here stays.
 */
function chooseClose(
  { notes }: Plan,
  { staged }: Joined,
  held: Resolution | undefined,
  bringsOutcomes: boolean,
): string | undefined {
  const stated = closeOf(staged);
  if (stated === undefined) return held?.closedAt;
  if (held?.closedAt === undefined) return toInstant(stated);
  // A spreadsheet drops fractions of a second.
  if (Math.abs(toMillis(held.closedAt) - stated) < SECOND) return held.closedAt;
  if (bringsOutcomes && !held.written) return toInstant(stated);
  notes.warnings.add(`${quoted(staged.id)} keeps the close time that it has in this workspace, ${held.closedAt}.`, {
    row: staged.row,
  });
  return held.closedAt;
}

/** Plans a resolution that states the whole, if the file adds an outcome or the close. Returns whether every market is then final. */
export function planResolution(plan: Plan, event: Joined): boolean {
  const seq = event.held?.resolution ?? null;
  const held = seq === null ? undefined : readEntry(plan.db, seq, 'resolution');
  const added = newOutcomes(plan, event, held?.body.outcomes ?? []);
  const outcomes = [...(held?.body.outcomes ?? []), ...added];
  const closedAt = chooseClose(plan, event, held?.body, added.length > 0);
  if (added.length > 0 || closedAt !== held?.body.closedAt) {
    plan.add('resolution', {
      question: event.version,
      outcomes,
      closedAt,
      knownAt: held?.body.knownAt ?? toInstant(event.staged.knownAt ?? null) ?? undefined,
      replaces: held && {
        id: held.id,
        reason: `A later file adds ${added.length > 0 ? 'outcomes' : 'the close time'}`,
      },
    });
  }
  const final = new Set(outcomes.map(({ market }) => market));
  return event.terms.markets.every(({ id }) => final.has(id));
}
