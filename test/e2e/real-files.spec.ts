import { answerFor, startModelServer } from '../support/model-server.ts';
import { hasRealData, realData } from '../support/real-data.ts';
import { addModel, expect, importFile, openEvent, test } from './app.ts';

test.skip(!hasRealData, 'The public data sets are not on this machine');

test('real files: the expected scores are on screen, and events of 2 and 156 markets can be read', async ({
  launch,
}) => {
  await using half = await startModelServer((request) =>
    answerFor(request, () => 0.5, 'A coin knows as much as I do, whatever [1] says.'),
  );
  await using even = await startModelServer((request) =>
    answerFor(
      request,
      undefined,
      'I spread the chance evenly. The preview [1] names a favourite, but the record [2, 3] is too short to trust.',
    ),
  );
  const app = await launch();
  const { page, goTo, press, shoot } = app;
  const scores = (table: string, forecaster: string) =>
    page
      .getByRole('table', { name: `${table} scores` })
      .getByRole('row')
      .filter({ has: page.getByRole('button', { name: forecaster, exact: true }) });
  const expectScores = async (table: string, forecaster: string, ...texts: string[]) => {
    for (const text of texts) await expect(scores(table, forecaster)).toContainText(text);
  };

  // First, or three of its events would attach to the subset's, and each file has its own published figures.
  await importFile(app, realData('tables/two-llms.csv'));
  await app.willChoose([realData('prophet-arena/subset_data_100.csv')]);
  await app.menu('import');
  await expect(page.getByRole('dialog')).toContainText('Fed maintains rate');
  await shoot('import');
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();

  await goTo('Scores');
  const [PRO, FLASH] = ['gemini-3.1-pro-preview', 'gemini-3-flash-preview'];
  await expectScores('Imported', FLASH, '=1', '91% of all', '−0.0413 to −0.0004', 'allowing for 2 tries');
  await expectScores('Imported', 'market', '=1');
  await shoot('leaderboard');
  await scores('Imported', FLASH).getByRole('button', { name: 'Could be luck' }).click();
  await expect(page.getByRole('dialog')).toContainText(/−0\.0444 to 0\.0025.*One look.*About 170 more events/);
  await shoot('leaderboard-reasons');
  await press('Close');

  // The published figures take every quote, and weigh every forecast alike.
  await press('More');
  await page.getByLabel('Widest quote').selectOption({ label: 'Any' });
  await page.getByLabel('Weights').selectOption({ label: 'Equal for every forecast' });
  await page.keyboard.press('Escape');
  await expectScores('Unanswered', 'market', '87100%', '0.1687', '0.0443');
  await expect(scores('Unanswered', 'market')).not.toContainText('0.807');
  await expect(scores('Unanswered', 'market').getByTitle('592 probabilities')).toBeVisible();
  await expectScores('Imported', PRO, '8057%', '0.1666', '0.0256', '1.076');
  await expectScores('Imported', FLASH, '12791%', '0.1703', '0.0677', '1.192');
  await expectScores('Imported', 'market', '140100%', '0.1831', '0.1134');
  await shoot('leaderboard-exploratory');
  await page.getByLabel('Baseline').selectOption({ label: 'mid' });
  await expectScores('Unanswered', 'market', '0.1682', '0.0308');
  await page.getByLabel('Baseline').selectOption({ label: 'ask' });
  await expectScores('Unanswered', 'market', '0.1775', '0.0490');
  await page.getByLabel('Baseline').selectOption({ label: 'normalized' });
  await page.getByLabel('Minimum lead').selectOption({ label: 'None' });
  await expectScores('Unanswered', 'market', '99100%', '0.1594', '0.0716');
  await press('Back to the usual view');
  await goTo('Scores', 'Calibration');
  await expect(page.getByRole('img', { name: /^Calibration of/ })).toHaveCount(4);
  await shoot('calibration');

  await addModel(app, 'always-half', `${half.url}/v1`);
  await addModel(app, 'even-split', `${even.url}/v1`);
  await shoot('settings');
  await goTo('Events');
  await page.getByLabel('Venue').selectOption({ label: 'Kalshi' });
  await expect(page.getByRole('status').first()).toContainText('100 of');
  await press('Ask models');
  await expect(page.getByRole('dialog')).toContainText('Calls200');
  await shoot('ask');
  await press('Ask');
  await expect(page.getByRole('table', { name: 'Runs' })).toContainText('200 of 200', { timeout: 120_000 });
  await shoot('runs');
  await goTo('Scores');
  await expectScores('Backtest', 'always-half', '87100%', '0.2500', '0.1845', '0.679', 'No verdict');
  await shoot('leaderboard-leaks');
  await scores('Backtest', 'always-half').getByRole('button', { name: 'No verdict' }).click();
  await shoot('leaderboard-leaks-reasons');
  await press('Enter the cutoff');
  await page.getByRole('row', { name: 'always-half' }).getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Knowledge cutoff').fill('2024-12-31');
  await press('Save');
  await expect(page.getByRole('dialog')).toBeHidden();
  await goTo('Scores', 'Leaderboard');
  await expectScores('Backtest', 'always-half', 'if the stated cutoff');
  await goTo('Events');
  await page.getByLabel('Venue').selectOption({ label: 'Any venue' });
  await shoot('events');

  await openEvent(app, 'Atlanta at Miami');
  await expect(page.getByRole('table', { name: 'Markets' }).locator('tbody tr')).toHaveCount(2);
  await shoot('event-2');
  await openEvent(app, 'Genesis Scottish Open');
  const markets = page.getByRole('table', { name: 'Markets' }).locator('tbody tr');
  await expect(markets.filter({ hasText: 'Yes' })).toHaveCount(1);
  await shoot('event-156');
  await press('Show all 156 markets');
  await expect(markets).toHaveCount(156);
  await app.resize(1100, 700);
  await shoot('event-156-small');
  await goTo('Scores');
  await shoot('leaderboard-small');
});
