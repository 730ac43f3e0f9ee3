import type { LinkedPrices } from '../../../shared/contract/links.ts';
import type { MarketPair } from '../../../shared/model/decision.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { type EventRow, eventNamed, findEvent, readMarkets, slotsById } from '../../ledger/queries/events.ts';
import { linksAround } from '../../ledger/queries/links.ts';
import { unreadableEvents } from '../../ledger/queries/privacy.ts';
import { ageOf, currentQuotes, firmPriceAt } from '../../ledger/queries/quotes.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { reversed } from '../../scoring/links/markets.ts';
import { conflictsBetween, sideOf } from './describe.ts';

function chained(first: MarketPair[], next: MarketPair[]): MarketPair[] {
  const onward = Map.groupBy(next, ({ market }) => market);
  return first.flatMap(({ market, sameAs, inverted }) =>
    (onward.get(sameAs) ?? []).map((pair) => ({
      market,
      sameAs: pair.sameAs,
      inverted: inverted === pair.inverted ? undefined : true,
    })),
  );
}

/** By key, the event itself and then the others, with how the first one's markets pair with theirs by the shortest way. */
function reachedFrom(db: Reader, own: EventRow): Map<string, MarketPair[]> {
  const steps = linksAround(db, own.key).flatMap(({ event, sameAs, markets }) => [
    { from: event, to: sameAs, markets },
    { from: sameAs, to: event, markets: reversed(markets) },
  ]);
  const onward = Map.groupBy(steps, ({ from }) => from);
  const itself = [...slotsById(db, own.seq).keys()].map((market) => ({ market, sameAs: market }));
  const reached = new Map<string, MarketPair[]>([[own.key, itself]]);
  for (const [key, markets] of reached)
    for (const step of onward.get(key) ?? [])
      if (!reached.has(step.to)) reached.set(step.to, chained(markets, step.markets));
  return reached;
}

/** While the event is hidden no price is given, as any of them would tell its own. */
export function readLinkedPrices(db: Reader, name: string, baseline: Baseline, now: number): Disclosed<LinkedPrices> {
  const [own, unreadable] = [eventNamed(db, name), unreadableEvents(db)];
  const all = [...reachedFrom(db, own)].flatMap(([key, markets]) => {
    const row = findEvent(db, key);
    return row && !unreadable.has(row.seq) ? { markets, row } : [];
  });
  if (all.length < 2) return { events: [], result: { markets: [], events: [] } };
  const paired = new Set(all.slice(1).flatMap(({ markets }) => markets.map(({ market }) => market)));
  const shown = readMarkets(db, own.seq).filter(({ id }) => paired.has(id));
  const visible = isHiddenAt(db, own, now) ? [] : all.filter(({ row }) => !isHiddenAt(db, row, now));
  const quotes = currentQuotes(
    db,
    visible.map(({ row }) => row.seq),
    now,
  );
  const events = all.map(({ row, markets }) => {
    const [current, slots] = [quotes.get(row.seq), slotsById(db, row.seq)];
    const pairs = Map.groupBy(markets, ({ market }) => market);
    const prices = shown.map(({ id }) => {
      const pair = pairs.get(id)?.find(({ inverted }) => !inverted) ?? pairs.get(id)?.[0];
      const price = current && pair ? firmPriceAt(current, slots.get(pair.sameAs) ?? -1, baseline) : null;
      return price !== null && pair?.inverted ? 1 - price : price;
    });
    const age = current && prices.some((price) => price !== null) ? ageOf(current) : null;
    return { ...sideOf(db, row), age, prices, conflicts: conflictsBetween(db, own, row, markets) };
  });
  return {
    events: events.flatMap(({ key, age }) => (age ? key : [])),
    result: { markets: shown.map(({ label }) => label), events },
  };
}
