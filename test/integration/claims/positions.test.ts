import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import type { PositionOrder } from '../../../shared/contract/claims.ts';
import type { Client } from '../../../shared/contract/index.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { describeExposure } from '../../../shared/presentation/claim-words.ts';
import { runCli } from '../../support/cli.ts';
import { atHour, story } from '../../support/ledger-story.ts';
import { withVenues } from '../markets/setup.ts';

const nonce = () => randomBytes(16).toString('hex');
const take = (client: Client, claim: string, more: Partial<PositionOrder> = {}) =>
  client.claims.takePosition({ claim, side: 'yes', stakeUsd: 60, nonce: nonce(), ...more });

async function quoted(quote: object = { yesAsk: 0.6, noAsk: 0.44 }) {
  const told = story();
  const event = await told.event('one');
  const claim = `${await (await event.round(0, [quote])).asked('model', [0.8])}:a`;
  return { ...told, event, claim };
}

const near = (beliefUsd: number, priceUsd: number, totalUsd: number) => ({
  beliefUsd: expect.closeTo(beliefUsd, 9),
  priceUsd: expect.closeTo(priceUsd, 9),
  totalUsd: expect.closeTo(totalUsd, 9),
});

test.each([
  { side: 'yes', stakeUsd: 60, outcome: { result: 'yes' }, result: near(42, -2, 40) },
  { side: 'yes', stakeUsd: 60, outcome: { result: 'no' }, result: near(-58, -2, -60) },
  { side: 'no', stakeUsd: 44, outcome: { result: 'no' }, result: near(58, -2, 56) },
  { side: 'no', stakeUsd: 44, outcome: { result: 'void', payout: 0.25 }, result: near(33, -2, 31) },
  { side: 'yes', stakeUsd: 60, outcome: { result: 'void' }, result: null },
] as const)('100 contracts of $side that end $outcome split into belief and price', async (row) => {
  const { client, event, claim } = await quoted();
  await take(client, claim, { side: row.side, stakeUsd: row.stakeUsd });
  expect(await client.claims.positions()).toMatchObject({ openStakeUsd: row.stakeUsd, positions: [{ result: null }] });
  await event.resolve({}, 100, { outcomes: [{ market: 'a', ...row.outcome }] });
  expect(await client.claims.positions()).toMatchObject({
    positions: [{ status: row.result ? 'settled' : 'refunded', result: row.result }],
    openStakeUsd: 0,
    settled: row.result ?? near(0, 0, 0),
  });
});

test('a position taken after the outcome turns out to have been known earns nothing', async () => {
  const { client, event, claim, moveTo } = await quoted();
  moveTo(0.1);
  await take(client, claim);
  await event.resolve({ a: 'yes' }, 100, { knownAt: atHour(0.05) });
  expect(await client.claims.positions()).toMatchObject({ positions: [{ status: 'late' }], settled: { totalUsd: 0 } });
});

test("a position has its own time and a fresh price, and none is taken when the venue's cannot be had", async () => {
  const { client, venues, track, clock } = await withVenues();
  const event = venues.addEvent('kalshi');
  await track(event);
  const { version, markets } = await client.events.get({ event: event.key });
  const probabilities = [{ market: markets[0]!.id, probability: 0.9 }];
  await client.events.forecast({ event: event.key, version, name: 'Me', nonce: nonce(), probabilities });
  const [claim] = (await client.claims.list({})).claims;

  clock.advance(60 * MINUTE);
  event.setPrice('Alpha', 0.7);
  const position = await take(client, claim!.claim_id);
  expect(position).toMatchObject({ price: 0.71, mid: 0.7, belief: 0.9, takenAt: expect.stringContaining('T13:00') });
  expect((await client.claims.list({})).claims).toEqual([claim]);

  clock.advance(60 * MINUTE);
  venues.fail({ status: 404 });
  await expect(take(client, claim!.claim_id)).rejects.toThrow(/under 10 minutes old.*not up to date/);
  expect((await client.claims.positions()).positions).toHaveLength(1);
});

test('a retry never doubles a position, and adding to one must be said', async () => {
  const { client, claim } = await quoted();
  const same = { nonce: nonce() };
  const [first, second] = await Promise.all([take(client, claim, same), take(client, claim, same)]);
  expect(second).toEqual(first);
  await expect(take(client, claim, { ...same, stakeUsd: 5 })).rejects.toThrow('another position');
  await expect(take(client, claim)).rejects.toThrow('duplicate');
  await take(client, claim, { again: true });
  expect((await client.claims.positions()).openStakeUsd).toBe(120);
});

test('a position is refused with no price, no offer, a hidden event, a changed rule or a closed market', async () => {
  const unpriced = await quoted({});
  await expect(take(unpriced.client, unpriced.claim)).rejects.toThrow('no price');
  const { client, claim, event } = await quoted({ yesAsk: 1, noAsk: 0.02 });
  await expect(take(client, `${claim}z`)).rejects.toThrow('no claim');
  await client.workspace.setBlindMode({ on: true });
  await expect(take(client, claim, { side: 'no' })).rejects.toThrow('Reveal');
  await client.events.reveal({ event: event.key });
  await expect(take(client, claim)).rejects.toThrow('Nobody offers YES');
  await expect(take(client, claim, { side: 'no' })).rejects.toThrow('no mid price');
  await event.amend({ criteria: 'Otherwise.' });
  await expect(take(client, claim, { side: 'no' })).rejects.toThrow('changed');
  await event.resolve({ a: 'yes' });
  await expect(take(client, claim, { side: 'no' })).rejects.toThrow('closed');
});

test('exposure shows that ten positions rest on one article, however its address is spelt', async () => {
  const { client, event, append, ledger, directory } = story();
  const forecaster = await append('forecaster', { name: 'Me', type: 'person' });
  for (let index = 0; index < 11; index++) {
    const { id: round } = await (await event(`e${index}`, 2)).round(0, [0.5, 0.5]);
    const sources = [
      { title: 'The strike is off', url: `https://${index % 2 ? 'www.' : ''}news.example/strike?utm_source=${index}` },
      { title: `Local report ${index}` },
    ];
    const id = await append('forecast', {
      forecaster,
      round,
      context: await append('context', { round, sources }),
      probabilities: [0.7, 0.2],
      cites: index < 10 ? [1, 2] : undefined,
      assumptions: [index % 2 ? 'Ports stay open.' : 'ports  stay open'],
      written: ledger.stamp(),
    });
    await take(client, `${id}:a`, { stakeUsd: 10 });
  }
  const bySource = await client.claims.exposure({ by: 'source' });
  const sentence = '10 of 11 positions ($100.00 of $110.00) rest on one source: “The strike is off”.';
  expect(describeExposure('source', bySource)).toContain(sentence);
  expect(bySource).toMatchObject({ total: 11, ungrouped: 2, all: { claims: 22 } });
  expect(bySource.groups[0]).toMatchObject({ claims: 20, events: 10, positions: 10 });
  expect((await client.claims.count({ group: { by: 'source', key: bySource.groups[0]!.key } })).claims).toBe(20);
  expect((await client.claims.exposure({ by: 'assumption' })).groups).toMatchObject([{ positions: 11, events: 11 }]);
  expect((await client.claims.exposure({ by: 'event' })).total).toBe(11);
  expect((await runCli(directory, ['claims', 'exposure', '--latest'])).stdout).toContain(sentence);
});
