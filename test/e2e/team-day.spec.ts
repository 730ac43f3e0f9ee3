import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { strFromU8 } from 'fflate';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { startTimestampAuthority } from '../support/timestamp-authority.ts';
import { type App, addModel, expect, openEvent, test } from './app.ts';
import { ARTICLE, changeOneProbability, filesIn, forecastHeats, MARKUP } from './team.ts';

const DISPUTED = 'Will Alderby win heat 40?';
const dialog = ({ page }: App) => page.getByRole('dialog');
const row = ({ page }: App, name: string) => page.getByRole('row').filter({ hasText: name }).first();

async function trust(app: App, pem: string) {
  await app.goTo('Sharing');
  await app.press('Add a root');
  await dialog(app).getByLabel('Root certificate').fill(pem);
  await app.press('Trust');
  await expect(row(app, 'Made-up Root')).toBeVisible();
}

async function exportTo(app: App, path: string) {
  await app.electron.evaluate(({ dialog: native }, filePath) => {
    native.showSaveDialog = async () => ({ canceled: false, filePath, bookmark: '' });
  }, path);
  await app.press('Export bundle…');
  await expect(app.page.getByText(`Wrote ${path}`)).toBeVisible();
}

async function choose(app: App, path: string, menu = 'verifyBundle') {
  await app.willChoose([path]);
  await app.menu(menu);
}

/** A plain window in a session of its own, as a reader's browser would be. */
async function browse({ electron }: App) {
  const opened = electron.waitForEvent('window');
  await electron.evaluate(({ BrowserWindow }) => {
    void new BrowserWindow({ width: 1200, height: 900, webPreferences: { partition: 'reader' } }).loadURL(
      'about:blank',
    );
  });
  return opened;
}

test("a team's day between two workspaces", async ({ launch, home }) => {
  test.slow();
  await using authority = await startTimestampAuthority();
  await using models = await startModelServer((request) => answerFor(request, () => 0.6));
  const heats = await forecastHeats(join(home, 'workspace'));
  const [bundle, forged, reply] = ['heats', 'forged', 'reply'].map((name) => join(home, `${name}.reckoner`)) as [
    string,
    string,
    string,
  ];
  const sender = await launch(authority.env);
  const colleague = await launch({ RECKONER_HOME: join(home, 'colleague'), TZ: 'Asia/Tokyo' });
  for (const app of [sender, colleague]) await app.resize(1100, 700);

  const checkpoint = await test.step('the sender shares a checkpoint while 40 forecasts are open', async () => {
    await trust(sender, authority.rootPem);
    await sender.page.getByLabel('Have a timestamp authority date it').check();
    await sender.press('Take checkpoint');
    await expect(sender.page.getByText('It covers 40 forecasts')).toBeVisible();
    await expect(sender.page.getByRole('table', { name: 'Checkpoints' })).toContainText('by Made-up Authority');
    await sender.shoot('team-checkpoint');
    await sender.expectAccessible();
    await sender.press('Copy checkpoint');
    await expect(sender.page.getByText('Copied the checkpoint')).toBeVisible();
    const copied = await sender.electron.evaluate(({ clipboard }) => clipboard.readText());
    expect(copied.match(/^\w+(?=:)/gm)).toEqual(['Signer', 'Entries', 'Root', 'Signed', 'Signature']);
    return copied;
  });

  await test.step('after settlement they export a bundle, withholding article text', async () => {
    await heats.settle();
    await sender.menu('exportBundle');
    await sender.page.getByLabel('Article text').check();
    for (const name of ['People’s notes', 'Addresses of servers']) {
      await expect(sender.page.getByLabel(name)).toBeChecked();
      await sender.page.getByLabel(name).uncheck();
    }
    await expect(sender.page.getByRole('region', { name: 'In the bundle' })).toContainText(
      '40 forecasts and 40 events',
    );
    await expect(sender.page.getByRole('region', { name: 'Left out' })).toContainText('Article text: 40');
    await exportTo(sender, bundle);
    await sender.shoot('team-export');
    expect(strFromU8(filesIn(bundle)['report.html']!) + strFromU8(filesIn(bundle)['blobs.jsonl']!)).not.toContain(
      ARTICLE,
    );
  });

  await test.step('a reader opens report.html, which makes no request', async () => {
    const file = join(home, 'report.html');
    writeFileSync(file, filesIn(bundle)['report.html']!);
    const page = await browse(sender);
    const noticed: string[] = [];
    page.on('request', (request) => noticed.push(request.url()));
    page.on('pageerror', (error) => noticed.push(error.message));
    page.on('console', (message) => message.type() === 'error' && noticed.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    await expect(page.getByRole('row', { name: /skipper/ }).first()).toContainText(/0\.0400.*Beats the market/);
    await expect(page.getByRole('img', { name: /^skipper: Gap to market −0\.2100/ })).toBeVisible();
    await page.getByLabel('Forecaster').selectOption('skipper');
    await page.getByText(DISPUTED).click();
    await expect(page.locator('details[open]')).toContainText(
      `80.0%0.040 skipperThe draw decides this one [1]. ${MARKUP}`,
    );
    await expect(page.locator('#left-out')).toContainText('40 texts withheld: article text');
    await page.setViewportSize({ width: 690, height: 900 });
    await page.emulateMedia({ media: 'print' });
    await expect(page.getByRole('group', { name: 'Calibration of skipper' })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), 'fits A4').toBeLessThanOrEqual(690);
    expect(noticed).toEqual([pathToFileURL(file).href]);
    await page.close();
  });

  await test.step('a copy with one changed probability fails, and the entry is named', async () => {
    const seq = changeOneProbability(bundle, forged);
    await choose(colleague, forged, 'import');
    await expect(dialog(colleague).getByRole('alert')).toContainText(new RegExp(`does not verify.*Entry ${seq}\\b`));
    for (const name of ['Open read-only', 'Preview merge'])
      await expect(dialog(colleague).getByRole('button', { name })).toBeDisabled();
    await colleague.shoot('team-forged');
    await colleague.press('Cancel');
  });

  await test.step('a colleague verifies it, matches the checkpoint, and opens it read-only', async () => {
    await trust(colleague, authority.rootPem);
    await choose(colleague, bundle);
    await expect(dialog(colleague)).toContainText('This bundle verifies');
    await expect(dialog(colleague).getByRole('button', { name: 'Match' })).toBeInViewport();
    await colleague.shoot('team-verify');
    await dialog(colleague).getByLabel('A checkpoint that you hold').fill(checkpoint);
    await colleague.press('Match');
    await expect(dialog(colleague).getByRole('row', { name: /^You/ })).toContainText('Matches40');
    await expect(dialog(colleague).getByRole('region', { name: 'What this does not prove' })).toContainText(
      'no other ledger',
    );
    await dialog(colleague).getByRole('table', { name: 'Scores' }).scrollIntoViewIfNeeded();
    await colleague.shoot('team-matched');
    await colleague.expectAccessible();
    await colleague.press('Open read-only');
    await expect(colleague.page.getByText('Read-only bundle')).toBeVisible();
    await expect(row(colleague, 'skipper')).toContainText('0.0400');
    await openEvent(colleague, DISPUTED);
    await expect(colleague.page.getByRole('article', { name: 'skipper' })).toContainText('Timestamped');
    await expect(colleague.page.getByRole('button', { name: 'Dispute' })).toBeHidden();
    await colleague.page.getByRole('article', { name: 'skipper' }).scrollIntoViewIfNeeded();
    await colleague.shoot('team-read-only');
  });

  await test.step('they merge it twice, and get no duplicates', async () => {
    await colleague.press('Merge it');
    await expect(dialog(colleague)).toContainText('Forecasts40all new');
    await colleague.shoot('team-merge');
    await colleague.press('Merge');
    await expect(colleague.page.getByText('Merged heats.reckoner: 40 new forecasts')).toBeVisible();
    await expect(colleague.page.getByText('Read-only bundle')).toBeHidden();
    await choose(colleague, bundle);
    await colleague.press('Preview merge');
    await expect(dialog(colleague)).toContainText('already holds everything');
    await colleague.press('Cancel');
  });

  await test.step('they run their own model on its rounds, and compare', async () => {
    await addModel(colleague, 'deckhand', `${models.url}/v1`, { 'Knowledge cutoff': '2024-12-31' });
    await colleague.goTo('Events');
    await colleague.press('Ask models');
    await colleague.press('Ask');
    await expect.poll(() => models.calls.length).toBe(40);
    await colleague.goTo('Scores');
    await expect(row(colleague, 'deckhand')).toContainText(/lacking withheld text.*0\.2600/);
    expect(models.calls.filter(({ prompt }) => prompt.includes(ARTICLE))).toEqual([]);
    await colleague.goTo('Scores', 'Compare');
    const headToHead = colleague.page.getByRole('region', { name: 'Head to head' });
    await expect(headToHead).toContainText(/skipper.* beats deckhand/);
  });

  await test.step('they dispute one resolution, and send a bundle back', async () => {
    await openEvent(colleague, DISPUTED);
    await colleague.press('Dispute');
    await dialog(colleague).getByLabel('Outcome of Alderby wins').selectOption({ label: 'No' });
    await dialog(colleague).getByLabel('Reason').fill('Disqualified on appeal');
    await colleague.shoot('team-dispute');
    await colleague.press('Record my resolution');
    await expect(dialog(colleague)).toBeHidden();
    await colleague.menu('exportBundle');
    await exportTo(colleague, reply);
  });

  await test.step('the sender sees both resolutions and chooses, and nothing is overwritten', async () => {
    await choose(sender, reply);
    await sender.press('Preview merge');
    await expect(dialog(sender)).toContainText('Resolutions differ on 1 event');
    await sender.press('Merge');
    const conflict = sender.page.getByRole('region', { name: DISPUTED });
    await expect(conflict.getByRole('row', { name: /^You/ })).toContainText('Alderby wins: yes');
    const theirs = conflict.getByRole('row', { name: /Disqualified on appeal/ });
    await sender.shoot('team-conflict');
    await sender.expectAccessible();
    await theirs.getByRole('button', { name: 'Choose' }).click();
    await dialog(sender).getByLabel('Reason').fill('The appeal was upheld');
    await sender.press('Record ruling');
    await expect(conflict).toContainText('Decided');
    await expect(theirs).toContainText('Stands');
    await expect(conflict.getByRole('row', { name: /^You/ })).toContainText('Alderby wins: yes');
    await sender.goTo('Scores');
    // 39 events at 0.04, and one at 0.64.
    await expect(row(sender, 'skipper')).toContainText('0.0550');
  });
});
