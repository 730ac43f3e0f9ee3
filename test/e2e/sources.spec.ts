import { SEARCH_KEYS, startSearchServer } from '../support/search-server.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { expect, openEvent, test } from './app.ts';

const TITLE = 'Who will win the Harbour Regatta?';
const STORIES = [
  {
    title: 'Alpha crew back to full strength',
    text: 'Their stroke has been cleared to race after three weeks out. '.repeat(9),
  },
  { title: 'Gale warning for race day', date: null },
  { title: 'Ten soups for the Harbour Regatta' },
  { title: 'Regatta odds', url: 'https://kalshi.com/markets/regatta' },
];

test('a forecaster gathers news, adds a source of their own and removes a bad one', async ({ launch }) => {
  await using venues = await startVenueServer();
  await using news = await startSearchServer({ stories: STORIES });
  const { link } = venues.addEvent('kalshi', { title: TITLE });
  const app = await launch({ ...venues.env, ...news.env, RECKONER_SEARXNG_URL: '' });
  const { page, press, goTo } = app;
  const titles = page.getByRole('list', { name: 'Sources of this round' }).getByRole('heading');
  const record = page.getByRole('region', { name: 'Search record' });
  const openSources = () => page.getByRole('tab', { name: /^Sources/ }).click();
  await app.resize(1100, 700);

  await test.step('tracks an event, and a failed search is not shown as no news', async () => {
    await goTo('Markets');
    await page.getByLabel('Link to an event').fill(link);
    await press('Track and open');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(TITLE);
    await openSources();
    await expect(page.getByText('No sources yet')).toBeVisible();
    news.answer('gdelt', { body: 'Please limit requests to one every 5 seconds.' });
    await press('Gather news');
    await expect(page.getByRole('heading', { name: 'The search failed' })).toBeVisible();
    await expect(record).toContainText('Please limit requests');
    await record.scrollIntoViewIfNeeded();
    await app.shoot('sources-failed');
  });

  await test.step('turns on more back ends, and tests them', async () => {
    await press('Search settings');
    const tavily = page.getByRole('group', { name: 'Tavily' });
    await tavily.getByRole('checkbox').click();
    await expect(tavily).toContainText('Tavily has no key');
    await tavily.getByRole('button', { name: 'Enter key' }).click();
    await page.getByLabel('API key').fill(SEARCH_KEYS.tavily);
    await press('Save');
    await tavily.getByRole('button', { name: 'Test' }).click();
    await expect(tavily).toContainText('Read 4 results from Tavily, 3 with a date.');
    await app.shoot('sources-settings');

    await page.getByLabel('Feed address').fill(news.feedUrl);
    await press('Add feed');
    await expect(page.getByRole('checkbox', { name: 'Your feeds' })).toBeChecked();
    await page.getByLabel('Address of SearXNG').fill(`${news.url}/searxng`);
    await press('Save');
    await expect(page.getByRole('button', { name: 'Reset' })).toBeVisible();
    await app.shoot('sources-addresses');
    const searxng = page.getByRole('group', { name: 'SearXNG' });
    await searxng.getByRole('button', { name: 'Test' }).click();
    await expect(searxng).toContainText('Read 4 results from SearXNG');
    await app.expectAccessible();
  });

  await test.step('gathers news, with one back end still failing', async () => {
    await openEvent(app, TITLE);
    await openSources();
    await press('Gather news');
    await expect(titles).toHaveText([STORIES[0]!.title, STORIES[2]!.title, STORIES[1]!.title], { timeout: 20_000 });
    await expect(page.getByText('GDELT failed in the last search')).toBeVisible();
    await expect(record).toContainText("1 from a market's own site");
  });

  await test.step('adds a source and drops one, and a double click drops no second', async () => {
    await page.getByRole('button', { name: `Drop ${STORIES[2]!.title}` }).dblclick({ delay: 150 });
    await expect(titles).toHaveText([STORIES[0]!.title, STORIES[1]!.title]);
    await press('Add a source');
    await page.getByLabel('Title').fill('Notes from the towpath');
    await page.getByLabel('Published on').fill('2024-05-06');
    await page.getByLabel('Text', { exact: true }).fill('Beta looked <b>tired</b> in training.');
    await app.shoot('sources-add');
    await press('Add');
    await expect(titles).toHaveText(['Notes from the towpath', STORIES[0]!.title, STORIES[1]!.title]);
    await expect(page.getByText('Beta looked <b>tired</b> in training.')).toBeVisible();
    await page.getByRole('region', { name: 'Sources' }).evaluate((card) => card.scrollIntoView());
    await app.shoot('sources');
    await app.expectAccessible();
  });

  await test.step('cancels a search, and the next one keeps the edits', async () => {
    news.answer('tavily', 'hang');
    const asked = news.calls.length;
    await press('Gather news');
    await expect(page.getByRole('progressbar', { name: 'Searching the news' })).toBeVisible();
    await expect.poll(() => news.calls.slice(asked).map(({ backEnd }) => backEnd)).toContain('tavily');
    await press('Cancel');
    await expect(page.getByRole('progressbar')).toBeHidden();
    await expect(page.getByRole('alert')).toBeHidden();
    news.recover();
    await press('Gather news');
    await expect(record).toContainText('3 dropped by you before', { timeout: 20_000 });
    await expect(titles).toHaveText(['Notes from the towpath', STORIES[0]!.title, STORIES[1]!.title]);
    await record.scrollIntoViewIfNeeded();
    await app.shoot('sources-record');
  });

  await test.step('drops a source by keyboard', async () => {
    await page.getByRole('button', { name: 'Drop Notes from the towpath' }).press('Enter');
    await expect(titles).toHaveText([STORIES[0]!.title, STORIES[1]!.title]);
  });
});
