import { mkdtempDisposableSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startFeedServer } from '../support/feed-server.ts';
import { startModelServer } from '../support/model-server.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { addModel, expect, test } from './app.ts';

test('an arena made in the window forecasts by itself, and can be edited, paused and removed', async ({ launch }) => {
  await using venues = await startVenueServer();
  await using models = await startModelServer();
  venues.addEvent('kalshi', { title: 'Who wins the harbour regatta?' });
  venues.addEvent('polymarket', { title: 'Who is the next mayor of Easton?', category: 'Politics' });
  venues.addEvent('kalshi', { title: 'Who wins the chess open?' });
  const app = await launch(venues.env);
  const { page, press, goTo } = app;
  await app.resize(1100, 700);
  await addModel(app, 'heron', `${models.url}/v1`);
  await goTo('Arenas');
  await app.shoot('arenas-empty');

  await press('New arena');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Daily');
  await press('Start arena');
  await expect(dialog.getByRole('alert')).toContainText(/Choose at least one forecaster.*Daily budget/s);
  await dialog.getByLabel('Daily budget').fill('2.50');
  await dialog.getByLabel('New events a day').fill('2');
  await dialog.getByRole('checkbox', { name: 'heron' }).check();
  await dialog.getByRole('checkbox', { name: 'Gather news' }).uncheck();
  await dialog.getByLabel('Smallest gap').fill('1');
  await expect(dialog).toContainText('inside the minimum lead');
  await app.shoot('arenas-dialog');
  await app.expectAccessible();
  await press('Start arena');

  const card = page.getByRole('region', { name: 'Daily' });
  await expect(card).toContainText('2 forecasts in 2 rounds');
  await expect(card).toContainText('$0.00 of $2.50');
  await expect(page.getByRole('table').locator('tbody tr')).toHaveCount(2);
  await expect(card).toContainText('inside the minimum lead');
  await app.shoot('arenas-events');
  await app.expectAccessible();

  venues.fail({ venue: 'polymarket', status: 403 });
  await press('Edit');
  await dialog.getByLabel('New events a day').fill('3');
  await press('Save');
  await expect(card).toContainText('3 forecasts in 3 rounds');
  await expect(card.getByRole('alert')).toContainText('Polymarket refused');
  await expect(card).toContainText('Needs attention');
  await goTo('Today');
  await expect(page.getByRole('table', { name: 'Needs you' })).toContainText('Polymarket refused');
  await press('Daily');
  await page.getByRole('tab', { name: 'Activity (1 fault)' }).click();
  await expect(page.getByRole('table')).toContainText('could not be listed');
  await app.shoot('arenas-activity');
  await page.getByRole('tab', { name: 'Standings' }).click();
  await expect(page.getByText('No standings yet')).toBeVisible();

  const tray = page.getByRole('checkbox', { name: 'Keep running from the tray' });
  await tray.click();
  await expect(tray).toBeChecked();
  expect(await page.evaluate('desktop.staysInTray()')).toBe(true);
  await tray.click();
  await press('Pause');
  await expect(card).toContainText('Paused');
  await press('Remove arena');
  await press('Remove');
  await expect(page.getByText('No arena yet')).toBeVisible();
  expect(models.calls).toHaveLength(3);
});

test('an arena of challenges alone publishes its templates, and lists them among its events', async ({ launch }) => {
  await using feeds = await startFeedServer();
  await using models = await startModelServer();
  const app = await launch(feeds.env);
  const { page, press, goTo } = app;
  await app.resize(1100, 700);
  await addModel(app, 'heron', `${models.url}/v1`);
  await goTo('Arenas');
  await press('New arena');
  const dialog = page.getByRole('dialog', { name: 'New arena' });
  await dialog.getByLabel('Name').fill('Daily');
  await dialog.getByLabel('Daily budget').fill('1');
  await dialog.getByRole('checkbox', { name: 'heron' }).check();
  for (const name of ['Kalshi', 'Polymarket', 'Gather news']) await dialog.getByRole('checkbox', { name }).uncheck();
  await press('Start arena');
  await expect(dialog.getByRole('alert')).toContainText('at least one venue or template');
  await press('Publish from templates');
  for (const name of ['Bitcoin', 'Gold']) await page.getByRole('menuitemcheckbox', { name }).click();
  await page.keyboard.press('Escape');
  await app.shoot('arenas-challenges-dialog');
  await press('Start arena');
  await expect(page.getByRole('region', { name: 'Daily' })).toContainText('Bitcoin, Gold');
  await expect(page.getByRole('table')).toContainText('Bitcoin: up, flat or down');
  await app.shoot('arenas-challenges');
  await app.expectAccessible();
});

test('an arena is previewed, published and then kept up to date', async ({ launch }) => {
  await using venues = await startVenueServer();
  await using models = await startModelServer();
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'reckoner-site-'));
  venues.addEvent('kalshi', { title: 'Who wins the harbour regatta?' });
  const app = await launch(venues.env);
  const { page, press, goTo, electron } = app;
  await addModel(app, 'heron', `${models.url}/v1`);
  await goTo('Arenas');
  await press('New arena');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Daily');
  await dialog.getByLabel('Daily budget').fill('1');
  await dialog.getByRole('checkbox', { name: 'heron' }).check();
  await dialog.getByRole('checkbox', { name: 'Gather news' }).uncheck();
  await press('Start arena');
  await expect(page.getByRole('region', { name: 'Daily' })).toContainText('1 forecast in 1 round');

  await goTo('Arenas', 'Publishing');
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('region', { name: 'Goes in' })).toContainText('1 forecast, with 1 rationale');
  await expect(preview.getByRole('region', { name: 'Stays out' })).toContainText('Raw requests and replies');
  await expect(page.getByRole('button', { name: 'Publish', exact: true })).toBeDisabled();
  await app.willChoose([scratch.path]);
  await press('Choose…');
  await page.getByLabel('Title').fill('Harbour arena');
  expect(readdirSync(scratch.path)).toEqual([]);
  await press('Publish');
  await expect(page.getByText('Last published')).toBeVisible();
  const index = join(scratch.path, 'index.html');
  expect(readFileSync(index, 'utf8')).toContain('Harbour arena');
  for (const width of [800, 1440]) {
    await app.resize(width, 800);
    await app.shoot(`arenas-publishing-${width}`);
  }
  await app.expectAccessible();
  await electron.evaluate(({ shell }) => {
    shell.openPath = async (path) => `Asked for ${path}`;
  });
  await press('Open site');
  await expect(page.getByText(`Asked for ${index}`)).toBeVisible();

  await page.getByLabel('Title').fill('Renamed arena');
  const after = page.getByRole('checkbox', { name: 'Publish after each round' });
  await after.click();
  await expect(after).toBeChecked();
  await expect.poll(() => readFileSync(index, 'utf8'), { timeout: 20_000 }).toContain('Renamed arena');
  await goTo('Arenas', 'Schedules');
  await expect(page.getByRole('region', { name: 'Daily' })).toContainText(scratch.path);
});
