import { scoring } from '../../scoring/table/task.ts';
import { withSteps, type Routes } from '../../platform/routes.ts';
import { eventNamed } from '../../ledger/queries/events.ts';
import { markSeen } from '../../ledger/seen.ts';
import { readEventDetail, revealDerived } from './detail.ts';
import { listEvents } from './list.ts';
import { saveOwnForecast } from './own-forecast.ts';
import { findEvents, readFacets } from './search.ts';
import { readTrail, readTrailEntry } from './trail.ts';

export const events: Routes<'events'> = {
  list: ({ deps, input }) => listEvents(deps.ledger, input),
  find: ({ deps, input }) => findEvents(deps.ledger, input),
  facets: ({ deps }) => deps.ledger.read(readFacets),
  get: ({ deps, input }) => readEventDetail(deps.ledger, input.event, input.baseline),
  derived: withSteps(
    { read: scoring(async () => (await import('./derived.ts')).readDerivedForecasts) },
    async ({ deps, input }, { read }) => ((await revealDerived(deps.ledger, input.event)) ? read(input.event) : []),
  ),
  reveal: ({ deps, input }) => markSeen(deps.ledger, [eventNamed(deps.ledger.db, input.event).key]),
  trail: ({ deps, input }) => deps.ledger.read((db) => readTrail(db, input.event)),
  entry: ({ deps, input }) => readTrailEntry(deps.ledger, input.event, input.id),
  forecast: ({ deps, input }) => saveOwnForecast(deps, input),
};
