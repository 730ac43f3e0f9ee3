import { setImmediate } from 'node:timers/promises';
import type { EventPage, EventQuery, EventSummary } from '../../../shared/contract/events.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Result } from '../../../shared/model/resolution.ts';
import { leadMarket } from '../../../shared/presentation/lead-market.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type EventRow, getEvent } from '../../ledger/queries/events.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, VOID, valueAt } from '../../ledger/vectors.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { loadEvent } from '../../scoring/table/load.ts';
import { storedForecasts } from '../../scoring/table/stored-forecasts.ts';
import { headOf } from './head.ts';
import { searchEvents } from './search.ts';

const EVENTS_PER_TURN = 5;
const RESULTS = new Map<number | null, Result>([
  [1, 'yes'],
  [0, 'no'],
  [VOID, 'void'],
]);

function summarise(
  db: Reader,
  event: EventRow,
  now: number,
  baseline: Baseline,
  names: Map<number, string>,
): EventSummary {
  const version = db.get<{ slots: Buffer }>('SELECT slots FROM versions WHERE seq = ?', event.version);
  const slots = unpackVector(required(version, 'version').slots);
  const head = { ...headOf(db, event, now), markets: slots.length };
  if (head.hidden || slots.length === 0) return { ...head, lead: null, forecasts: [] };

  const { rounds } = loadEvent(db, event, baseline);
  const prices = [...rounds.values()].findLast((round) => round.prices.some(Number.isFinite))?.prices;
  const forecasts = storedForecasts(db, event.seq, [...names.keys()]).filter(({ standing }) => standing !== 'late');
  const beliefs = prices ?? forecasts.at(-1)?.probabilities;
  const { markets, structure } = readVersion(db, event.version).body;
  const index = leadMarket(
    structure,
    Array.from(slots, (slot) => (beliefs ? valueAt(beliefs, slot) : null)),
  );
  const slot = required(slots[index], 'slot');

  const latest = new Map<string, EventSummary['forecasts'][number]>();
  for (const round of rounds.values()) {
    const price = valueAt(round.prices, slot);
    for (const forecast of forecasts.filter((one) => one.round === round.seq)) {
      const forecaster = required(names.get(forecast.variant), 'forecaster');
      const probability = valueAt(forecast.probabilities, slot);
      if (probability !== null)
        latest.set(forecaster, { forecaster, probability, gap: price === null ? null : probability - price });
    }
  }
  const lead = {
    label: required(markets[index], 'market').label,
    price: prices ? valueAt(prices, slot) : null,
    result: RESULTS.get(valueAt(unpackVector(event.outcomes), slot)) ?? null,
  };
  return { ...head, lead, forecasts: [...latest.values()] };
}

export async function listEvents(ledger: Ledger, query: EventQuery): Promise<Disclosed<EventPage>> {
  const now = ledger.now();
  const keys = searchEvents(ledger.db, query, now);
  const variants = readVariants(ledger.db).filter(({ arm }) => !arm);
  const names = new Map(variants.map(({ seq, name }) => [seq, name]));
  const page: EventPage = { total: keys.length, items: [] };
  for (const key of keys.slice(query.offset, query.offset + query.limit)) {
    // A page of large events takes too long for one turn of the window's main thread.
    if (page.items.length % EVENTS_PER_TURN === 0) await setImmediate();
    page.items.push(ledger.read((db) => summarise(db, getEvent(db, key), now, query.baseline, names)));
  }
  const shown = page.items.filter(({ lead, forecasts }) => lead && (lead.price !== null || forecasts.length > 0));
  return { result: page, events: shown.map(({ key }) => key) };
}
