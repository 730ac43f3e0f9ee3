import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { settlementFor, UNSETTLED } from '../../../electron/questions/venues/settlement.ts';
import { joinMarkets, termsFor } from '../../../electron/questions/venues/terms.ts';
import { venueCall } from '../../../electron/questions/venues/venues.ts';
import { readKalshiEvent } from '../../../shared/venues/kalshi/read.ts';
import { kalshi } from '../../../shared/venues/kalshi/venue.ts';
import { readPolymarketEvent } from '../../../shared/venues/polymarket/read.ts';
import { polymarket } from '../../../shared/venues/polymarket/venue.ts';
import type { VenueEvent } from '../../../shared/venues/venue.ts';
import { realData } from '../../support/real-data.ts';
import { replaying } from './canned.ts';

export const AUGUST = Date.parse('2026-08-18T12:00:00Z');
export const load = (file: string) => JSON.parse(readFileSync(realData(`captures/${file}.json`), 'utf8'));
export const results = ({ markets }: VenueEvent) => markets.map(({ finalResult }) => finalResult?.result ?? null);
export const ofKalshi = (markets: unknown[], now = AUGUST) =>
  readKalshiEvent({ event_ticker: 'E', title: 'T', markets }, now);
export const ofPolymarket = (market: unknown) =>
  readPolymarketEvent({ id: '1', title: 'T', markets: [market] }, AUGUST);

export function inLedger(event: VenueEvent) {
  const joined = joinMarkets(event, []);
  const terms = termsFor(event, joined, undefined);
  expect(event.warnings).toEqual([]);
  return {
    ...terms,
    ...settlementFor(event, terms.markets, joined, UNSETTLED),
    labels: terms.markets.map(({ label }) => label),
  };
}

export function combination(market: any) {
  expect(() => readKalshiEvent({ title: 'Combo', ...market }, AUGUST)).toThrow('combination of other markets');
}

export async function refusal(body: unknown, words: string) {
  const { client } = await replaying({ '/events': body }, undefined, 400);
  await expect(client.markets.browse({ venue: 'kalshi' })).rejects.toThrow(
    `Kalshi refused the request (HTTP 400: ${words}`,
  );
}

export async function fromSeries(body: unknown) {
  const event = {
    event_ticker: 'E',
    series_ticker: 'S',
    title: 'T',
    category: 'Old',
    markets: [load('kalshi/market_open').market],
  };
  const { deps } = await replaying({ '/events/E': { event }, '/series/S': body });
  return kalshi.fetchEvent(venueCall(deps), 'E', []);
}

export async function closedWithNoStatus(bodies: object) {
  const markets = [load('polymarket/gamma_market_closed_no_uma_status')];
  const { deps } = await replaying({ '/events/1': { id: '1', title: 'T', markets }, ...bodies });
  return results(await polymarket.fetchEvent(venueCall(deps), '1', []));
}

export function unusable(market: unknown) {
  expect(ofPolymarket(market)).toMatchObject({
    markets: [{ state: 'closed', finalResult: null }],
    warnings: [expect.stringContaining('closed with no yes or no result')],
  });
}
