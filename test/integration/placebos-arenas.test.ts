import { describe, expect, test } from 'vitest';
import { drainRuns } from '../../electron/forecasting/jobs/queue.ts';
import { follow } from '../../shared/contract/progress.ts';
import { DAY } from '../../shared/model/time.ts';
import { runCli } from '../support/cli.ts';
import { answerFor, type ModelRequest } from '../support/model-server.ts';
import { matchOf, winnerOf } from '../support/studies.ts';
import { arenaBench, hour } from './arena/setup.ts';
import { upTo } from '../support/up-to.ts';

describe('arenas', () => {
  const EVEN = ['Reds', 'Blues'].map((label) => ({ label, price: 0.5 }));
  /** It favours the winner, but for one match in ten. */
  const script = (request: ModelRequest) =>
    answerFor(request, (market) => ((market === winnerOf(matchOf(request))) === matchOf(request) % 10 > 0 ? 0.7 : 0.3));

  test('an arena on sports gets a verdict in its standings, on the leaderboard and under its category', async () => {
    const { venues, add, runAt, moveTo, client, directory } = await arenaBench({ script });
    const addMatch = (match: number, category: string, close: number) =>
      venues.addEvent('kalshi', { title: `Who wins match ${match}?`, category, close: hour(close), markets: EVEN });
    const matches = upTo(40).map((match) => addMatch(match, 'Sports', 9));
    const own = { venues: ['kalshi' as const], eventsPerDay: 50, rounds: { kind: 'halfway', minGapHours: 6 } as const };
    await add({ ...own, categories: ['Sports'] });
    await runAt(0, 0.1, 0.2, 0.3, 0.4);
    moveTo(10);
    for (const [match, event] of matches.entries()) event.settle(winnerOf(match));
    await runAt(11);
    const modelIn = (board: Awaited<ReturnType<typeof client.arenas.standings>>) =>
      board?.rows.find(({ forecaster }) => forecaster === 'model');
    const sports = async () => modelIn(await client.scores.leaderboard({ filter: { categories: ['Sports'] } }));
    const standing = async () => modelIn(await client.arenas.standings({ name: 'Main' }));
    const whole = modelIn(await client.scores.leaderboard({}))!;
    expect(whole).toMatchObject({
      verdict: 'better',
      basis: null,
      tiedAt: 1,
      evidence: { events: 40, test: 'sequential', tries: 1 },
    });
    expect([await standing(), await sports()]).toEqual([whole, whole]);
    expect((await runCli(directory, ['arenas', 'show', 'Main'])).stdout).toMatch(/1 +model .* 40 .*Beats the market/);

    // With a second arena there are three records to choose from: each arena's, and the whole.
    addMatch(41, 'Politics', 30);
    await add({ ...own, categories: ['Politics'] }, 'Second');
    await runAt(12);
    expect(await standing()).toMatchObject({ verdict: 'better', evidence: { tries: 3, isExploratory: false } });
    expect(await sports()).toMatchObject({ verdict: 'exploratory' });
  }, 120_000);

  test('a forecast on an event that was already decided is not live, though the result was synced later', async () => {
    const { venues, client, clock, deps, ledger } = await arenaBench();
    const event = venues.addEvent('kalshi');
    await client.markets.track({ link: event.link });
    const before = (await client.runs.start({ forecasters: ['model'] })).run;
    clock.advance(60_000);
    event.settle('Alpha');
    clock.advance(60_000);
    venues.fail({ status: 503 });
    await drainRuns(deps);
    const standings = () => ledger.db.column<string>('SELECT standing FROM forecasts');
    expect([before?.total, standings()]).toEqual([1, ['live']]);
    venues.recover();
    clock.advance(DAY);
    await follow(client.markets.sync({ events: [event.key] }));
    expect(standings()).toEqual(['backtest']);
  });
});
