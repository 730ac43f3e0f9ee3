import { setImmediate } from 'node:timers/promises';
import type { EventPage, EventQuery, EventSummary } from '../../../shared/contract/events.ts';
import { required } from '../../../shared/model/errors.ts';
import { isChallenge } from '../../../shared/model/event-key.ts';
import type { Result } from '../../../shared/model/resolution.ts';
import { leadMarket } from '../../../shared/presentation/lead-market.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { answer, shapeOf } from '../../../shared/shapes/index.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type EventRow, getEvent } from '../../ledger/queries/events.ts';
import { forecastsOf } from '../../ledger/queries/forecasts.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, VOID, valueAt } from '../../ledger/vectors.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { readForecasts } from '../../scoring/table/forecasts.ts';
import { loadEvent } from '../../scoring/table/load.ts';
import { summariseChallenge } from '../challenges/read.ts';
import { challengeAt } from '../challenges/store.ts';
import { headOf } from './head.ts';
import { searchEvents } from './search.ts';

const EVENTS_PER_TURN = 5;
const RESULTS = new Map<number | null, Result>([
  [1, 'yes'],
  [0, 'no'],
  [VOID, 'void'],
]);

function centresOf(db: Reader, event: EventRow, names: Map<number, string>): EventSummary['centres'] {
  const latest = new Map(
    forecastsOf(db, event.seq)
      .filter(({ standing }) => standing !== 'late')
      .map(({ variant, seq }) => [names.get(variant), seq]),
  );
  return [...latest].flatMap(([forecaster, seq]) => {
    const spread = shapeOf(event).display.spread?.(answer.parse(readEntry(db, seq, 'forecast').body.answer));
    return forecaster !== undefined && spread ? { forecaster, centre: spread.centre } : [];
  });
}

function summarise(
  db: Reader,
  event: EventRow,
  now: number,
  baseline: Baseline,
  names: Map<number, string>,
): EventSummary {
  const version = db.get<{ slots: Buffer }>('SELECT slots FROM versions WHERE seq = ?', event.version);
  const slots = unpackVector(required(version, 'version').slots);
  const challenge = isChallenge(event.key) ? summariseChallenge(db, challengeAt(db, event.seq), now) : null;
  const head = { ...headOf(db, event, now), markets: slots.length, challenge, lead: null, forecasts: [], centres: [] };
  if (head.hidden) return head;
  if (slots.length === 0) return { ...head, centres: centresOf(db, event, names) };

  const { rounds } = loadEvent(db, event, baseline);
  const prices = [...rounds.values()].findLast((round) => round.prices.some(Number.isFinite))?.prices;
  const forecasts = readForecasts(db, event.seq, [...names.keys()]).filter(({ standing }) => standing !== 'late');
  const beliefs = prices ?? forecasts.at(-1)?.probabilities;
  const { markets, structure } = readVersion(db, event.version).body;
  const happened = markets.findIndex(({ id }) => id === challenge?.settlement?.outcome);
  const believed = Array.from(slots, (slot) => (beliefs ? valueAt(beliefs, slot) : null));
  const index = happened >= 0 ? happened : leadMarket(structure, believed);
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
  const found = searchEvents(ledger.db, query, now);
  const variants = readVariants(ledger.db).filter(({ arm }) => !arm);
  const names = new Map(variants.map(({ seq, name }) => [seq, name]));
  const page: EventPage = { total: found.length, items: [] };
  for (const { key } of found.slice(query.offset, query.offset + query.limit)) {
    // A page of large events takes too long for one turn of the window's main thread.
    if (page.items.length % EVENTS_PER_TURN === 0) await setImmediate();
    page.items.push(ledger.read((db) => summarise(db, getEvent(db, key), now, query.baseline, names)));
  }
  const shown = page.items.filter(
    ({ lead, forecasts, centres }) => (lead && lead.price !== null) || forecasts.length + centres.length > 0,
  );
  return { result: page, events: shown.map(({ key }) => key) };
}
