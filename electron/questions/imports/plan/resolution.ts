import type { Outcome, Resolution } from '../../../../shared/model/resolution.ts';
import { formatUtc, SECOND, toInstant, toMillis } from '../../../../shared/model/time.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { quoted } from '../../../platform/reading/notes.ts';
import { lastCloseOf, nameMarket, type StagedEvent } from '../staged.ts';
import type { Plan } from './plan.ts';
import type { Joined } from './terms.ts';

/** The outcomes that the ledger lacks or that correct its own, in the order of the event's markets. */
function newOutcomes({ notes, counts }: Plan, event: Joined, held: Outcome[], corrects: boolean): Outcome[] {
  const { staged, terms, markets } = event;
  const ids = new Map([
    ...terms.markets.map(({ label, id }) => [label, id] as const),
    ...markets.map(({ staged, id }) => [staged.label, id] as const),
  ]);
  const known = new Map(held.map(({ market, result }) => [market, result]));
  const eventClose = lastCloseOf(staged);
  const added = new Map<string, Outcome>();
  for (const [label, { result, payout, ...cell }] of staged.outcomes) {
    const market = ids.get(label);
    if (market === undefined) {
      notes.warnings.add(`${quoted(staged.id)} has no market ${quoted(label)}, so its outcome was ignored.`, cell);
      continue;
    }
    counts.outcomes.total += 1;
    const earlier = known.get(market);
    if (earlier === result) continue;
    if (earlier !== undefined) {
      const name = nameMarket(staged.id, label);
      // Files carry no date of their own, so only the user can say that this one's outcomes are the later ones.
      if (!corrects) {
        const clash = `${name} is ${result} here, but ${earlier} in this workspace. If the file is right, let it correct outcomes.`;
        notes.problems.add(clash, { ...cell, option: 'correctOutcomes' });
        continue;
      }
      notes.warnings.add(`${name} is corrected from ${earlier} to ${result}.`, cell);
      counts.correctedOutcomes += 1;
    }
    const close = staged.markets.get(label)?.closedAt;
    const closedAt = close === undefined || close === eventClose ? undefined : toInstant(close);
    added.set(market, { market, result, payout, closedAt });
  }
  counts.outcomes.added += added.size;
  return terms.markets.flatMap(({ id }) => added.get(id) ?? []);
}

/**
 * A close from a time when markets were still open may have been a plan, so a file that brings outcomes may move it.
 * One that was recorded here stays.
 */
function chooseClose(plan: Plan, staged: StagedEvent, held: Resolution | undefined, adds: boolean): string | undefined {
  const stated = lastCloseOf(staged);
  if (stated === undefined) return held?.closedAt;
  if (held?.closedAt === undefined) return toInstant(stated);
  // A spreadsheet drops fractions of a second.
  if (Math.abs(toMillis(held.closedAt) - stated) < SECOND) return held.closedAt;
  if (adds && !held.written) return toInstant(stated);
  const kept = `${quoted(staged.id)} keeps the close time that it has in this workspace, ${formatUtc(held.closedAt)}.`;
  plan.notes.warnings.add(kept, { row: staged.row });
  return held.closedAt;
}

/** A corrected market keeps its place, and its own close unless the file gives one. */
function overlay(earlier: Outcome[], later: Outcome[]): Outcome[] {
  const outcomes = new Map(earlier.map((outcome) => [outcome.market, outcome]));
  for (const outcome of later)
    outcomes.set(outcome.market, { ...outcome, closedAt: outcome.closedAt ?? outcomes.get(outcome.market)?.closedAt });
  return [...outcomes.values()];
}

/** Whether the file itself states all that the resolution says. */
function restates({ staged, terms, markets }: Joined, { outcomes, closedAt }: Resolution): boolean {
  if (outcomes.length === 0) return Math.abs((lastCloseOf(staged) ?? 0) - (toMillis(closedAt) ?? Infinity)) < SECOND;
  const named = [...terms.markets, ...markets.map(({ staged: { label }, id }) => ({ label, id }))];
  const stated = new Set(named.flatMap(({ label, id }) => (staged.outcomes.has(label) ? id : [])));
  return outcomes.every(({ market }) => stated.has(market));
}

/** Plans a resolution that states the whole, if the file brings an outcome or the close. Returns whether every market is then final. */
export function planResolution(plan: Plan, event: Joined, corrects: boolean): boolean {
  const seq = event.held?.resolution ?? null;
  const held = seq === null ? undefined : readEntry(plan.db, seq, 'resolution');
  const earlier = held?.body.outcomes ?? [];
  const added = newOutcomes(plan, event, earlier, corrects);
  const outcomes = overlay(earlier, added);
  if (held && restates(event, held.body)) plan.restated.add(held.seq);
  const isCorrection = outcomes.length < earlier.length + added.length;
  const closedAt = chooseClose(plan, event.staged, held?.body, added.length > 0);
  if (added.length > 0 || closedAt !== held?.body.closedAt) {
    plan.add('resolution', {
      question: event.version,
      outcomes,
      closedAt,
      knownAt: held?.body.knownAt ?? toInstant(event.staged.knownAt ?? null) ?? undefined,
      replaces: held && {
        id: held.id,
        reason: `A later file ${isCorrection ? 'corrects outcomes' : added.length > 0 ? 'adds outcomes' : 'adds the close time'}`,
      },
    });
  }
  const final = new Set(outcomes.map(({ market }) => market));
  return event.terms.markets.every(({ id }) => final.has(id));
}
