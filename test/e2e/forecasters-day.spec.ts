import { join } from 'node:path';
import { runCli } from '../support/cli.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { startSearchServer } from '../support/search-server.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { addModel, expect, openEvent, test } from './app.ts';

const TITLE = 'Who will win the Harbour Regatta?';
const BELIEFS: Record<string, number[]> = { cautious: [0.48, 0.32, 0.2], contrarian: [0.25, 0.6, 0.15] };
const PRICES = { 'Input, $ a million tokens': '2', 'Output, $ a million tokens': '8' };

test("a forecaster's day with one event", async ({ launch, home }) => {
  await using venues = await startVenueServer();
  await using news = await startSearchServer({
    stories: [{ title: 'Alderby crew back to full strength' }, { title: 'Ten soups for race day' }],
  });
  await using models = await startModelServer((request) =>
    request.model === 'dreamer'
      ? JSON.stringify({ rationale: 'A dark horse.', probabilities: { Atlantis: 0.9 } })
      : answerFor(
          request,
          (_, index) => BELIEFS[request.model!]![index]!,
          `The ${request.model} view: the towpath notes [1] matter most.`,
        ),
  );
  const markets = [
    { label: 'Alderby', price: 0.5 },
    { label: 'Corvale', price: 0.3 },
    { label: 'Marrick', price: 0.2 },
  ];
  const regatta = venues.addEvent('kalshi', { title: TITLE, markets, rule: 'The first crew across the line wins.' });
  const env = { ...venues.env, ...news.env };
  let app = await launch(env);
  const board = () => app.page.getByRole('table', { name: 'Markets' });
  const dialog = () => app.page.getByRole('dialog');

  await test.step('pastes a link with prices hidden, and has asked nothing of the network before', async () => {
    await app.press('Blind mode');
    await app.page.getByRole('button', { name: 'Browse live markets' }).click();
    expect([...venues.requests, ...news.calls]).toEqual([]);
    await app.page.getByLabel('Link to an event').fill(regatta.link);
    await app.press('Track and open');
    await expect(app.page.getByText('Prices and models are hidden')).toBeVisible();
    await expect(board().locator('tbody')).not.toContainText('%');
  });

  await test.step('gathers news, adds a source and removes a bad one', async () => {
    await app.page.getByRole('tab', { name: /^Sources/ }).click();
    await app.press('Gather news');
    await app.press('Drop Ten soups for race day');
    await app.press('Add a source');
    await app.page.getByLabel('Title').fill('Notes from the towpath');
    await app.page.getByLabel('Text', { exact: true }).fill('Corvale looked sharp in training.');
    await app.press('Add');
    await expect(app.page.getByRole('list', { name: 'Sources of this round' }).getByRole('heading')).toHaveText([
      /towpath/,
      /Alderby crew/,
    ]);
  });

  await test.step('types 55, 40 and 10, is offered a rescale, and double-clicks Save', async () => {
    await app.press('Your forecast');
    for (const [market, percent] of Object.entries({ Alderby: '55', Corvale: '40', Marrick: '10' })) {
      await dialog().getByLabel(`${market}, in percent`).fill(percent);
    }
    await expect(dialog()).toContainText('add up to 105%');
    await expect(dialog().getByLabel('Alderby, in percent')).toHaveValue('55');
    await dialog().getByLabel('Base rate, in percent').fill('45');
    await dialog().getByLabel('Reference class').fill('Holders defending at home');
    await dialog().getByLabel('Note').fill('Home water counts for more than training [1].');
    await app.shoot('day-own-forecast');
    await app.expectAccessible();
    await app.press('Rescale to 100%');
    await dialog().getByRole('button', { name: 'Save' }).dblclick();
    await app.page.getByRole('tab', { name: 'Reasoning' }).click();
    await expect(app.page.getByRole('article')).toHaveCount(1);
    await expect(app.page.getByRole('article', { name: 'Me' })).toContainText(/Blind.*52\.4%.*Holders defending/);
    await expect(app.page.getByText(/earlier forecast/)).toBeHidden();
    await app.press('Reveal');
    await expect(board().getByRole('row', { name: /Alderby/ })).toContainText('50.0%');
    await expect(app.page.getByText('price history')).toBeVisible();
  });

  await test.step('sees the cost, asks three models, and one fails with its raw reply', async () => {
    for (const name of ['cautious', 'contrarian', 'dreamer']) await addModel(app, name, `${models.url}/v1`, PRICES);
    await openEvent(app, TITLE);
    await app.press('Ask models');
    await expect(dialog()).toContainText(/Calls3.*Cost\$[\d.]+ to \$[\d.]+/);
    await app.shoot('day-ask');
    await app.press('Ask');
    const failed = app.page.getByRole('article', { name: 'dreamer' });
    await expect(failed).toContainText('Failed');
    await expect(app.page.getByRole('button', { name: 'Open the run' })).toBeHidden();
    await failed.getByRole('button', { name: 'Prompt and raw reply' }).click();
    await expect(dialog()).toContainText('"Atlantis":0.9');
    await app.shoot('day-raw-reply');
    await app.press('Close');
  });

  await test.step('reads who disagrees with the market, and follows a citation', async () => {
    const contrarian = app.page.getByRole('article', { name: 'contrarian' });
    await expect(contrarian).toContainText(/Corvale60\.0%market 30\.\d% \(\+29\.\d\)/);
    await contrarian.getByRole('button', { name: 'Source 1' }).click();
    await expect(dialog()).toContainText('Corvale looked sharp');
    await app.shoot('day-rationales');
    await app.page.keyboard.press('Escape');
  });

  await test.step('comes back to an edited rule, and revises with a reason', async () => {
    await app.electron.close();
    regatta.editRule('The first crew across the line wins, unless disqualified.');
    regatta.setPrice('Alderby', 0.42);
    app = await launch(env);
    await openEvent(app, TITLE);
    await app.press('Sync');
    await app.press('Show the difference');
    await expect(dialog().locator('ins').first()).toContainText('unless disqualified');
    await app.press('Close');
    await app.press('Your forecast');
    await expect(dialog().locator('ins').first()).toContainText('unless disqualified');
    await dialog().getByLabel('Alderby, in percent').fill('50');
    await dialog().getByLabel('Corvale, in percent').fill('40');
    await dialog().getByLabel('Marrick, in percent').fill('10');
    await dialog().getByLabel('Reason for the revision').fill('Alderby were warned for steering');
    await app.shoot('day-revise');
    await app.press('Save');
    await app.page.getByRole('tab', { name: 'Reasoning' }).click();
    await expect(app.page.getByRole('article', { name: 'Me' })).toContainText('warned for steering');
  });

  await test.step("is told when it settles, and sees everyone's score", async () => {
    regatta.settle('Corvale');
    expect((await runCli(join(home, 'workspace'), ['sync'], venues.env)).code).toBe(0);
    await expect(app.page.getByRole('log')).toContainText(TITLE, { timeout: 90_000 });
    const scores = app.page.getByRole('region', { name: 'Scores on this event' });
    // The test settles the event within minutes of its forecasts, which the three-hour rule leaves out.
    await expect(scores).toContainText('inside the minimum lead');
    await scores.getByRole('button', { name: 'Count them anyway' }).click();
    await expect(scores.getByRole('row', { name: /contrarian/ })).toContainText('0.0817');
    await expect(scores.getByRole('row', { name: /cautious/ })).toContainText('0.2443');
    await scores.scrollIntoViewIfNeeded();
    await app.shoot('day-settled');
  });
});
