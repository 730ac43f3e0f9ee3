import { startVenueServer } from '../support/venue-server.ts';
import { day, ended, FEBRUARY, traded } from '../support/venue-past.ts';
import { expect, test } from './app.ts';

test('a user browses, searches, tracks and syncs live markets, and an outage reads as an outage', async ({
  launch,
}) => {
  await using venues = await startVenueServer({ pageSize: 3 });
  const titles = [
    'Who wins the harbour regatta?',
    'Who is the next mayor of Easton?',
    'Which studio tops the box office?',
    'Who wins the chess open?',
  ];
  const [regatta] = titles.map((title) => venues.addEvent('kalshi', { title }));
  const pasted = venues.addEvent('polymarket', { title: 'Who wins the river cup?' });
  const app = await launch(venues.env);
  const { page, press, goTo } = app;
  await app.resize(1100, 700);
  await app.shoot('markets-welcome');
  await page.getByRole('button', { name: 'Browse live markets' }).click();
  await expect(page.getByText('Nothing is fetched until you ask')).toBeVisible();
  await app.shoot('markets-empty');
  expect(venues.requests).toEqual([]);

  await press('Browse');
  const rows = page.getByRole('table').locator('tbody tr');
  await expect(rows).toHaveCount(3);
  await expect(rows.first()).toContainText('Alpha59.8%');
  await press('Load more');
  await expect(rows).toHaveCount(4);
  await press(`Track ${titles[0]}`);
  await expect(page.getByRole('button', { name: `Untrack ${titles[0]}` })).toBeVisible();
  expect(venues.requests.filter(({ url }) => url.pathname === '/kalshi/events')).toHaveLength(2);
  await app.shoot('markets-browse');
  await app.expectAccessible();
  await page.getByLabel('Search Kalshi').fill('mayor');
  await press('Search');
  await expect(rows).toHaveText([/mayor of Easton/]);

  await press('Blind mode');
  await expect(page.getByRole('button', { name: 'Blind mode', pressed: true })).toBeVisible();
  await page.getByLabel('Search Kalshi').fill('');
  await page.getByRole('radio', { name: 'Polymarket' }).click();
  await press('Browse');
  await expect(rows).toHaveText([/river cup.*Hidden/]);

  const link = page.getByLabel('Link to an event');
  await link.fill('not a link');
  await press('Track and open');
  await expect(page.getByRole('alert')).toContainText('Expected a link');
  await link.fill(pasted.link);
  await link.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('river cup');

  await goTo('Events', 'Browse');
  await page.getByRole('tab', { name: 'Tracked (2)' }).click();
  regatta!.settle('Beta');
  venues.fail({ venue: 'polymarket', status: 503 });
  await press('Sync now');
  await expect(page.getByText('Synced 1 of 2 events.')).toBeVisible();
  await expect(rows).toHaveText([/river cup.*Outage.*HTTP 503/, /regatta.*Resolved/]);
  await expect(page.getByRole('group', { name: 'Venue health' })).toContainText('Polymarket: outage');
  await app.shoot('markets-tracked');
  await goTo('Today');
  await expect(page.getByRole('table', { name: 'Needs you' })).toContainText(/river cup.*HTTP 503.*Sync failing/);
  await app.shoot('today-markets');
  await press('Back');
  await press(`Untrack ${titles[0]}`);
  await expect(rows).toHaveCount(1);

  await page.getByRole('tab', { name: 'Browse' }).click();
  await press('Browse');
  await expect(page.getByRole('alert')).toContainText('Polymarket is having trouble');

  await press('Add');
  await page.getByRole('menuitem', { name: 'A link to a market' }).click();
  await page.getByRole('dialog').getByLabel('Link to an event').fill(regatta!.link);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('harbour regatta');

  const settled = [traded('Alpha', 0.6, ended('yes', 15)), traded('Beta', 0.4, ended('no', 15))];
  venues.addEvent('kalshi', { title: 'Who wins the winter cup?', close: day(20), markets: settled });
  await goTo('Events', 'Replay');
  await page.getByLabel('Horizons').fill('a week');
  await press('Find events');
  await expect(page.getByRole('alert')).toContainText('Give horizons in hours, days or weeks');
  await page.getByLabel('Horizons').fill('1d, 1w');
  await page.getByLabel('First day').fill(FEBRUARY.from);
  await page.getByLabel('Last day').fill(FEBRUARY.to);
  await press('Find events');
  await expect(page.getByText('1 event, with up to 1 round. That takes about 5 requests')).toBeVisible();
  await app.shoot('replay-plan');
  await press('Replay');
  await expect(page.getByText('Replayed 1 event, with 1 round.')).toBeVisible();
  await expect(page.getByText('Skipped 1 round: The event had closed')).toBeVisible();
  await app.shoot('replay-done');
  await app.expectAccessible();
  await press('Ask models');
  await expect(page.getByRole('dialog')).toContainText('No model to ask yet');
  await page.keyboard.press('Escape');
  await press('Who wins the winter cup?');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('winter cup');
  await expect(page.getByRole('button', { name: 'Your forecast' })).toHaveCount(0);
  await app.shoot('replay-event');
});
