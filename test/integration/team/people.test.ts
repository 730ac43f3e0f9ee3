import { expect, test } from 'vitest';
import type { Client } from '../../../shared/contract/index.ts';
import { DAY } from '../../../shared/model/time.ts';
import { modelBench } from '../../support/forecasting.ts';
import { bridge } from '../disclosure/planted.ts';
import { withVenues } from '../markets/setup.ts';
import { forecast, nonce, served } from './setup.ts';

async function team() {
  const world = await withVenues();
  const market = world.venues.addEvent('kalshi', { markets: [{ label: 'Yes', price: 0.59 }] });
  await world.track(market);
  await world.client.workspace.setBlindMode({ on: true });
  const { owner, join } = await served(world.deps);
  const joined = async (...args: Parameters<typeof join>) => (await join(...args)).client;
  const [ana, bo, rea] = [await joined('Ana'), await joined('Bo'), await joined('Rea', 'reader')];
  return { ...world, event: market.key, owner, joined, ana, bo, rea };
}

const namesOn = async (client: Client, event: string) =>
  (await client.events.get({ event })).forecasts.map(({ forecaster }) => forecaster);

test('the name on a forecast comes from the token, and only that token uses it', async () => {
  const { owner, ana, rea, event } = await team();
  await forecast(ana, event, 0.7, { name: 'Bo' });
  await expect(forecast(owner, event, 0.1, { name: 'ana' })).rejects.toThrow('is a teammate');
  expect(await namesOn(rea, event)).toEqual(['Ana']);
  const question = await ana.questions.add({ title: 'Rain?', by: 'tomorrow', name: 'Bo', probability: 0.2 });
  expect(question.forecast?.forecaster).toBe('Ana');
  expect((await owner.events.get({ event: question.id })).own?.author).toBe('Ana');
});

test("a teammate cannot be given a model's, an agent's or the owner's name", async () => {
  const { client } = await modelBench(() => '', { events: 0 });
  await client.agents.add({ name: 'Owl' });
  await client.team.add({ name: 'Émile', role: 'reader' });
  for (const name of ['Model', 'owl', 'me', 'Market', 'émile'])
    await expect(client.team.add({ name, role: 'forecaster' }), name).rejects.toThrow(/choose another/i);
});

test("each person's blindness is their own", async () => {
  const { owner, ana, bo, rea, joined, event } = await team();
  expect((await rea.events.get({ event })).current).not.toBeNull();
  await bo.workspace.setBlindMode({ on: false });
  await bo.events.list({});
  expect((await forecast(bo, event, 0.6)).blind).toBe(false);
  expect((await forecast(owner, event, 0.5)).blind).toBe(true);
  expect(await namesOn(owner, event)).toEqual(['Me']);
  await forecast(owner, event, 0.5, { name: 'Cy' });
  await owner.workspace.setBlindMode({ on: false });
  expect(await namesOn(owner, event)).toEqual(['Bo', 'Me', 'Cy']);
  expect((await forecast(ana, event, 0.7)).blind).toBe(true);
  expect(await namesOn(ana, event)).toEqual(['Ana']);

  // What a reader saw still counts once they forecast, as does what the owner's window showed someone who typed there.
  await owner.team.setRole({ name: 'Rea', role: 'forecaster' });
  expect((await forecast(rea, event, 0.6)).blind).toBe(false);
  await owner.workspace.setBlindMode({ on: true });
  await expect(owner.team.add({ name: 'cy', role: 'reader' })).rejects.toThrow('the same person');
  expect((await forecast(await joined('Cy'), event, 0.4, { reason: 'Again' })).blind).toBe(false);
});

test("nobody reads another's answer before the deadline but an owner who unseals, and only for themselves", async () => {
  const { owner, ana, bo, rea, joined, clock } = await team();
  const oz = await joined('Oz', 'owner');
  const { id } = await owner.challenges.publish({ draft: bridge(clock) });
  const submit = (client: Client, challenge = id) =>
    client.challenges.submit({ challenge, name: 'Me', answer: { probability: 0.7 } });
  const read = async (client: Client, challenge = id) =>
    (await client.challenges.get({ id: challenge })).submissions.map(
      ({ forecaster, blind }) => forecaster.name + (blind ? ' blind' : ''),
    );
  await submit(ana);
  await submit(owner);
  expect(await read(owner)).toEqual(['Me blind']);
  await owner.challenges.unseal({ id });
  await submit(bo);
  await expect(bo.events.reveal({ event: id })).rejects.toThrow('sealed until its deadline');
  expect([await read(ana), await read(bo), await read(rea), await read(oz)]).toEqual([
    ['Ana blind'],
    ['Bo blind'],
    [],
    [],
  ]);
  expect(await read(owner)).toHaveLength(3);

  const withdrawn = (await owner.challenges.publish({ draft: { ...bridge(clock), title: 'Withdrawn?' } })).id;
  await submit(ana, withdrawn);
  await owner.challenges.cancel({ id: withdrawn, reason: 'A slip' });
  clock.advance(DAY);
  expect([await read(rea), await read(rea, withdrawn)]).toEqual([['Ana blind', 'Me blind', 'Bo blind'], []]);
});

test("a private question is its author's and the owner's, and so is a note", async () => {
  const { owner, ana, bo } = await team();
  const asked = { title: 'Will I quit?', by: 'tomorrow', probability: 0.3, nonce: nonce() };
  const { id: event } = await ana.questions.add(asked);
  const { version } = await owner.events.get({ event });
  const refusal = `This workspace has no event "${event}".`;
  const sent = { event, version, name: 'Bo', nonce: nonce(), probabilities: [{ market: 'yes', probability: 0.5 }] };
  await expect(bo.events.forecast(sent)).rejects.toThrow(refusal);
  await expect(bo.questions.amend({ event, isPrivate: false })).rejects.toThrow(refusal);
  expect((await bo.questions.add({ ...asked, title: 'Mine' })).id).not.toBe(event);
  expect((await bo.questions.list({})).map(({ title }) => title)).toEqual(['Mine']);
  expect([(await bo.workspace.info()).events, (await owner.workspace.info()).events]).toEqual([2, 3]);

  await ana.questions.amend({ event, isPrivate: false });
  await expect(bo.questions.amend({ event, title: 'Changed' })).rejects.toThrow('Only its author or an owner');
  await forecast(ana, event, 0.4, { rationale: 'My note', reason: 'News' });
  const noteFor = async (client: Client) => {
    await client.events.reveal({ event });
    const { rationale, revisionReason, probabilities } = (await client.events.get({ event })).forecasts.at(-1)!;
    return [probabilities[0], rationale, revisionReason];
  };
  expect(await noteFor(bo)).toEqual([0.4, null, null]);
  for (const client of [ana, owner]) expect(await noteFor(client)).toEqual([0.4, 'My note', 'News']);
});

test("Today, claims and positions are each person's own", async () => {
  const { owner, ana, bo, event, clock } = await team();
  for (const client of [ana, bo, owner]) {
    await forecast(client, event, 0.8);
    await client.events.reveal({ event });
  }
  const { claims } = await ana.claims.list({});
  expect(claims.map(({ forecaster }) => forecaster)).toEqual(['Ana']);
  const order = { claim: claims[0]!.claim_id, side: 'yes', stakeUsd: 10, nonce: nonce() } as const;
  const { id: position, forecaster } = await ana.claims.takePosition(order);
  expect(forecaster).toBe('Ana');
  for (const other of [bo, owner]) {
    for (const one of [order, { ...order, nonce: nonce() }])
      await expect(other.claims.takePosition(one)).rejects.toThrow('someone else’s');
    await expect(other.claims.exitPosition({ position, nonce: nonce() })).rejects.toThrow('someone else’s');
    expect((await other.claims.positions()).positions).toEqual([]);
  }
  expect((await ana.claims.exitPosition({ position, nonce: nonce() })).status).toBe('sold');

  const { id } = await owner.questions.add({ title: 'Rain?', by: 'in 60 days', isPrivate: false });
  await forecast(ana, id, 0.5);
  clock.advance(30 * DAY);
  const queued = async (client: Client) =>
    (await client.today.queue({ name: 'Ana' })).items.some(({ key }) => key === id);
  expect(await bo.today.queue({ name: 'Ana' })).toMatchObject({ name: 'Bo', people: ['Bo'], chores: [] });
  for (const other of [bo, owner]) await other.today.dismiss({ name: 'Ana', events: [{ event: id }] });
  expect([await queued(ana), await queued(bo), await queued(owner)]).toEqual([true, false, false]);
  await ana.today.dismiss({ events: [{ event: id }] });
  expect(await queued(ana)).toBe(false);
});
