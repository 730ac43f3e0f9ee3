import { browse, lookUp } from '../../questions/venues/browse.ts';
import { fetchHistory, readHistory } from '../../questions/venues/history.ts';
import { syncEvents, trackEvent } from '../../questions/venues/sync.ts';
import { listTracked, listVenues, untrackEvent } from '../../questions/venues/tracked.ts';
import { procedure, streamProgress } from '../procedure.ts';

const api = procedure.markets;

export const markets = {
  browse: api.browse.handler(({ context, input, signal }) => browse(context.deps, input, signal)),
  lookUp: api.lookUp.handler(({ context, input, signal }) => lookUp(context.deps, input.link, signal)),
  track: api.track.handler(({ context, input, signal }) => trackEvent(context.deps, input.link, { signal })),
  untrack: api.untrack.handler(({ context, input }) => untrackEvent(context.deps, input.event)),
  tracked: api.tracked.handler(({ context }) => listTracked(context.deps)),
  venues: api.venues.handler(({ context }) => listVenues(context.deps)),
  sync: api.sync.handler(({ context, input, signal }) =>
    streamProgress((report) => syncEvents(context.deps, { ...input, report, signal })),
  ),
  history: api.history.handler(({ context, input }) => readHistory(context.deps, input.event)),
  fetchHistory: api.fetchHistory.handler(async ({ context, input, signal }) => ({
    warnings: await fetchHistory(context.deps, input.event, input.markets, signal),
  })),
};
