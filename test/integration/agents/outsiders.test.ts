import { expect, onTestFinished, test } from 'vitest';
import { runInline } from '../../../electron/api/features.ts';
import { serveHttp } from '../../../electron/api/http.ts';
import { tendChallenges } from '../../../electron/questions/challenges/service.ts';
import { answerFor } from '../../support/model-server.ts';
import { startFeedServer } from '../../support/feed-server.ts';
import { startSearchServer } from '../../support/search-server.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { arenaBench, hour } from '../arena/setup.ts';
import { BULLISH, DRAFT } from '../challenges/setup.ts';
import { httpAgent } from './setup.ts';

const ANSWER = '{"rationale": "SECRET quote", "probabilities": {"bullish": 0.6, "neutral": 0.2, "bearish": 0.2}}';

/** The arena "Main" has a market and a challenge. The workspace has one more of each, and another arena. */
async function bench() {
  const [feeds, news] = [
    await startFeedServer(),
    await startSearchServer({ stories: [{ title: 'Miners sell', date: '2026-02-28T14:00:00Z' }] }),
  ];
  onTestFinished(feeds.close);
  onTestFinished(news.close);
  feeds.setCloses('coinbase', 'BTC-USD', {
    '2026-02-28': 1282,
    '2026-03-01': 1400,
    '2026-03-02': 1500,
    '2026-03-03': 1600,
  });
  const arena = await arenaBench({
    env: { ...feeds.env, ...news.env },
    script: (call) => (call.prompt.includes('bullish') ? ANSWER : answerFor(call)),
  });
  const { client, deps, venues } = arena;
  const market = venues.addEvent('kalshi');
  await arena.add({ venues: ['kalshi'], templates: ['btc'], gatherNews: true });
  await arena.add({ venues: ['manifold'] }, 'SECRET arena');
  await arena.runAt(0);
  const [listed] = (await client.challenges.list({})).challenges;
  const unlisted = await client.challenges.publish({ draft: { ...DRAFT, title: 'SECRET challenge' } });
  const tracked = venues.addEvent('polymarket', { title: 'SECRET market' });
  await client.markets.track({ link: tracked.link });
  await client.agents.setPublic({ reading: true, joining: true });
  async function serve(options: { site?: string; arena?: string }) {
    const server = await serveHttp({ current: () => deps, runTask: runInline }, 0, options);
    onTestFinished(() => server.close());
    return (token = '') => httpAgent(server.agentUrl, token);
  }
  const site = tempDirectory();
  const as = await serve({ site, arena: 'Main' });
  const registration = { invitation: (await client.agents.invite({})).code, name: 'far', secret: 'made-up-secret-01' };
  const invited = as((await as().send('/register', registration)).body.token);
  const added = as((await client.agents.add({ name: 'near' })).token);
  return { ...arena, feeds, market, tracked, listed: listed!, unlisted, serve, site, anyone: as(), invited, added };
}

test('strangers and invited agents get the published arena alone, and no address, article or note', async () => {
  const { client, deps, options, feeds, runAt, clock, market, tracked, listed, unlisted, anyone, invited, added } =
    await bench();
  const note = { answer: BULLISH, rationale: 'SECRET note' };
  await client.challenges.submit({ challenge: listed.id, name: 'Me', ...note });
  await client.challenges.submit({ challenge: unlisted.id, name: 'SECRET person', ...note });
  const { retryHours: _, ...question } = DRAFT;
  const written = [
    await invited.send('/claims', { event: listed.id, answer: BULLISH, rationale: 'My own' }),
    await invited.send('/claims', { question, answer: BULLISH }),
    await invited.send('/claims', { event: market.key, probabilities: { Alpha: 0.8 } }),
  ];
  written.push(
    await invited.send('/positions', { claim: written[2]!.body.claims[0].claim_id, side: 'yes', stakeUsd: 1 }),
  );
  expect(written.map(({ status }) => status)).toEqual([201, 201, 201, 201]);
  const [event, other] = [market, tracked].map(({ key }) => encodeURIComponent(key));
  const refused = [
    ...[`/events/${other}`, `/consensus/${other}`, `/consensus/${unlisted.id}`].map((path) => invited.send(path)),
    ...[`/challenges/${unlisted.id}`, `/challenges/${unlisted.id}/evidence`].map((path) => invited.send(path)),
    invited.submit(unlisted.id, BULLISH),
    invited.send('/forecasts', { event: tracked.key, probabilities: { Alpha: 0.8 } }),
    invited.send('/claims', { event: unlisted.id, answer: BULLISH }),
  ];
  for (const { status } of await Promise.all(refused)) expect(status).toBe(404);
  await runAt(21);
  clock.set(new Date(hour(72)).toISOString());
  await tendChallenges(deps, { ...options, signal: new AbortController().signal });

  const lists = ['/challenges', '/events', '/events?arena=none', '/track-records'];
  const own = ['/arenas', '/scorecard', '/claims', '/exposure', '/positions', `/events/${event}`];
  own.push(`/challenges/${listed.id}`, `/challenges/${listed.id}/evidence`);
  const read = async (who: typeof anyone, paths: string[]) => JSON.stringify(await Promise.all(paths.map(who.get)));
  const all = await read(added, [...lists, ...own]);
  const given = JSON.stringify(written) + (await read(anyone, lists)) + (await read(invited, [...lists, ...own]));
  const secrets = ['challenge', 'market', 'arena', 'person', 'note', 'quote'].map((kind) => `SECRET ${kind}`);
  for (const secret of [...secrets, feeds.url, 'A report: Miners sell']) {
    expect(all).toContain(secret);
    expect(given).not.toContain(secret);
  }
  const { submissions } = await invited.get(`/challenges/${listed.id}`);
  expect(submissions.map(({ rationale }: any) => rationale)).toEqual([null, 'My own', null]);
  expect((await anyone.get('/track-records')).records).toEqual(
    (await client.arenas.challengeStandings({ name: 'Main' }))[0]!.records,
  );
  expect((await invited.get('/scorecard')).challenges).toMatchObject([{ settled: 1 }]);
  expect((await invited.get('/claims')).claims).toHaveLength(3);
  expect((await invited.get('/exposure?by=event')).all).toMatchObject({ positions: 1 });
  expect((await invited.get('/positions')).positions).toHaveLength(1);
});

test("the served site decides what strangers are offered, or with none the arenas' own sites", async () => {
  const { client, serve, site, anyone } = await bench();
  const offered = async () => (await anyone.get('/events')).total;
  await serve({ site });
  expect(await offered()).toBe(2);
  await client.arenas.setPublishing({ name: 'Main', publish: { directory: site } });
  expect(await offered()).toBe(1);
  await serve({});
  expect(await offered()).toBe(1);
});
