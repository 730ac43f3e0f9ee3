import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { idAt } from '../../electron/ledger/entries.ts';
import { getEvent } from '../../electron/ledger/queries/events.ts';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { saveOwnForecast } from '../../electron/questions/events/forecast.ts';
import { trackEvent } from '../../electron/questions/venues/sync.ts';
import { runCli } from '../support/cli.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { type App, expect, importFile, openEvent, test } from './app.ts';

async function forecast({ page, press }: App, market: string, assumption: string) {
  const dialog = page.getByRole('dialog', { name: 'Your forecast' });
  await dialog.getByLabel(market).first().fill('80');
  await dialog.getByLabel('Assumptions').fill(assumption);
  await press('Save');
  await expect(dialog).toBeHidden();
}

/** The bundle of a colleague who has also kept the name "Me", and gives Ash 95%. */
async function colleaguesBundle(directory: string, env: Record<string, string>, link: string) {
  const deps = openWorkspace(directory, { env });
  const { event } = await trackEvent(deps, link, { withHistory: false });
  const probabilities = [{ market: 'Ash', probability: 0.95 }];
  const version = idAt(deps.ledger.db, getEvent(deps.ledger.db, event).version);
  await saveOwnForecast(deps, { event, version, name: 'Me', nonce: '0'.repeat(32), probabilities });
  deps.ledger.close();
  const bundle = join(directory, 'theirs.reckoner');
  expect(await runCli(directory, ['export', bundle])).toMatchObject({ code: 0 });
  return bundle;
}

test('a user states a missing rule, takes a paper position, reads exposure, drift and the result, and verifies', async ({
  launch,
  home,
}) => {
  await using venues = await startVenueServer();
  const regatta = venues.addEvent('kalshi', { title: 'Who wins the harbour regatta?' });
  const app = await launch(venues.env);
  const { page, press, goTo } = app;
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  await app.resize(1100, 700);

  await goTo('Claims');
  await expect(page.getByText('No claims to show')).toBeVisible();
  await app.shoot('claims-empty');

  const table = join(home, 'rain.csv');
  writeFileSync(table, 'event_id,title,forecaster,probability\nrain,Will it rain on race day?,almanac,0.4\n');
  await importFile(app, table);
  await openEvent(app, 'Will it rain on race day?');
  await press('Your forecast');
  await page.getByLabel('Criteria').fill('At least 1 mm at the harbour.');
  await page.getByLabel('Resolution source').fill('The weather office');
  await app.shoot('claims-rule');
  await press('Record the rule');
  await forecast(app, 'Yes', 'The wind stays westerly');

  await goTo('Events', 'Browse');
  await press('Browse');
  await press('Track Who wins the harbour regatta?');
  await openEvent(app, 'Who wins the harbour regatta?');
  await press('Your forecast');
  await forecast(app, 'Alpha', 'The wind stays westerly.');

  await goTo('Claims');
  const rows = page.getByRole('table', { name: 'Claims' }).locator('tbody tr');
  await expect(rows).toHaveText([/regatta\?Alpha.*80\.0%59\.8%/, /race day.*80\.0%/, /race day\?Drifted.*40\.0%/]);
  await app.shoot('claims-list');
  await app.expectAccessible();
  await page.getByLabel('Search claims').fill('tulips');
  await press('Clear the filters');
  await expect(rows).toHaveCount(3);
  await rows.first().getByRole('button').first().press('Enter');
  await expect(page.getByRole('dialog')).toContainText('The official result decides.');
  await app.shoot('claims-claim');
  await press('Take a paper position');
  await page.getByLabel('Stake, in dollars').fill('62.67');
  await press('Take position');

  await tab('Exposure');
  await page.getByRole('radio', { name: 'By assumption' }).click();
  await expect(page.getByText('1 of 1 position ($62.67 of $62.67) rests on one assumption')).toBeVisible();
  await app.shoot('claims-exposure');
  await press('The wind stays westerly.');
  await expect(rows).toHaveCount(2);
  await tab('Drift');
  await expect(page.locator('ins').first()).toHaveText('At least 1 mm at the harbour.');
  await app.shoot('claims-drift');

  regatta.settle('Alpha');
  await openEvent(app, 'Who wins the harbour regatta?');
  await press('Sync');
  await goTo('Claims');
  await tab('Positions');
  await expect(page.getByRole('table', { name: 'Positions' })).toContainText('+$37.33Settled');
  await app.shoot('claims-positions');
  await app.expectAccessible();
  await goTo('Settings', 'Workspace');
  await press('Verify');
  await expect(page.getByText('The ledger verifies')).toBeVisible();

  await test.step('merges a namesake, revises after one of three has lost, and disputes the winner', async () => {
    const markets = ['Ash', 'Birch', 'Cedar'].map((label) => ({ label, price: 0.33 }));
    const race = venues.addEvent('kalshi', { title: 'Which boat wins?', exclusive: true, markets });
    const dialog = page.getByRole('dialog');
    const input = (label: string) => dialog.getByLabel(`${label}, in percent`);
    await goTo('Events', 'Browse');
    await press('Browse');
    await press('Track Which boat wins?');
    await openEvent(app, 'Which boat wins?');
    await press('Your forecast');
    await input('Ash').fill('0.2');
    await expect(dialog).toContainText('Is 0.2 meant as 20% or as 0.2%?');
    for (const [label, percent] of Object.entries({ Ash: '20', Birch: '50', Cedar: '30' }))
      await input(label).fill(percent);
    await dialog.getByLabel('Note').fill('Birch is rested');
    await press('Save');
    await expect(dialog).toBeHidden();
    await app.willChoose([await colleaguesBundle(join(home, 'colleague'), venues.env, race.link)]);
    await app.menu('verifyBundle');
    await press('Preview merge');
    await dialog.getByRole('button', { name: 'Merge', exact: true }).dblclick({ delay: 150 });
    await expect(page.getByText(/^Merged theirs/)).toHaveText('Merged theirs.reckoner: 1 new forecast.');
    await app.shoot('claims-namesakes');
    await openEvent(app, 'Which boat wins?');
    await expect(page.getByRole('article', { name: /^Me \(signed/ })).toContainText('95.0%');
    await app.shoot('claims-namesakes-event');
    await press('Your forecast');
    await expect(input('Ash')).toHaveValue('20');
    await press('Cancel');
    race.settleMarket('Ash', 'no');
    await press('Sync');
    await expect(page.getByRole('button', { name: 'Dispute' })).toBeVisible();
    await press('Your forecast');
    await expect(dialog.getByLabel('Note')).toHaveValue('Birch is rested');
    await expect(input('Ash')).toBeDisabled();
    await press('Rescale to 100%');
    await expect(input('Ash')).toHaveValue('0');
    await expect(input('Birch')).toHaveValue('62.5');
    await dialog.getByLabel('Reason for the revision').fill('Ash sank');
    await app.shoot('claims-lost');
    await press('Save');
    await expect(dialog).toBeHidden();
    race.settleMarket('Birch', 'yes');
    race.settleMarket('Cedar', 'no');
    await press('Sync');
    await press('Count them anyway');
    await expect(
      page.getByRole('table', { name: 'Scores on this event' }).getByRole('row', { name: /^market/ }),
    ).toHaveCount(1);
    await press('Dispute');
    await dialog.getByLabel('Outcome of Cedar').selectOption({ label: 'Yes' });
    await expect(dialog.getByLabel('Outcome of Birch').locator('option:checked')).toHaveText('No');
    await press('Cancel');
    await goTo('Claims');
    await tab('Claims');
    await expect(rows.filter({ hasText: 'Birch' })).toHaveText([/Revised: Ash sank.*62\.5%/, /Superseded.*50\.0%/]);
    await app.shoot('claims-revised');
  });
});
