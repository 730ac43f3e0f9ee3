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
  await app.shoot('arenas-dialog');
  await app.expectAccessible();
  await press('Start arena');

  const card = page.getByRole('region', { name: 'Daily' });
  await expect(card).toContainText('2 forecasts in 2 rounds');
  await expect(card).toContainText('$0.00 of $2.50');
  await expect(page.getByRole('table').locator('tbody tr')).toHaveCount(2);
  await app.shoot('arenas-events');
  await app.expectAccessible();

  venues.fail({ venue: 'polymarket', status: 403 });
  await press('Edit');
  await dialog.getByLabel('New events a day').fill('3');
  await press('Save');
  await expect(card).toContainText('3 forecasts in 3 rounds');
  await expect(card.getByRole('alert')).toContainText('Polymarket refused');
  await goTo('Today');
  await expect(page.getByRole('table', { name: 'Needs you' })).toContainText('Polymarket refused');
  await press('Daily');
  await page.getByRole('tab', { name: 'Activity (1 fault)' }).click();
  await expect(page.getByRole('table')).toContainText('could not be listed');
  await app.shoot('arenas-activity');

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
