import { join } from 'node:path';
import { DAY, SECOND } from '../../shared/model/time.ts';
import { runCli } from '../support/cli.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { hasRealData } from '../support/real-data.ts';
import { SEARCH_KEYS, startSearchServer } from '../support/search-server.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { addModel, expect, importFile, openEvent, test } from './app.ts';
import { sharedClock, startRecordedPolymarket } from './forecaster.ts';

const TITLE = 'Who will win the Harbour Regatta?';
const MARKETS = [
  { label: 'Alderby', price: 0.5 },
  { label: 'Corvale', price: 0.3 },
  { label: 'Marrick', price: 0.2 },
];
const [CREW, SOUPS, OWN] = ['Alderby crew back to full strength', 'Ten soups for race day', 'Notes from the towpath'];
const STORIES = [
  { title: CREW },
  { title: SOUPS },
  { title: 'Regatta odds', url: 'https://kalshi.com/markets/regatta' },
];
const BELIEFS: Record<string, number[]> = { cautious: [0.48, 0.32, 0.2], contrarian: [0.25, 0.6, 0.15] };
const PRICES = { 'Input, $ a million tokens': '2', 'Output, $ a million tokens': '8' };
/** GDELT takes one request in five seconds. */
const BETWEEN_SEARCHES = 6 * SECOND;

test("a forecaster's day with one event", async ({ launch, home }) => {
  const clock = sharedClock();
  const slowAnswer = Promise.withResolvers<void>();
  await using venues = await startVenueServer({ now: clock.now });
  await using recorded = await startRecordedPolymarket();
  await using news = await startSearchServer({ now: clock.now, stories: STORIES });
  await using models = await startModelServer(async (request) => {
    const model = request.model!;
    if (model === 'dreamer') return JSON.stringify({ rationale: 'A dark horse.', probabilities: { Atlantis: 0.9 } });
    if (model === 'contrarian') await slowAnswer.promise;
    return answerFor(request, (_, index) => BELIEFS[model]![index]!, `The ${model} view rests on the news [1-2].`);
  });
  const regatta = venues.addEvent('kalshi', { title: TITLE, markets: MARKETS, rule: 'The first crew home wins.' });
  const app = await launch({
    ...venues.env,
    ...news.env,
    RECKONER_SEARXNG_URL: '',
    RECKONER_POLYMARKET_URL: recorded.url,
    RECKONER_POLYMARKET_CLOB_URL: recorded.url,
  });
  const { page, press, goTo, shoot } = app;
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
  const board = page.getByRole('table', { name: 'Markets' });
  const sources = page.getByRole('list', { name: 'Sources of this round' }).getByRole('heading');
  const record = page.getByRole('region', { name: 'Search record' });
  const card = (name: string) => page.getByRole('article', { name, exact: true });
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const input = (market: string) => dialog.getByLabel(`${market}, in percent`);
  const track = async (link: string) => {
    await page.getByLabel('Link to an event').fill(link);
    await press('Track and open');
  };
  await app.resize(1100, 700);

  await test.step('sees what the app is for, which has asked nothing of the network', async () => {
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Did it beat the market, or was it luck?');
    await page.getByRole('button', { name: 'Browse live markets' }).click();
    expect([...venues.requests, ...recorded.requests, ...news.calls]).toEqual([]);
  });

  await test.step('pastes a link with prices hidden, and gets the event and its rule', async () => {
    await press('Blind mode');
    await track(regatta.link);
    await expect(main).toContainText('Prices and models are hidden');
    await expect(main).toContainText('in 10 days');
    await expect(board.locator('tbody tr')).toHaveText(['Alderby', 'Corvale', 'Marrick']);
    await shoot('day-blind');
    await tab('Rule');
    await expect(main).toContainText('The first crew home wins.');
  });

  await test.step('a failed search is not shown as no news, and more back ends are turned on', async () => {
    await tab('Sources');
    await expect(main).toContainText('sends words of the question to GDELT and Tavily keyless.');
    news.answer('gdelt', { body: 'Please limit requests to one every 5 seconds.' });
    news.answer('tavily_keyless', {
      status: 429,
      body: { error: { code: 'limit', message: 'The keyless limit is reached.' } },
    });
    await press('Gather news');
    await expect(page.getByRole('heading', { name: 'The search failed' })).toBeVisible();
    await expect(record).toContainText('Please limit requests');
    await press('Search settings');
    await expect(main).toContainText('go to every service that is on');
    await page.getByRole('checkbox', { name: 'Tavily keyless' }).click();
    const tavily = page.getByRole('group', { name: 'Tavily', exact: true });
    await tavily.getByRole('checkbox').click();
    await expect(tavily).toContainText('Tavily has no key');
    await tavily.getByRole('button', { name: 'Enter key' }).click();
    await page.getByLabel('API key').fill(SEARCH_KEYS.tavily);
    await press('Save');
    await tavily.getByRole('button', { name: 'Test' }).click();
    await expect(tavily).toContainText('Read 3 results from Tavily, 3 with a date.');
    await shoot('day-search-settings');
    await page.getByLabel('Feed address').fill(news.feedUrl);
    await press('Add feed');
    await expect(page.getByRole('checkbox', { name: 'Your feeds' })).toBeChecked();
    const wayback = page.getByRole('checkbox', { name: 'The Wayback Machine' });
    // It changes once the setting is saved.
    await wayback.click();
    await expect(wayback).not.toBeChecked();
    await tab('Forecasters');
    await tab('Sources');
    await wayback.scrollIntoViewIfNeeded();
    await expect(wayback).not.toBeChecked();
    await shoot('day-backtest-settings');
    await page.getByLabel('Address of SearXNG').fill(`${news.url}/searxng`);
    await press('Save');
    const searxng = page.getByRole('group', { name: 'SearXNG' });
    await searxng.getByRole('button', { name: 'Test' }).click();
    await expect(searxng).toContainText('Read 3 results from SearXNG');
    await tab('Forecasters');
    for (const name of ['cautious', 'contrarian', 'dreamer']) await addModel(app, name, `${models.url}/v1`, PRICES);
  });

  await test.step('gathers news, removes a bad source with a double click and adds their own', async () => {
    await openEvent(app, TITLE);
    await tab('Sources');
    await clock.pass(app, BETWEEN_SEARCHES);
    await press('Gather news');
    await expect(sources).toHaveText([CREW, SOUPS]);
    await expect(main).toContainText('GDELT failed in the last search');
    await expect(record).toContainText("from a market's own site");
    await page.getByRole('button', { name: `Drop ${SOUPS}` }).dblclick({ delay: 150 });
    await expect(sources).toHaveText([CREW]);
    await press('Add a source');
    await page.getByLabel('Title').fill(OWN);
    await page.getByLabel('Published on').fill('2024-05-06');
    await page.getByLabel('Text', { exact: true }).fill('Corvale looked <b>sharp</b> in training.');
    await press('Add');
    await expect(sources).toHaveText([OWN, CREW]);
    await shoot('day-sources');
    await app.expectAccessible();
  });

  await test.step('cancels a search, and the next one keeps the edits', async () => {
    news.answer('tavily', 'hang');
    const asked = news.calls.length;
    await press('Gather news');
    await expect.poll(() => news.calls.slice(asked).map(({ backEnd }) => backEnd)).toContain('tavily');
    await press('Cancel');
    await expect(page.getByRole('progressbar')).toBeHidden();
    await expect(page.getByRole('alert')).toBeHidden();
    news.recover();
    await clock.pass(app, 2 * BETWEEN_SEARCHES);
    await press('Gather news');
    await expect(record).toContainText('dropped by you before');
    await expect(sources).toHaveText([OWN, CREW]);
  });

  await test.step('types 55, 40 and 10, and is offered a rescale', async () => {
    await press('Your forecast');
    await expect(dialog).toContainText('The first crew home wins.');
    await expect(input('Alderby')).toBeFocused();
    await page.keyboard.type('55\n40\n10\n');
    await expect(dialog).toContainText('add up to 105%');
    await expect(input('Alderby')).toHaveValue('55');
  });

  await test.step('adds a base rate and a note, double-clicks Save, and has one blind forecast', async () => {
    await dialog.getByLabel('Base rate, in percent').fill('45');
    await dialog.getByLabel('Reference class').fill('Holders defending at home');
    await dialog.getByLabel('Note').fill('Home water counts for more than training');
    await press(`[1] ${OWN}`);
    await shoot('day-own-forecast');
    await app.expectAccessible();
    await press('Rescale to 100%');
    await dialog.getByRole('button', { name: 'Save' }).dblclick();
    await expect(card('Me')).toContainText(/Blind.*Alderby52\.4%.*training 1.*45\.0%: Holders defending/);
    await expect(page.getByRole('article')).toHaveCount(1);
    await expect(page.getByText(/earlier forecast/)).toBeHidden();
    await press('Reveal');
    await expect(board.getByRole('row', { name: /Alderby/ })).toContainText('50.0%49–51¢52.4%+2.4');
    await expect(page.getByRole('region', { name: 'Over time' })).toContainText('price history50.0%');
  });

  await test.step('sees the cost, watches three models answer, and one fails with its raw reply', async () => {
    await press('Ask models');
    await expect(dialog).toContainText(/Calls3.*Cost\$[\d.]+ to \$[\d.]+/);
    await dialog.getByLabel('Spend at most').fill('50');
    await shoot('day-ask');
    await press('Ask');
    await expect(board).toContainText('cautious');
    await expect(board).not.toContainText('contrarian');
    await expect(page.getByRole('button', { name: 'Open the run' })).toBeVisible();
    await shoot('day-arriving');
    await press('Ask models');
    await expect(dialog).toContainText(/This continues run 1\. Spent so far: at most \$[\d.]+\. Its cap of \$50\.00/);
    await expect(dialog.getByLabel('Spend at most')).toHaveAttribute('placeholder', '$50.00, as before');
    await shoot('day-ask-continues');
    await press('Cancel');
    slowAnswer.resolve();
    await expect(card('dreamer')).toContainText('Failed');
    await expect(page.getByRole('button', { name: 'Open the run' })).toBeHidden();
    await card('dreamer').getByRole('button', { name: 'Prompt and raw reply' }).click();
    await expect(dialog).toContainText('"Atlantis":0.9');
    await press('Close');
    await press('Ask models');
    await expect(dialog).toContainText(/Calls1.*2 already answered/);
    await dialog.getByLabel('Ask again').check();
    await expect(dialog).toContainText('Calls3');
    await shoot('day-ask-again');
    await dialog.getByLabel('Ask again').uncheck();
    await press('Cancel');
  });

  await test.step('sees who disagrees with the market, reads the rationales and follows a citation', async () => {
    const distances = page.getByRole('table', { name: 'Against the market' }).locator('tbody tr');
    await expect(distances).toHaveText([/^contrarian20\.1Corvale\+29\.6/, /^Me7\.0Marrick−11\.1/, /^cautious1\.4/]);
    await distances.first().click();
    await expect(card('contrarian')).toContainText('Corvale60.0%market 30.4% (+29.6)');
    await expect(card('cautious')).toContainText('Corvale32.0%');
    await expect(page.getByRole('region', { name: 'Over time' })).toContainText('contrarian60.0%');
    await shoot('day-rationales');
    await card('contrarian').getByRole('button', { name: 'Source 1' }).click();
    await expect(dialog).toContainText('Corvale looked <b>sharp</b>');
    await page.keyboard.press('Escape');
    const derive = ['derive', 'add', 'panel', '--method', 'mean', '--of', 'cautious', 'contrarian'];
    expect(await runCli(join(home, 'workspace'), derive)).toMatchObject({ code: 0 });
    await expect(card('panel (derived)')).toContainText(/Corvale46\.0%.*The mean of cautious and contrarian/);
    await app.expectAccessible();
  });

  await test.step('the next day is shown the edited rule, and revises with a reason', async () => {
    regatta.editRule('The first crew home wins, unless disqualified.');
    regatta.setPrice('Alderby', 0.42);
    await clock.pass(app, DAY);
    await expect(main).toContainText('The rule changed on');
    await expect(main).toContainText('prices from just now');
    await press('Show the difference');
    await expect(main.locator('ins')).toHaveText(', unless disqualified');
    await shoot('day-rule');
    await press('Sync');
    await tab('Forecasts');
    await press('Your forecast');
    await expect(dialog.locator('ins')).toHaveText(', unless disqualified');
    for (const [market, percent] of Object.entries({ Alderby: '50', Corvale: '40', Marrick: '10' })) {
      await input(market).fill(percent);
    }
    await dialog.getByLabel('Reason for the revision').fill('Alderby were warned for steering');
    await shoot('day-revise');
    await press('Save');
    await expect(card('Me')).toContainText('warned for steering');
    await expect(card('cautious')).toContainText('Drifted');
    await expect(board.getByRole('row', { name: /Alderby/ })).toContainText('42.2%41–43¢50.0%+7.8');
    await page.getByRole('region', { name: 'Over time' }).scrollIntoViewIfNeeded();
    await shoot('day-revised');
  });

  await test.step("is told when it resolves, and sees everyone's score", async () => {
    await clock.pass(app, 2 * DAY);
    regatta.settle('Corvale');
    await clock.pass(app, DAY);
    await expect(page.getByRole('log')).toContainText(`Resolved: ${TITLE}`);
    await expect(main).toContainText('ResolvedYes: Corvale');
    await expect(page.getByRole('table', { name: 'Scores on this event' }).locator('tbody tr')).toHaveText([
      /^contrarian0\.0817/,
      /^panel \(derived\)0\.1518/,
      // 0.2222 stood for one day, and 0.2067 for two.
      /^Me0\.2119/,
      /^cautious0\.2443/,
      /^market0\.2469/,
      /^dreamer–/,
    ]);
    await page.getByRole('heading', { level: 1 }).scrollIntoViewIfNeeded();
    await shoot('day-resolved');
  });

  await test.step('imports a Fatebook history, filters it by period, and opens a point', async () => {
    await importFile(app, join(import.meta.dirname, '../fixtures/imports/fatebook.csv'));
    await goTo('Scores', 'Calibration');
    const diagram = page.getByRole('figure', { name: 'me', exact: true });
    await expect(diagram).toContainText('4 events');
    await press('Period');
    await page.getByLabel('Forecasts from').fill('2025-09-01');
    await page.getByLabel('Up to').fill('2025-09-30');
    await page.keyboard.press('Escape');
    await expect(diagram).toContainText('1 event');
    // Of the chart's shapes, only a point's marker is scaled into place.
    await diagram.getByRole('img').locator('path[transform^="matrix"][stroke]').first().click();
    await expect(dialog.getByRole('row', { name: /Will I run on Sunday/ })).toContainText(/75.*Yes.*0\.06/);
    await shoot('day-fatebook');
    await page.keyboard.press('Escape');
  });

  await test.step('forecasts a field of 156 by naming one runner and sharing out the rest', async () => {
    const markets = Array.from({ length: 156 }, (_, index) => ({ label: `Runner ${index + 1}`, price: 0.02 }));
    await goTo('Events', 'Browse');
    await track(venues.addEvent('manifold', { title: 'Who wins the marathon?', markets }).link);
    await expect(board.locator('tbody tr')).toHaveCount(8);
    await press('Your forecast');
    await dialog.getByLabel('Find a market').fill('runner 140');
    await input('Runner 140').fill('38');
    await dialog.getByLabel('Find a market').clear();
    await shoot('day-field');
    await press('Share the other 62.0% among the 155 blank markets');
    await expect(dialog).toContainText('Total 100.0%');
    await press('Save');
    await expect(board.locator('tbody tr').first()).toHaveText('Runner 14038.0%');
    await expect(board.locator('tbody tr').last()).toContainText('0.4%');
  });

  if (!hasRealData) return;
  await test.step('real files: a recorded Polymarket ladder has its prices, history and early results', async () => {
    await goTo('Events', 'Browse');
    await track('https://polymarket.com/event/what-price-will-meta-hit-in-august-2026');
    await press('Reveal');
    await expect(board.getByRole('row', { name: /\$520/ })).toContainText('50.4%41–60¢');
    await expect(board.getByRole('row', { name: /\$560/ })).toContainText('Yes');
    await expect(page.getByRole('region', { name: 'Over time' })).toContainText(/\$520.*price history/);
    await shoot('day-recorded');
  });
});
