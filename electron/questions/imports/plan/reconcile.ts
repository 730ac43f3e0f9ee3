import { makeEventKey } from '../../../../shared/model/event-key.ts';
import { readHead } from '../../../ledger/entries.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { emptyNotes } from '../notes.ts';
import type { StagedEvent } from '../staged.ts';
import { type Companion, joinCompanion } from './companion.ts';
import { Plan } from './plan.ts';
import { planResolution } from './resolution.ts';
import { planRound } from './rounds.ts';
import { planTerms } from './terms.ts';

const SAMPLE_SIZE = 8;

export interface Arrival {
  namespace: string;
  /** The namespace is one of the user's data sets, so another could be chosen. */
  isDataset: boolean;
  events: StagedEvent[];
  companion?: Companion;
  /** Files carry no date of their own, so only the user can say that this one's outcomes are the later word. */
  correctsOutcomes: boolean;
}

function planEvent(plan: Plan, { namespace, isDataset, correctsOutcomes }: Arrival, staged: StagedEvent): void {
  const event = planTerms(plan, staged, makeEventKey(namespace, staged.id), isDataset);
  const rounds = [...staged.rounds.values()].sort((a, b) => (a.takenAt ?? 0) - (b.takenAt ?? 0));
  // Ahead of the forecasts, whose standing the ledger would otherwise work out twice.
  const resolved = planResolution(plan, event, correctsOutcomes);
  for (const round of rounds) planRound(plan, event, round);
  if (plan.sample.length === SAMPLE_SIZE) return;
  plan.sample.push({
    event: event.terms.event,
    title: event.terms.title,
    category: event.terms.category ?? null,
    markets: event.terms.markets.length,
    forecasts: rounds.reduce((sum, round) => sum + round.forecasts.size, 0),
    resolved,
    isNew: !event.held,
  });
}

/** Works out what staged events add to the ledger, and where they contradict it. Writes nothing. */
export function reconcile(db: Reader, arrival: Arrival, report: (done: number) => void): Plan {
  const plan = new Plan(db, emptyNotes());
  const events = arrival.companion ? joinCompanion(plan, arrival.companion, arrival.events) : arrival.events;
  const step = Math.ceil(events.length / 100);
  events.forEach((staged, index) => {
    planEvent(plan, arrival, staged);
    if (index % step === 0) report(index / events.length);
  });
  return plan;
}

/** Whether any of these events changed after the ledger had this size, which makes a plan from then stale. */
export function changedSince(db: Reader, size: number, { namespace, events }: Arrival): boolean {
  if (readHead(db).size === size) return false;
  const changed = db.all<{ key: string }>(
    `SELECT key FROM events WHERE seq IN (
       SELECT event FROM versions WHERE seq > ?
       UNION SELECT event FROM resolutions WHERE seq > ?
       UNION SELECT event FROM rulings WHERE seq > ?
       UNION SELECT event FROM forecasts WHERE seq > ? AND NOT written_here
       UNION SELECT event FROM rounds WHERE entry > ? OR context > ?)`,
    ...Array.from({ length: 6 }, () => size),
  );
  const keys = new Set(changed.map(({ key }) => key));
  return events.some(({ id }) => keys.has(makeEventKey(namespace, id)));
}
