import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '../../support/cli.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { startModelServer } from '../../support/model-server.ts';
import { startVenueServer } from '../../support/venue-server.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { DOLLAR_A_CALL } from './setup.ts';

test('an arena is added, run once, watched, paused and removed from the command line', async () => {
  await using venues = await startVenueServer();
  await using models = await startModelServer();
  const { client, directory, ledger } = testWorkspace();
  await client.forecasters.save({ name: 'model', settings: models.settings(), price: DOLLAR_A_CALL });
  const cli = (line: string) => runCli(directory, line.split(' '), venues.env);
  venues.addEvent('kalshi');
  venues.addEvent('kalshi');

  const site = tempDirectory();
  const add = 'arenas add Main --forecaster model --venue kalshi --per-day 1 --no-news';
  expect(await cli(add)).toMatchObject({ code: 2, stderr: expect.stringContaining('--budget') });
  const { settings } = (await cli(`${add} --budget 5 --min-gap 6 --publish ${site} --title Ours --json`)).json();
  expect(settings).toMatchObject({ dailyBudgetUsd: 5, gatherNews: false, rounds: { minGapHours: 6 } });
  expect(await cli('watch --once')).toMatchObject({ code: 0, stdout: expect.stringContaining('took 1 round.') });
  expect(readFileSync(join(site, 'index.html'), 'utf8')).toContain('Ours');

  const watcher = startCli(directory, ['watch'], venues.env);
  onTestFinished(() => void watcher.kill('SIGKILL'));
  let log = '';
  watcher.stdout.on('data', (chunk) => (log += chunk));
  await once(watcher.stderr, 'data');
  expect((await cli('arenas edit Main --per-day 2 --json')).json().settings).toEqual({ ...settings, eventsPerDay: 2 });
  await expect.poll(() => bodiesOf(ledger, 'forecast').length, { timeout: 60_000 }).toBe(2);
  watcher.kill('SIGINT');
  expect(await once(watcher, 'close')).toEqual([0, null]);
  expect(log).toMatch(/Main: kalshi:\S+ Took a round/);

  expect((await cli('arenas pause Main')).stdout).toMatch(/Main +paused +\$\d\.00 of \$5\.00 +2 +2/);
  const edited = await cli('arenas edit Main --no-venue --challenges --no-publish --json');
  expect(edited.json().settings).toMatchObject({ venues: [], templates: [], challenges: true, publish: null });
  await cli('arenas remove Main');
  const daily = await cli('arenas add Daily --forecaster model --budget 1 --template btc gold --paused --json');
  expect(daily.json().settings).toMatchObject({ venues: [], templates: ['btc', 'gold'], challenges: false });
  await cli('arenas remove Daily');
  expect(await client.arenas.list()).toEqual([]);
});
