import { z } from 'zod';
import { UserError } from '../../model/errors.ts';
import type { Call, Page, PricePoint, Venue, VenueEvent, VenueMarket } from '../venue.ts';
import { followPages, pageOf, records, segmentsOf, words } from '../wire.ts';
import { isForecastable, readBets, readManifoldEvent } from './read.ts';

type ManifoldCall = Call<'manifold'>;

const PAGE_SIZE = 50;
const LARGEST_OFFSET = 1000;
const BETS = { limit: 1000, maxPages: 3 };

const withId = z.object({ id: words });
const unwanted = z.union([
  z.object({ isResolved: z.literal(true) }),
  z.object({ outcomeType: z.string().refine((type) => !isForecastable(type)) }),
]);

async function list(call: ManifoldCall, term: string, cursor: string | null): Promise<Page<VenueEvent>> {
  const offset = Number(cursor ?? 0);
  const sort = term ? 'score' : '24-hour-vol';
  const query = { term, filter: 'open', sort, limit: PAGE_SIZE, offset, includeLiteAnswers: true };
  const rows = await call.get('manifold', '/search-markets', records, query);
  const now = call.now();
  const hasMore = rows.length >= PAGE_SIZE && offset + PAGE_SIZE <= LARGEST_OFFSET;
  return pageOf(
    rows.filter((row) => !unwanted.safeParse(row).success),
    (row) => readManifoldEvent(row, now),
    hasMore ? String(offset + PAGE_SIZE) : null,
  );
}

async function fetchEvent(call: ManifoldCall, id: string): Promise<VenueEvent> {
  const raw = await call.get('manifold', `/market/${encodeURIComponent(id)}`, z.unknown());
  return readManifoldEvent(raw, call.now());
}

/** Pages are at /CREATOR/SLUG, perhaps under /embed. */
async function locate(call: ManifoldCall, link: URL): Promise<string> {
  const slug = segmentsOf(link).slice(1).at(-1);
  if (!slug)
    throw new UserError("That Manifold link is not to a question. Copy the address of the question's own page.");
  return (await call.get('manifold', `/slug/${slug}`, withId)).id;
}

async function fetchHistory(call: ManifoldCall, market: VenueMarket, since: number | null): Promise<PricePoint[]> {
  const contractId = market.historyId ?? undefined;
  const answerId = market.terms.id === contractId ? undefined : market.terms.id;
  const fetchPage = async (before: string | null): Promise<Page<unknown>> => {
    const query = {
      contractId,
      answerId,
      limit: BETS.limit,
      afterTime: since ?? undefined,
      before: before ?? undefined,
    };
    const items = await call.get('manifold', '/bets', records, query);
    const next = items.length < BETS.limit ? null : (withId.safeParse(items.at(-1)).data?.id ?? null);
    return { items, next, warnings: [] };
  };
  return readBets((await followPages(fetchPage, BETS)).items);
}

export const manifold: Venue<'manifold'> = {
  name: 'Manifold',
  site: 'manifold.markets',
  services: { manifold: { name: 'Manifold', defaultUrl: 'https://api.manifold.markets/v0', gapMs: 150 } },
  volumeUnit: 'mana',
  textMayTellResult: true,
  arenaPages: 10,
  canSearch: true,
  list,
  locate,
  fetchEvent,
  fetchHistory,
};
