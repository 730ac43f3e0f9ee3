import { startVenueServer } from '../support/venue-server.ts';
import { expect, openEvent, test } from './app.ts';

test('a blind forecaster reveals, sees what a thin book fills, watches the price halve, and sells', async ({
  launch,
}) => {
  await using venues = await startVenueServer();
  const title = 'Will the harbour freeze?';
  const event = venues.addEvent('kalshi', { title, markets: [{ label: 'Yes', price: 0.62, depth: [100, 250, 40] }] });
  const app = await launch(venues.env);
  const { page, press, goTo } = app;
  const dialog = page.getByRole('dialog');
  await app.resize(1440, 800);
  await goTo('Events', 'Browse');
  await press('Blind mode');
  await press('Browse');
  await press(`Track ${title}`);
  await openEvent(app, title);
  await press('Your forecast');
  await dialog.getByLabel('Yes').first().fill('80');
  await press('Save');
  await expect(dialog).toBeHidden();

  await goTo('Claims');
  await press(title);
  await press('Take a paper position');
  await expect(dialog).toContainText('Hidden by blind mode');
  await expect(dialog).not.toContainText('¢');
  await press('Reveal');
  await page.getByLabel('Stake, in dollars').fill('1,000,000');
  await expect(dialog).toContainText(/390.*63\.85¢.*\$6\.31.*\+14\.5¢.*fills only \$255\.31 of \$1,000,000\.00/);
  await app.shoot('positions-take');
  await app.expectAccessible();
  event.setPrice('Yes', 0.64);
  await press('Take position');
  await expect(dialog).toContainText('would now be 65.85¢');
  await expect(dialog).toContainText('65¢ to 67¢');
  await press('Take position');
  await expect(dialog).toBeHidden();

  await page.getByRole('tab', { name: 'Positions' }).click();
  const table = page.getByRole('table', { name: 'Positions' });
  event.setPrice('Yes', 0.32);
  await press('Update bids');
  await expect(table).toContainText('31¢just now−$145.34all at 30.15¢');
  await press('Sell…');
  await page.getByLabel('Contracts to sell').fill('150');
  await expect(dialog).toContainText('30.67¢');
  await app.shoot('positions-sell');
  await press('Sell');
  await expect(table).toContainText('240 of 390 YES at 65.85¢');
  await app.shoot('positions');
  await app.expectAccessible();
  await app.resize(800, 700);
  await app.shoot('positions-narrow');
  await press(title);
  await expect(dialog).toContainText('Sold 150 YES at 30.67¢');
  await app.shoot('positions-fills');
});
