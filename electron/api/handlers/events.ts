import { eventNamed } from '../../ledger/queries/events.ts';
import { markSeen } from '../../ledger/seen.ts';
import { readEventDetail, revealDerived } from '../../questions/events/detail.ts';
import { listEvents } from '../../questions/events/list.ts';
import { saveOwnForecast } from '../../questions/events/own-forecast.ts';
import { findEvents, readFacets } from '../../questions/events/search.ts';
import { readTrail, readTrailEntry } from '../../questions/events/trail.ts';
import { procedure } from '../procedure.ts';

const api = procedure.events;

export const events = {
  list: api.list.handler(({ context, input }) => listEvents(context.deps.ledger, input)),
  find: api.find.handler(({ context, input }) => findEvents(context.deps.ledger, input)),
  facets: api.facets.handler(({ context }) => context.deps.ledger.read(readFacets)),
  get: api.get.handler(({ context, input }) => readEventDetail(context.deps.ledger, input.event, input.baseline)),
  derived: api.derived.handler(async ({ context: { host, deps }, input }) =>
    (await revealDerived(deps.ledger, input.event)) ? host.runTask(deps, 'derivedForecasts', input.event) : [],
  ),
  reveal: api.reveal.handler(({ context, input }) =>
    markSeen(context.deps.ledger, [eventNamed(context.deps.ledger.db, input.event).key]),
  ),
  trail: api.trail.handler(({ context, input }) => context.deps.ledger.read((db) => readTrail(db, input.event))),
  entry: api.entry.handler(({ context, input }) => readTrailEntry(context.deps.ledger, input.event, input.id)),
  forecast: api.forecast.handler(({ context, input }) => saveOwnForecast(context.deps, input)),
};
