import { readEventDetail } from '../../events/detail.ts';
import { findEvents, listEvents, readFacets } from '../../events/list.ts';
import { saveOwnForecast } from '../../events/own-forecast.ts';
import { readTrail, readTrailEntry } from '../../events/trail.ts';
import { markSeen } from '../../ledger/seen.ts';
import { procedure } from '../procedure.ts';

const api = procedure.events;

export const events = {
  list: api.list.handler(({ context, input }) => listEvents(context.deps.ledger, input)),
  find: api.find.handler(({ context, input }) => findEvents(context.deps.ledger, input)),
  facets: api.facets.handler(({ context }) => context.deps.ledger.read(readFacets)),
  get: api.get.handler(({ context, input }) => readEventDetail(context.deps.ledger, input.event, input.baseline)),
  reveal: api.reveal.handler(({ context, input }) => markSeen(context.deps.ledger, [input.event])),
  trail: api.trail.handler(({ context, input }) => context.deps.ledger.read((db) => readTrail(db, input.event))),
  entry: api.entry.handler(({ context, input }) => readTrailEntry(context.deps.ledger, input.event, input.id)),
  forecast: api.forecast.handler(({ context, input }) => saveOwnForecast(context.deps, input)),
};
