import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { publishChallenge } from '../../electron/questions/challenges/publish.ts';
import { submit } from '../../electron/questions/challenges/submit.ts';
import { startFeedServer } from '../support/feed-server.ts';
import { startServer } from '../support/http.ts';
import { startModelServer } from '../support/model-server.ts';
import { startSearchServer } from '../support/search-server.ts';
import { addModel, expect, test } from './app.ts';

/** Two challenges of last January, one with a feed and one for a person to settle, each with three entrants. */
async function seed(directory: string) {
  const deps = openWorkspace(directory, {
    env: {},
    clock: { now: () => Date.parse('2026-01-05T12:00Z'), sleep: async () => {} },
  });
  writeFileSync(join(directory, 'prices.csv'), 'date,close\n');
  const times = { deadline: '2026-01-06T00:00:00Z', settlesAt: '2026-01-07T00:00:00Z' };
  const tin = await publishChallenge(deps, {
    ...times,
    title: 'Tin on 6 January',
    // So that it still waits for its value, whenever the test runs.
    settlesAt: DateTime.utc().minus({ hours: 1 }).toISO(),
    period: '2026-01-06',
    rule: { shape: 'direction', reference: { value: '1300' }, bandPercent: '0.30', boundary: 'neutral' },
    source: { kind: 'csv', file: 'prices.csv', series: 'close' },
  });
  const rain = await publishChallenge(deps, {
    ...times,
    title: 'Rain on 6 January',
    rule: { shape: 'number', unit: 'mm', scale: 0.1 },
    source: { kind: 'manual', name: 'The gauge' },
  });
  for (const [name, direction, mean] of [
    ['alpha', 'neutral', 3.4],
    ['beta', 'bullish', 2],
    ['gamma', 'bearish', 5],
  ] as const) {
    const who = { name, type: 'agent' } as const;
    await submit(deps.ledger, who, { challenge: tin, answer: { direction, confidence: 0.8 } }, deps.ledger.stamp());
    await submit(deps.ledger, who, { challenge: rain, answer: { mean, deviation: 0.15 } }, deps.ledger.stamp());
  }
  deps.ledger.close();
}

test('a challenge is published, answered, revised, settled and recorded, and an agent is let in and out', async ({
  launch,
  home,
}) => {
  await using feeds = await startFeedServer();
  await using models = await startModelServer(
    () => '{"rationale": "Drift.", "probabilities": {"bullish": 0.5, "neutral": 0.2, "bearish": 0.3}}',
  );
  await using news = await startSearchServer({ stories: [{ title: 'Miners sell' }] });
  feeds.fillForProbes();
  const workspace = join(home, 'own');
  await seed(workspace);
  const app = await launch({ ...feeds.env, ...news.env, RECKONER_WORKSPACE: workspace });
  const { page, press, goTo } = app;
  const dialog = page.getByRole('dialog');
  const fill = async (fields: Record<string, string>) => {
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  };
  await app.resize(1100, 700);
  await addModel(app, 'local', models.settings().baseUrl);

  await goTo('Events', 'Templates');
  await page.getByLabel('Gold recurs').check();
  await app.shoot('templates');
  await press('Publish Bitcoin');
  await expect(dialog).toContainText('A move of exactly 0.5% is neutral.');
  await app.shoot('template');
  await press('Publish');
  await press('Your forecast');
  await dialog.getByRole('radio', { name: 'Bearish' }).click();
  await fill({ 'Confidence, in percent': '0.6' });
  await expect(dialog).toContainText('Is 0.6 meant as 60% or as 0.6%?');
  await expect(dialog.getByRole('button', { name: 'Save' })).toBeDisabled();
  await app.shoot('doubt');
  await fill({ 'Confidence, in percent': '60' });
  await press('Save');
  const answers = page.getByRole('table', { name: 'Answers' });
  await expect(answers).toContainText('bearish 60.0%');
  await press('Your forecast');
  await expect(dialog.getByLabel('Confidence, in percent')).toHaveValue('60');
  await fill({ 'Confidence, in percent': '70', 'Reason for the revision': 'Surer' });
  await app.shoot('revise');
  await press('Save');
  await press('Ask models');
  await app.shoot('ask');
  await press('Ask');
  await expect(page.getByText('1 answer is sealed')).toBeVisible();
  await page.getByLabel('Show 1 earlier forecast').check();
  await expect(page.getByRole('article')).toHaveText([/BlindLivebearish 70.0%/, /Revised.*bearish 60.0%/]);
  await expect(answers.getByRole('row')).toHaveText([/Answer/, /bearish 70.0%/]);
  await app.shoot('open');
  await page.getByRole('tab', { name: 'Audit trail' }).click();
  await page.getByRole('row', { name: 'forecast local' }).getByRole('button').first().click();
  await expect(dialog).toContainText('Sealed until the deadline');
  await press('Close');
  await goTo('Experiments', 'Runs');
  await page.getByRole('table', { name: 'Runs' }).locator('tbody tr').first().click();
  await press('Raw reply');
  await expect(dialog).toContainText('Sealed until the deadline');
  await expect(dialog).not.toContainText('bullish');
  await press('Close');
  await goTo('Events');
  await page.getByRole('button', { name: /Bitcoin/ }).click();
  await page.getByRole('tab', { name: 'Sources' }).click();
  await app.shoot('challenge-sources');
  await page.getByRole('tab', { name: 'Forecasts' }).click();
  await press('Unseal');
  await expect(page.getByRole('article', { name: 'local' })).toContainText(/bullish 50.0%.*Drift\./);
  await app.shoot('unsealed');
  await press('Prompt and raw reply');
  await expect(dialog).toContainText('"bullish": 0.5');
  await press('Close');

  await goTo('Events');
  await press('Add');
  await page.getByRole('menuitem', { name: 'A challenge of your own' }).click();
  const day = DateTime.utc().plus({ days: 5 });
  await dialog.getByLabel('Shape').selectOption({ label: 'Category' });
  await fill({
    Question: 'Which range?',
    'Deadline, your time': `${day.minus({ days: 2 }).toISODate()}T12:00`,
    'Settles, your time': `${day.plus({ days: 2 }).toISODate()}T12:00`,
    Series: 'ETH-USDD',
    'Day of the close': day.toISODate(),
    Categories: 'low\nhigh',
    Cuts: '2500',
  });
  await app.shoot('publish');
  await app.expectAccessible();
  await press('Review the rule');
  await expect(dialog).toContainText('ETH-USDD could not be read');
  await expect(dialog.getByRole('button', { name: 'Publish anyway' })).toBeEnabled();
  await app.shoot('mistyped');
  await press('Back to the form');
  await fill({ Series: 'ETH-USD' });
  await press('Review the rule');
  await expect(dialog).toContainText('"low" if under 2500; "high" if at least 2500.');
  await press('Publish');
  await press('Cancel challenge');
  await fill({ Reason: 'A trial' });
  await press('Cancel it for good');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('A trial');

  await goTo('Today');
  await expect(page.getByRole('listitem').filter({ hasText: 'Rain on 6 January' })).toContainText('To resolve');
  await app.shoot('today-challenges');
  await press('Rain on 6 January');
  await press('Settle by hand');
  await fill({ 'Observed value': '32', Evidence: 'Read at noon' });
  await app.shoot('by-hand');
  await press('Settle');
  await press('Correct');
  await fill({ 'Observed value': '3.2', Evidence: 'Read again', 'Reason for the correction': 'A lost point' });
  await press('Settle');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(/3\.2.*A lost point \(earlier: 32\)/);
  await app.shoot('corrected');
  await expect(answers.getByRole('row')).toHaveText([/CRPS\/scale/, /alpha.*1\.280941\.2/, /beta/, /gamma/]);
  await goTo('Events');
  await expect(page.getByRole('row', { name: 'Rain on 6 January' })).toContainText(/settled by a person.*3\.2/);
  await expect(page.getByRole('row', { name: 'Gold:' })).toContainText('Open');
  await app.shoot('list');
  await press('Tin on 6 January');
  await press('Settle now');
  await expect(page.getByText(/No value after \d+ tries/)).toBeVisible();
  writeFileSync(join(workspace, 'prices.csv'), 'date,close\n2026-01-06,1303.9\n');
  await press('Settle now');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('neutral (1300 → 1303.9)');
  await app.shoot('settled');
  await press('Evidence');
  await expect(dialog).toContainText('2026-01-06,1303.9');
  await press('Close');

  await goTo('Scores', 'Leaderboard');
  await page.getByLabel('Shape').selectOption({ label: 'Direction challenges' });
  await expect(page.getByRole('row', { name: 'alpha agent' })).toContainText('90.0');
  await expect(page.getByRole('img', { name: 'Calibration of alpha' })).toBeVisible();
  await expect(page.getByText('not investment advice')).toBeVisible();
  await expect(page.getByRole('table', { name: 'Settled answers' })).toContainText('Tin on 6 January');
  await app.shoot('records');
  await app.expectAccessible();
  await page.getByLabel('Shape').selectOption({ label: 'Number questions' });
  await expect(page.getByRole('region', { name: 'Interval coverage of alpha' })).toContainText('1 of 1');
  await app.shoot('records-number');
  await goTo('Settings', 'Challenges');
  await page.getByLabel('Minutes in which a repeated answer is refused').fill('20');
  await press('Save');
  await expect(page.getByText('Saved.', { exact: true })).toBeVisible();
  await app.shoot('settings');

  await goTo('Arenas', 'Entrants');
  await app.shoot('agents-empty');
  await press('Add agent');
  await dialog.getByLabel('Name').fill('night-owl');
  await press('Make token');
  const token = await page.getByLabel('Token', { exact: true }).inputValue();
  await app.shoot('agents-token');
  await press('Copy MCP settings');
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toContain(token);
  await press('Done');

  const placeholder = await startServer(() => ({}));
  await page.getByLabel('Port').fill(new URL(placeholder.url).port);
  await page.getByRole('checkbox', { name: 'Serve agents' }).click();
  await expect(page.getByRole('alert')).toContainText('Cannot listen');
  await placeholder.close();
  await expect(page.getByText(`${placeholder.url}/v1`)).toBeVisible();
  await app.shoot('agents-panel');
  await app.expectAccessible();
  const ask = (path: string) =>
    fetch(`${placeholder.url}/v1${path}`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await ask('/me')).json()).toMatchObject({ name: 'night-owl' });
  expect(((await (await ask('/track-records')).json()) as any).records).toHaveLength(8);

  await press('Revoke');
  await press('Revoke token');
  await expect(page.getByRole('table', { name: 'Agents' })).toContainText('Revoked');
  expect((await ask('/me')).status).toBe(401);

  await page.getByRole('checkbox', { name: /^Joining/ }).click();
  await press('Invite agents');
  await dialog.getByLabel('For', { exact: true }).fill('The harbour lab');
  await app.shoot('agents-invite');
  await press('Make invitation');
  const invitation = await page.getByLabel('Code', { exact: true }).inputValue();
  await app.shoot('agents-invitation');
  await press('Done');
  const body = JSON.stringify({ invitation, name: 'early-bird', secret: 'made-up-secret-0001' });
  const headers = { 'content-type': 'application/json' };
  await fetch(`${placeholder.url}/v1/register`, { method: 'POST', headers, body });
  await expect(page.getByRole('table', { name: 'Agents' })).toContainText('early-bird');
  await expect(page.getByRole('table', { name: 'Invitations' })).toContainText('Used up');
  await page.getByRole('table', { name: 'Invitations' }).scrollIntoViewIfNeeded();
  await app.shoot('agents-joined');
});
