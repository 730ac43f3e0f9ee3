import { z } from 'zod';
import { UserError } from '../../../../shared/model/errors.ts';
import { requestJson } from '../../../platform/net/request.ts';
import type { Call, Page, PricePoint, Venue, VenueEvent, VenueMarket } from '../venue.ts';
import { followPages, pageOf, records, segmentsOf, words } from '../wire.ts';
import { isForecastable, readBets, readManifoldEvent } from './read.ts';

const PAGE_SIZE = 50;
const LARGEST_OFFSET = 1000;
const BETS = { limit: 1000, maxPages: 3 };

const withId = z.object({ id: words });
const unwanted = z.union([
  z.object({ isResolved: z.literal(true) }),
  z.object({ outcomeType: z.string().refine((type) => !isForecastable(type)) }),
]);

async function list({ deps, signal }: Call, term: string, cursor: string | null): Promise<Page<VenueEvent>> {
  const offset = Number(cursor ?? 0);
  const sort = term ? 'score' : '24-hour-vol';
  const query = { term, filter: 'open', sort, limit: PAGE_SIZE, offset, includeLiteAnswers: true };
  const rows = await requestJson(deps, 'manifold', '/search-markets', records, { query, signal });
  const now = deps.ledger.now();
  const hasMore = rows.length >= PAGE_SIZE && offset + PAGE_SIZE <= LARGEST_OFFSET;
  return pageOf(
    rows.filter((row) => !unwanted.safeParse(row).success),
    (row) => readManifoldEvent(row, now),
    hasMore ? String(offset + PAGE_SIZE) : null,
  );
}

async function fetchEvent({ deps, signal }: Call, id: string): Promise<VenueEvent> {
  const raw = await requestJson(deps, 'manifold', `/market/${encodeURIComponent(id)}`, z.unknown(), { signal });
  return readManifoldEvent(raw, deps.ledger.now());
}

/** Pages are at /CREATOR/SLUG, perhaps under /embed. */
async function locate({ deps, signal }: Call, link: URL): Promise<string> {
  const slug = segmentsOf(link).slice(1).at(-1);
  if (!slug)
    throw new UserError("That Manifold link is not to a question. Copy the address of the question's own page.");
  return (await requestJson(deps, 'manifold', `/slug/${slug}`, withId, { signal })).id;
}

async function fetchHistory({ deps, signal }: Call, market: VenueMarket, since: number | null): Promise<PricePoint[]> {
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
    const items = await requestJson(deps, 'manifold', '/bets', records, { query, signal });
    const next = items.length < BETS.limit ? null : (withId.safeParse(items.at(-1)).data?.id ?? null);
    return { items, next, warnings: [] };
  };
  return readBets((await followPages(fetchPage, BETS)).items);
}

export const manifold: Venue = {
  name: 'Manifold',
  site: 'manifold.markets',
  volumeUnit: 'mana',
  textMayTellResult: true,
  list,
  locate,
  fetchEvent,
  fetchHistory,
};
