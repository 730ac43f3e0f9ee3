import { expect, onTestFinished, test } from 'vitest';
import { addChallenges } from '../../../electron/forecasting/arenas/challenges.ts';
import { arenaNamed } from '../../../electron/forecasting/arenas/store.ts';
import { wasSeen } from '../../../electron/ledger/seen.ts';
import { tendChallenges } from '../../../electron/questions/challenges/service.ts';
import { publicContents } from '../../../electron/sharing/site/contents.ts';
import { CLAIM_LIMITS } from '../../../shared/contract/agent-claims.ts';
import { ARENA_DEFAULTS } from '../../../shared/contract/arenas.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { DAY, HOUR, MINUTE, toInstant } from '../../../shared/model/time.ts';
import { addEvent, bodiesOf, modelBench } from '../../support/forecasting.ts';
import { testWorkspace } from '../../support/workspace.ts';
import { sharing } from '../bundles/setup.ts';
import { BULLISH, challengeBench, DRAFT, SETTLES } from '../challenges/setup.ts';
import { agentBench, mcpInProcess, withTrackedEvent } from './setup.ts';

const { retryHours: _, ...FROM_FEED } = DRAFT;
const sources = [{ title: 'The strike is off', url: 'https://example.org/strike' }];

const ferry = (now: number, title = 'Will the ferry run?') => ({
  question: {
    title,
    details: 'Any sailing counts.',
    deadline: toInstant(now + HOUR),
    settlesAt: toInstant(now + 2 * HOUR),
    rule: { shape: 'binary' },
    source: { kind: 'manual', name: 'The harbour log' },
  },
  answer: { probability: 0.99 },
});

test("an agent claims, revises, trades and audits on a market, apart from the owner's book and blindness", async () => {
  const { agent, client, event, ledger, clock } = await withTrackedEvent();
  const [ada, bo] = [await agent('ada'), await agent('bo')];
  await client.workspace.setBlindMode({ on: true });
  const sent = { event: event.key, probabilities: { Alpha: 0.8 }, sources, modelVersion: 'owl-2', promptVersion: 'p7' };
  const first = await ada.send('/claims', sent, { 'idempotency-key': 'one' });
  expect(first).toMatchObject({ status: 201, body: { event: event.key, late: false } });
  expect(first.body.claims).toMatchObject([
    {
      resolution_criteria: expect.stringContaining('The official result decides.'),
      source_set: ['https://example.org/strike'],
      model_version: 'ada v1 (owl-2)',
      prompt_version: 'p7',
      stated_distribution: 0.8,
      market_price_at_action: expect.closeTo(0.6),
    },
  ]);
  expect((await ada.send('/claims', { ...sent, idempotencyKey: 'one' })).body).toEqual(first.body);
  expect((await ada.send('/claims', sent)).body.code).toBe('DUPLICATE');

  const order = { claim: first.body.claims[0].claim_id, side: 'yes', stakeUsd: 1e6, idempotencyKey: 'buy' };
  const { body: position } = await ada.send('/positions', order);
  expect(position).toMatchObject({ forecaster: 'ada', contracts: 200, status: 'open', mark: { bid: 0.59 } });
  expect((await ada.send('/positions', order)).body.id).toBe(position.id);
  expect((await ada.send('/positions', { ...order, stakeUsd: 5 })).body.code).toBe('CONFLICT');
  expect((await ada.send('/positions', { ...order, idempotencyKey: 'other' })).body.code).toBe('DUPLICATE');
  expect((await bo.send('/positions', order)).status).toBe(404);
  expect((await bo.send('/exits', { position: position.id })).body.message).toContain('no position');
  expect([await bo.get('/claims'), (await bo.get('/positions')).positions]).toEqual([{ claims: [], next: null }, []]);

  const beside = await ada.send('/claims', { event: event.key, probabilities: { Beta: 0.1 } });
  expect(beside.body.message).toContain('leaves out "Alpha"');
  const revised = await ada.send('/claims', { ...sent, probabilities: { Alpha: 0.7 }, reason: 'News' });
  expect(revised.body.revises).toBe(first.body.id);
  const page = await ada.get('/claims?limit=1');
  expect(page.claims).toMatchObject([{ revision_reason: 'News', superseded: false }]);
  expect(await ada.get(`/claims?cursor=${page.next}`)).toMatchObject({ claims: [{ superseded: true }], next: null });
  expect((await ada.get('/claims?latest=false&status=resolved')).claims).toEqual([]);
  const stakes = { positions: 1, stakeUsd: position.stakeUsd };
  expect((await ada.get('/exposure')).groups).toMatchObject([{ name: 'The strike is off', claims: 2, ...stakes }]);

  expect(await client.claims.positions({ agent: 'ada' })).toMatchObject({ positions: [], hidden: 1 });
  const posing: object = { reader: await ada.get('/me') };
  expect((await client.claims.list(posing)).claims).toEqual([]);
  expect(wasSeen(ledger.db, event.key)).toBe(false);
  await client.workspace.setBlindMode({ on: false });
  expect((await client.claims.list({ forecaster: 'ada' })).claims).toHaveLength(2);
  expect(await client.claims.positions()).toMatchObject({ positions: [], openStakeUsd: 0, agents: ['ada'] });
  expect((await client.claims.exposure({ by: 'source' })).all).toMatchObject({ positions: 0, stakeUsd: 0 });
  const nonce = 'a'.repeat(32);
  await expect(client.claims.exitPosition({ position: position.id, nonce })).rejects.toThrow('no position');
  const owners = await client.claims.takePosition({ claim: order.claim, side: 'yes', stakeUsd: 1e6, nonce });
  expect(owners.fills).toEqual(position.fills);
  expect((await client.claims.positions({ agent: 'ada' })).positions).toMatchObject([{ id: position.id }]);

  const sale = { position: position.id, contracts: 50, idempotencyKey: 'sell' };
  for (const _again of [1, 2]) expect((await ada.send('/exits', sale)).body.held).toBe(150);
  clock.advance(49 * HOUR);
  event.settle('Alpha');
  await follow(client.markets.sync({}));
  expect((await ada.get('/positions')).positions).toMatchObject([{ status: 'settled', outcome: 'yes' }]);

  const other = testWorkspace().client;
  await sharing(other).merge(await sharing(client).send());
  expect(await other.claims.positions()).toMatchObject({ positions: [], agents: [] });
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

test('over MCP an agent trades too, and past ten orders a minute the venue is not asked', async () => {
  const { agent, deps, event, clock } = await withTrackedEvent();
  const use = await mcpInProcess(deps, (await agent('ada')).token);
  const { claims } = await use('write_claim', { event: event.key, probabilities: { Alpha: 0.8 } });
  const order = { claim: claims[0].claim_id, side: 'yes', stakeUsd: 1, again: true };
  for (let count = 0; count < 10; count++) await use('take_position', order);
  await expect(use('take_position', order)).rejects.toThrow('10 orders a minute');
  clock.advance(MINUTE);
  const { positions } = await use('list_positions');
  expect(await use('close_position', { position: positions[0].id })).toMatchObject({ status: 'sold' });
  expect((await use('get_exposure', { by: 'event' })).all).toMatchObject({ claims: 1, positions: 9 });
  const { trades } = CLAIM_LIMITS;
  onTestFinished(() => void (CLAIM_LIMITS.trades = trades));
  CLAIM_LIMITS.trades = 11;
  await expect(use('take_position', order)).rejects.toThrow('11 trades');
  await expect(use('close_position', { position: positions[1].id, contracts: 0.5 })).rejects.toThrow('11 trades');
  expect(await use('close_position', { position: positions[1].id })).toMatchObject({ status: 'sold' });
});

test('busy agents leave half of the orders of a minute to those who have sent none', async () => {
  const { agent, event } = await withTrackedEvent();
  async function trader(name: string) {
    const { send } = await agent(name);
    const { body } = await send('/claims', { event: event.key, probabilities: { Alpha: 0.8 } });
    const order = { claim: body.claims[0].claim_id, side: 'yes', stakeUsd: 1, again: true };
    return async () => (await send('/positions', order)).status;
  }
  for (const name of 'abcdef') {
    const order = await trader(name);
    for (let count = 0; count < 10; count++) await order();
  }
  const order = await trader('quiet');
  expect([await order(), await order()]).toEqual([201, 403]);
});

test("a feed settles an agent's own question, which is in no record, list, notice or site", async () => {
  const { client, deps, ledger, clock, closeAt, publish } = await challengeBench();
  const join = async (name: string) => mcpInProcess(deps, (await client.agents.add({ name })).token);
  const [ada, bo] = [await join('ada'), await join('bo')];
  const sent = { question: FROM_FEED, answer: BULLISH, sources, idempotencyKey: 'one' };
  const { event: id, id: first } = await ada('write_claim', sent);
  await expect(ada('write_claim', { ...sent, idempotencyKey: 'two' })).rejects.toThrow('asked this already');
  expect((await ada('write_claim', { event: id, answer: BULLISH, reason: 'Surer' })).revises).toBe(first);
  for (const [tool, input] of [
    ['get_challenge', { id }],
    ['get_evidence', { id }],
    ['get_consensus', { key: id }],
    ['submit_answer', { challenge: id, answer: BULLISH }],
    ['write_claim', { event: id, answer: BULLISH }],
  ] as const)
    await expect(bo(tool, input)).rejects.toThrow('There is no challenge');
  expect((await client.claims.list({})).claims).toMatchObject([{ forecaster: 'ada' }, { forecaster: 'ada' }]);
  const real = await publish();
  await ada('submit_answer', { challenge: real, answer: { direction: 'bearish', confidence: 0.8 } });
  expect((await bo('list_challenges')).challenges).toMatchObject([{ id: real }]);

  closeAt(1400);
  clock.advance(Date.parse(SETTLES) - clock.now());
  const notices: unknown[] = [];
  await tendChallenges(deps, { notify: (notice) => void notices.push(notice) });
  expect(notices).toMatchObject([{ challenge: real }]);
  expect((await ada('write_claim', sent)).id).toBe(first);
  expect(await ada('get_challenge', { id })).toMatchObject({
    askedBy: 'ada',
    settlement: { by: 'rule', outcome: 'bullish' },
    submissions: [{ status: 'revised' }, { score: { correct: true } }],
  });
  expect((await ada('list_claims', { event: id })).claims).toMatchObject([{ outcome: 'bullish' }, {}]);
  expect((await ada('get_track_records')).records).toMatchObject([{ settled: 1, correct: 0 }]);
  expect(await ada('get_scorecard')).toMatchObject({ challenges: [{ settled: 1 }], results: [{}] });
  const alone = await client.challenges.leaderboard({ filter: { shape: 'direction', venues: ['agent-claims'] } });
  expect(alone.records).toMatchObject([{ settled: 1, correct: 1, rank: null, verdict: null }]);
  const site = ledger.read((db) => publicContents({ ...db, report() {}, kept: {} }, { include: [] }, clock.now()));
  expect(site.events.map(({ key }) => key)).toEqual([`challenge:${real}`]);

  const other = testWorkspace().client;
  await sharing(other).merge(await sharing(client).send());
  expect((await other.challenges.records()).records).toMatchObject([{ settled: 1, correct: 0 }]);
  expect((await other.challenges.list({ ofAgents: true })).challenges).toMatchObject([{ askedBy: 'ada' }]);
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
});

test('a question names no file or address, and a refused one leaves nothing behind', async () => {
  const { agent, clock, ledger, server } = await agentBench();
  const ada = await agent('ada');
  const { question, answer } = ferry(clock.now());
  const feed = { kind: 'coinbase', series: 'BTC-USD' };
  for (const [change, status, message] of [
    [{ source: { kind: 'csv', file: 'prices.csv', series: 'gold' } }, 400, 'source'],
    [{ source: { ...feed, url: server.agentUrl } }, 400, 'url'],
    [{ source: { ...feed, series: '../accounts' } }, 400, 'series'],
    [{ fallbacks: [{ kind: 'csv', file: 'prices.csv', series: 'gold' }] }, 400, 'fallbacks'],
    [{ askedBy: 'bo' }, 400, 'askedBy'],
    [{ source: { kind: 'fred', series: 'UNRATE' } }, 422, 'no key for FRED'],
    [{ details: undefined }, 422, 'exactly what counts'],
    [{ deadline: toInstant(clock.now() - 1) }, 422, 'already passed'],
    [{ settlesAt: toInstant(clock.now() + 400 * DAY) }, 422, 'within 366 days'],
    [{ rule: { shape: 'number', scale: 1 } }, 422, '{mean, deviation}'],
  ] as const) {
    const reply = await ada.send('/claims', { question: { ...question, ...change }, answer });
    expect(reply).toMatchObject({ status, body: { message: expect.stringContaining(message) } });
  }
  expect((await ada.send('/claims', { answer })).body.message).toContain('either');
  expect(bodiesOf(ledger, 'question')).toEqual([]);
});

test('the owner settles or cancels what agents ask, as one line of Today, and each agent may ask only so much', async () => {
  const { agent, clock, client } = await agentBench();
  const ada = await agent('ada');
  const ask = async (title: string) => (await ada.send('/claims', ferry(clock.now(), title))).body;
  const ids: string[] = [];
  for (const title of 'abcde') ids.push((await ask(title)).event);
  expect(await ask('f')).toMatchObject({ code: 'LIMIT_REACHED', message: expect.stringContaining('5 questions') });
  expect((await client.today.queue({})).total).toBe(0);
  clock.advance(3 * HOUR);
  const { total, chores } = await client.today.queue({});
  expect([total, chores]).toMatchObject([0, [{ title: 'a', detail: expect.stringContaining('4 other questions') }]]);
  await client.challenges.settleByHand({ id: ids[0]!, outcome: 'yes', evidence: 'It sailed.' });
  for (const id of ids.slice(1)) await client.challenges.cancel({ id, reason: 'Not a question' });
  const { claims } = await ada.get('/claims');
  expect(claims.map(({ outcome }: any) => outcome)).toEqual([...Array(4).fill('cancelled'), 'yes']);
  for (const title of 'fghij') await client.challenges.cancel({ id: (await ask(title)).event, reason: 'No' });
  expect((await ask('k')).message).toContain('10 questions in 24 hours');
  clock.advance(DAY);
  expect((await ask('k')).claims).toHaveLength(1);
});

test("no arena and no run pays for an agent's question, and an agent lists the questions of one arena", async () => {
  const { client, deps, ledger, clock } = await modelBench(() => '{"probability": 0.5}', {
    events: 0,
    price: { inputPerMillion: 1, outputPerMillion: 1 },
  });
  const ada = await mcpInProcess(deps, (await client.agents.add({ name: 'ada' })).token);
  await ada('write_claim', ferry(clock.now()));
  await expect(client.runs.estimate({ forecasters: ['model'], shape: 'binary' })).resolves.toMatchObject({
    forecasts: 0,
  });
  const publish = async (title: string) =>
    (await client.challenges.publish({ draft: ferry(clock.now(), title).question as any })).id;
  const inArena = await publish('In the arena');
  const settings = { ...ARENA_DEFAULTS, venues: [], challenges: true, forecasters: ['model'], dailyBudgetUsd: 1 };
  await client.arenas.add({ name: 'Daily', settings });
  await addChallenges({ deps, arena: arenaNamed(ledger.db, 'Daily') });
  expect((await client.arenas.get({ name: 'Daily' })).events).toMatchObject([{ title: 'In the arena' }]);
  await publish('Outside it');
  expect(await client.challenges.estimate({ forecasters: ['model'] })).toMatchObject({ forecasts: 2 });

  const [{ key }] = [await addEvent(ledger, 'in'), await addEvent(ledger, 'out')];
  await ledger.write((tx) => tx.run('INSERT INTO arena_events (arena, event, added_at) VALUES (1, ?, 0)', key));
  expect((await ada('list_arenas')).arenas).toEqual([{ name: 'Daily', openEvents: 1, openChallenges: 1 }]);
  expect(await ada('list_challenges', { arena: 'Daily' })).toMatchObject({ total: 1, challenges: [{ id: inArena }] });
  expect(await ada('list_events', { arena: 'Daily' })).toMatchObject({ total: 1, events: [{ key }] });
  await expect(ada('list_events', { arena: 'Weekly' })).rejects.toThrow('There are: Daily');
});
