import { expect, test } from 'vitest';
import { sharedScores } from '../../../electron/api/agents/work.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { HOUR, SECOND, toInstant } from '../../../shared/model/time.ts';
import { addEvent } from '../../support/forecasting.ts';
import { agentBench, mcpInProcess, withTrackedEvent } from './setup.ts';

test("a scorecard has the leaderboard's rows, ranks and verdicts, and what is open, late and missed", async () => {
  const { agent, client, clock, publish, deps } = await agentBench();
  const join = async (name: string) => mcpInProcess(deps, (await client.agents.add({ name })).token);
  const [ada, bo] = [await agent('ada'), await join('bo')];
  const settle = (id: string) => client.challenges.settleByHand({ id, outcome: 'yes', evidence: 'Seen.' });
  for (let day = 0; day < 32; day++) {
    const id = await publish({ title: `Day ${day}` });
    if (day < 30) await ada.submit(id, { probability: 0.9 });
    await bo('submit_answer', { challenge: id, answer: { probability: 0.1 } });
    clock.advance(24 * HOUR);
    if (day === 30) await ada.submit(id, { probability: 1 });
    await settle(id);
  }
  const open = await publish({ title: 'Open' });
  await ada.submit(open, { probability: 0.7654 });
  const card = await ada.get('/scorecard');
  const { records } = await client.challenges.leaderboard({ filter: { shape: 'binary' } });
  expect(card.challenges).toEqual([
    { ...records[0], rankInWords: '1', verdictInWords: expect.stringMatching(/bo, if the outcomes entered by hand/) },
  ]);
  expect(card).toMatchObject({
    name: 'ada',
    open: { total: 1, latest: [{ event: `challenge:${open}`, isSimulated: false }] },
    late: { total: 1, latest: [{ title: 'Day 30' }] },
    missed: { total: 1, latest: [{ title: 'Day 31' }] },
  });
  expect(card.results).toHaveLength(20);
  expect(card.results[0]).toMatchObject({ title: 'Day 29', loss: expect.closeTo(0.01), provenance: 'live' });
  expect(JSON.stringify([card, await bo('get_scorecard')])).not.toContain('7654');
  expect(await (await agent('new')).get('/scorecard')).toMatchObject({ challenges: [], missed: { total: 0 } });
});

test("a market's consensus waits for its result, and leaves out a market that fewer than three answered", async () => {
  const { agent, client, clock, event, publish } = await withTrackedEvent();
  const [ada, bo, cy] = [await agent('ada'), await agent('bo'), await agent('cy')];
  const challenge = await publish();
  const forecast = (who: typeof ada, probabilities: object) =>
    who.send('/forecasts', { event: event.key, probabilities, reason: 'Now' });
  const consensusOf = async (key: string) => (await ada.get(`/consensus/${encodeURIComponent(key)}`)).consensus;
  await forecast(ada, { Alpha: 0.1 });
  clock.advance(SECOND);
  await forecast(ada, { Alpha: 0.9, Beta: 0.1 });
  await forecast(bo, { Alpha: 0.6, Beta: 0.3 });
  await forecast(cy, { Alpha: 0.6 });
  for (const [at, one] of [ada, bo, cy].entries()) await one.submit(challenge, { probability: at / 10 });
  expect([await consensusOf(event.key), await consensusOf(challenge)]).toEqual([null, null]);
  clock.advance(49 * HOUR);
  await forecast(cy, { Alpha: 1, Beta: 0 });
  expect(await consensusOf(event.key)).toBeNull();
  expect((await consensusOf(challenge)).probabilities[0]).toEqual({ outcome: 'yes', probability: expect.closeTo(0.1) });
  event.settle('Alpha');
  await follow(client.markets.sync({}));
  expect((await consensusOf(event.key)).probabilities).toMatchObject([
    { outcome: 'Alpha', entrants: 3, probability: expect.closeTo(0.7) },
  ]);

  const row = (await client.scores.leaderboard({})).rows.find(({ forecaster }) => forecaster === 'bo')!;
  const { markets, results } = await bo.get('/scorecard');
  expect(markets).toMatchObject([{ ...row, verdictInWords: 'Under 30 shared events', calibration: [{}, {}] }]);
  expect(results).toMatchObject([{ event: event.key, loss: expect.closeTo(0.125), brierVsMarket: row.brierVsMarket }]);
});

test('a question that has been made private is on no scorecard and among no claims', async () => {
  const { agent, client } = await agentBench();
  const ada = await agent('ada');
  for (const title of ['Secret one', 'Secret two']) {
    const { id: event } = await client.questions.add({ title, by: 'in 2 weeks', isPrivate: false });
    expect((await ada.send('/forecasts', { event, probabilities: { yes: 0.5 } })).status).toBe(201);
    await client.questions.amend({ event, isPrivate: true });
    if (title.endsWith('one')) await client.questions.resolve({ event, outcome: 'yes' });
  }
  const read = await Promise.all(['/scorecard', '/claims', '/exposure?by=event'].map(ada.get));
  expect(read).toMatchObject([{ results: [] }, { claims: [] }, { groups: [] }]);
  expect(JSON.stringify(read)).not.toContain('Secret');
});

test('scores are worked out once for everyone, and however the ledger grows at most a tenth of the time', async () => {
  const { deps, clock, publish } = await agentBench();
  let runs = 0;
  const runTask = async () => (clock.advance(SECOND), ++runs);
  const read = () => sharedScores({ deps, runTask }, 'agents.scorecards');
  const started = toInstant(clock.now());
  await Promise.all([read(), read(), read()]);
  await publish();
  clock.advance(9 * SECOND);
  expect(await read()).toEqual({ result: 1, asOf: started });
  clock.advance(SECOND);
  expect((await read()).result).toBe(2);
  clock.advance(HOUR);
  expect((await read()).result).toBe(2);
});

test('an agent fills a ladder with quantiles', async () => {
  const { agent, ledger } = await agentBench();
  const { key: event } = await addEvent(ledger, 'ladder', { labels: ['Above 2', 'Above 3'] });
  const { key: race } = await addEvent(ledger, 'race');
  const ada = await agent('ada');
  expect((await ada.get(`/events/${event}`)).ladder.rungs).toHaveLength(2);
  const quantiles = [0.5, 2.5, 3.5].map((value, at) => ({ level: [0.1, 0.5, 0.9][at], value }));
  const { claims } = (await ada.send('/claims', { event, quantiles, step: 1 })).body;
  expect(claims).toMatchObject([{ stated_distribution: 0.5 }, { stated_distribution: 0.1 }]);
  expect((await ada.send('/forecasts', { event: race, quantiles })).body.message).toContain('cannot be read');
  expect((await ada.send('/forecasts', { event })).body.message).toContain('Give `probabilities`');
});
