import { expect, test } from 'vitest';
import { runPass } from '../../../electron/forecasting/arenas/service.ts';
import { readHead } from '../../../electron/ledger/entries.ts';
import { syncEvents } from '../../../electron/questions/venues/sync.ts';
import { HOUR, MINUTE } from '../../../shared/model/time.ts';
import { trackMany } from '../../support/many-tracked.ts';
import { withVenues } from './setup.ts';

async function world() {
  const all = await withVenues();
  const { venues, deps, client } = all;
  return {
    ...all,
    pass: async () => (await runPass(deps, { notify: () => {} }))!.synced,
    /** Counts the requests since it was last called, by route. */
    asked() {
      const routes = venues.requests.splice(0).map(({ url }) => {
        if (/candlesticks|history|bets/.test(url.pathname)) return 'history';
        return url.pathname.slice(1).replace(/\/[^/]*(\d{3}|KXTEST).*/, '/ID');
      });
      return Object.fromEntries([...Map.groupBy(routes, (route) => route)].map(([route, all]) => [route, all.length]));
    },
    row: async ({ state }: { state: { title: string } }) =>
      (await client.events.list({ search: state.title })).items[0]!,
  };
}

test('2,000 events are followed in batches within the limits, and an overnight move is known with no new entry', async () => {
  const { venues, ledger, clock, pass, asked, client } = await world();
  const events = await trackMany(ledger, venues, 2000);
  clock.advance(HOUR);
  expect((await pass()).filter(({ error }) => !error)).toHaveLength(2000);
  const { size } = readHead(ledger.db);
  asked();

  const moved = events.slice(-3);
  for (const event of moved) event.setPrice('Alpha', 0.94);
  clock.advance(20 * HOUR);
  expect((await pass()).filter(({ error }) => !error)).toHaveLength(2000);
  expect(asked()).toEqual({
    'kalshi/events': 14,
    'polymarket/events/keyset': 14,
    'polymarket/v2/resolutions': 67,
    'polymarket/books': 14,
    'manifold/market-probs': 6,
    'manifold/search-markets': 1,
    'manifold/market/ID': 101,
    history: 150,
  });
  expect(venues.breaches).toEqual([]);
  expect(readHead(ledger.db).size).toBe(size);
  const { items } = await client.events.list({ sort: 'move', limit: 4 });
  expect(items.map(({ lead }) => Math.abs(lead!.move!).toFixed(1))).toEqual(['0.3', '0.3', '0.3', '0.0']);
  expect(items.slice(0, 3).map(({ key }) => key)).toEqual(expect.arrayContaining(moved.map(({ key }) => key)));
}, 120_000);

test('the stand-in refuses a client that goes past a limit', async () => {
  const { venues } = await world();
  await fetch(`${venues.url}/manifold/market-probs?${'ids=a&'.repeat(101)}`);
  for (let n = 0; n < 21; n++) await fetch(`${venues.url}/kalshi/events`);
  expect(venues.breaches).toEqual(['400 /manifold/market-probs', '429 /kalshi/events']);
});

test.each(['kalshi', 'polymarket'] as const)(
  'a batch from %s records what single requests would, and what it leaves out is fetched alone',
  async (venue) => {
    const { venues, track, deps, at, asked } = await world();
    const events = [undefined, 'A bureau', 'A', 'B', 'C', 'D'].map((source) => venues.addEvent(venue, { source }));
    for (const event of events) await track(event);
    const [, , edited, settled, partial, deleted] = events;
    at(13);
    edited!.editRule('A protest may change the result.');
    settled!.settle('Alpha');
    partial!.settle('Beta');
    partial!.market('Beta').listing = 'unlisted';
    venues.world.events.splice(venues.world.events.indexOf(deleted!.state), 1);
    asked();
    const results = await syncEvents(deps);
    const ended = ['closed', 'resolved'];
    expect(results.map(({ error, changes }) => error?.failure ?? changes)).toEqual([
      [],
      [],
      ['amended'],
      ended,
      ended,
      'miss',
    ]);
    expect(results.map(({ round }) => round !== null)).toEqual([true, true, true, false, false, false]);
    expect(asked()[`${venue}/events/ID`]).toBe(2);
    for (const { key } of events.slice(0, 5))
      expect((await syncEvents(deps, { events: [key] }))[0]!.changes).toEqual([]);
  },
);

test('a batch route that is refused costs no sync, and a venue that refuses everything is soon left alone', async () => {
  const { venues, ledger, deps, asked } = await world();
  await trackMany(ledger, venues, 8, ['polymarket']);
  venues.fail({ path: 'keyset', status: 422 });
  expect((await syncEvents(deps, { withHistory: false })).filter(({ error }) => error)).toEqual([]);
  venues.fail({ status: 403 });
  asked();
  expect((await syncEvents(deps)).filter(({ error }) => error?.failure === 'refusal')).toHaveLength(8);
  expect(asked()).toEqual({ 'polymarket/events/keyset': 1, 'polymarket/events/ID': 2 });
});

test("Manifold's prices and results come at each check, however many events are tracked", async () => {
  const { venues, ledger, clock, pass, row } = await world();
  const events = await trackMany(ledger, venues, 104, ['manifold']);
  const hourLater = () => (clock.advance(HOUR), pass());
  await hourLater();
  const [drifted, settled, widened] = events.slice(-3);
  drifted!.setPrice('Alpha', 0.65);
  settled!.settle('Alpha');
  widened!.addMarket({ label: 'Gamma', price: 0.01 });
  await hourLater();
  expect([(await row(drifted!)).lead!.price, (await row(widened!)).markets]).toEqual([0.65, 3]);
  expect((await row(settled!)).status).toBe('resolved');
  expect(await pass()).toEqual([]);
});

test('nothing is asked until an event is tracked, and events tracked apart then come due together', async () => {
  const { venues, clock, track, pass, asked } = await world();
  await pass();
  expect(asked()).toEqual({});
  for (let n = 0; n < 5; n++) {
    await track(venues.addEvent('kalshi'));
    clock.advance(5 * MINUTE);
  }
  const sizes: number[] = [];
  for (let n = 0; n < 24; n++) {
    clock.advance(5 * MINUTE);
    sizes.push((await pass()).length);
  }
  expect(sizes.filter(Boolean)).toEqual([5, 5]);
});

test('days of checks keep about a day of quotes', async () => {
  const { venues, ledger, clock, track, pass, kinds } = await world();
  await track(venues.addEvent('manifold', { markets: [{ label: 'Yes', price: 0.5 }] }));
  for (let hour = 0; hour < 50; hour++) {
    clock.advance(HOUR);
    await pass();
  }
  expect(ledger.db.column('SELECT count(*) FROM quotes')[0]).toBeLessThanOrEqual(32);
  expect(kinds()).toEqual(['question', 'round', 'context']);
});
