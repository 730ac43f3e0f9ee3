import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Page } from '@playwright/test';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { trackEvent } from '../../electron/questions/venues/sync.ts';
import { DAY } from '../../shared/model/time.ts';
import { runCli, startCli } from '../support/cli.ts';
import { startServer } from '../support/http.ts';
import { startSearchServer } from '../support/search-server.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { expect, test } from './app.ts';

const TITLE = 'Who wins the harbour regatta?';
const NOTE = 'Home water counts for more than training';

/** Stands before a server, and can keep its requests waiting. */
async function startGate(target: string) {
  const gate = { shut: undefined as PromiseWithResolvers<void> | undefined, waiting: 0 };
  const server = await startServer(async ({ url }, response) => {
    if (gate.shut) {
      gate.waiting++;
      response.once('close', () => gate.waiting--);
      await gate.shut.promise;
    }
    const reply = await fetch(`${target}${url.pathname}${url.search}`);
    return { status: reply.status, body: await reply.text() };
  });
  return {
    ...server,
    waiting: () => gate.waiting,
    shut: () => void (gate.shut = Promise.withResolvers()),
    open() {
      gate.shut?.resolve();
      gate.shut = undefined;
    },
  };
}

/** Events that were tracked two days ago, so that a forecast has to wait for today's prices. */
async function trackedEarlier(directory: string, env: Record<string, string>, links: string[]) {
  const deps = openWorkspace(directory, { env, clock: { now: () => Date.now() - 2 * DAY, sleep: async () => {} } });
  for (const link of links) await trackEvent(deps, link, { withHistory: false });
  deps.ledger.close();
}

const pressOn = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

async function openForm(page: Page) {
  await page.getByRole('navigation').getByRole('button', { name: 'Events', exact: true }).click();
  await page.getByRole('table', { name: 'Events' }).getByRole('button', { name: TITLE }).click();
  await pressOn(page, 'Your forecast');
}

async function expectDraft(page: Page) {
  await expect(page.getByRole('dialog')).toContainText('Your unsaved draft is restored.');
  await expect(page.getByRole('dialog').getByRole('textbox', { name: 'Alpha' })).toHaveValue('55');
  await expect(page.getByLabel('Note')).toHaveValue(NOTE);
}

async function typeSaveAndCancel(page: Page, gate: Awaited<ReturnType<typeof startGate>>) {
  const dialog = page.getByRole('dialog');
  await openForm(page);
  await dialog.getByRole('textbox', { name: 'Alpha' }).fill('55');
  await dialog.getByLabel('Note').fill(NOTE);
  await dialog.getByLabel('Base rate, in percent').fill('45');
  await dialog.getByLabel('Reference class').fill('Holders');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('button', { name: 'Save' })).toBeEnabled();
  await page.keyboard.press('Escape');
  await page.reload();
  await pressOn(page, 'Your forecast');
  await expectDraft(page);

  gate.shut();
  await pressOn(page, 'Save');
  await expect(dialog).toContainText('Saving…');
  await expect.poll(gate.waiting).toBe(1);
  await pressOn(page, 'Cancel');
  await expect.poll(gate.waiting).toBe(0);
  gate.open();
  await expect(page.getByRole('log', { name: 'Messages' })).not.toContainText(/abort/i);
}

test('typed text and long work outlast the screen, a cancel cancels, and a second click does nothing', async ({
  launch,
  home,
}) => {
  await using venues = await startVenueServer();
  await using news = await startSearchServer();
  await using gate = await startGate(venues.url);
  const env = { ...news.env, RECKONER_KALSHI_URL: `${gate.url}/kalshi` };
  const [regatta, chess] = [TITLE, 'Who wins the chess open?'].map((title) => venues.addEvent('kalshi', { title }));
  const [own, served] = [join(home, 'workspace'), join(home, 'served')];
  for (const directory of [own, served]) await trackedEarlier(directory, env, [regatta!.link, chess!.link]);
  chess!.settle('Beta');
  const forecastsIn = async (directory: string) =>
    (await runCli(directory, ['claims', '--json'])).stdout.includes('stated_distribution');

  const app = await launch(env);
  const { page, press, goTo } = app;
  const dialog = page.getByRole('dialog');
  const messages = page.getByRole('log', { name: 'Messages' });
  async function newChallenge() {
    await page.keyboard.press('ControlOrMeta+k');
    await dialog.locator('input').fill('New challenge');
    await page.keyboard.press('Enter');
  }
  await expect(messages).toContainText('chess open', { timeout: 20_000 });

  await test.step('a forecast outlasts Enter, Escape, a reload and a cancelled save', async () => {
    await typeSaveAndCancel(page, gate);
    expect(await forecastsIn(own)).toBe(false);
  });

  await test.step('news is gathered while the user is elsewhere', async () => {
    await page.getByRole('tab', { name: 'Sources' }).click();
    gate.shut();
    await press('Gather news');
    await expect.poll(gate.waiting).toBe(1);
    await goTo('Today');
    await expect(page.getByRole('button', { name: 'Gathering news…' })).toBeVisible();
    await app.resize(800, 600);
    await app.shoot('work-goes-on');
    await app.resize(1100, 700);
    gate.open();
    await expect(messages).toContainText('Gathering news has ended.');
    await press('Show');
    await expect(page.getByRole('main')).toContainText('GDELT');
  });

  await test.step('the draft is saved, and is then gone', async () => {
    await press('Your forecast');
    await expectDraft(page);
    await app.shoot('draft');
    await dialog.getByLabel('Reference class').press('ControlOrMeta+Enter');
    await expect(dialog).toBeHidden();
    expect(await forecastsIn(own)).toBe(true);
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(NOTE);
  });

  await test.step('a challenge and a prompt are kept until they are discarded, and a key is never kept', async () => {
    await newChallenge();
    await dialog.getByLabel('Question').fill('Will it rain?');
    await page.keyboard.press('Escape');
    await goTo('Settings', 'Prompts');
    await page.getByLabel('Template').fill('My own words');
    await goTo('Settings', 'Forecasters');
    await press('Add forecaster');
    await dialog.getByLabel('Name', { exact: true }).fill('careful');
    await dialog.getByLabel('API key').fill('made-up-secret');
    await dialog.getByLabel('Or the variable').fill('sk-made-up-secret');
    await dialog.getByLabel('Base URL').fill('https://me:made-up-secret@example.org/v1');
    await page.keyboard.press('Escape');
    const stored = await page.evaluate(() => JSON.stringify(localStorage));
    expect(stored).toContain('careful');
    expect(stored).not.toContain('made-up-secret');
    await goTo('Settings', 'Prompts');
    await expect(page.getByLabel('Template')).toHaveValue('My own words');
    await press('Discard draft');
    await expect(page.getByLabel('Template')).toHaveValue(/\{\{/);
    await newChallenge();
    await expect(dialog.getByLabel('Question')).toHaveValue('Will it rain?');
    await page.keyboard.press('Escape');
  });

  await test.step('a double click untracks one event', async () => {
    await goTo('Events', 'Tracked');
    await page.getByRole('button', { name: `Untrack ${TITLE}` }).dblclick({ delay: 200 });
    await expect(page.getByRole('table', { name: 'Tracked events' }).locator('tbody tr')).toHaveText([/chess open/]);
    await expect(page.locator('.toast.bad')).toBeHidden();
  });

  await test.step('another workspace has drafts of its own', async () => {
    await app.willChoose([join(home, 'other')]);
    await app.menu('openWorkspace');
    await expect(page.getByRole('heading', { level: 1 })).toContainText('beat the market');
    await newChallenge();
    await expect(dialog.getByLabel('Question')).toHaveValue('');
  });

  await test.step('in a browser a notice appears, a cancel cancels, and a draft outlasts the server', async () => {
    let server = startCli(served, ['serve', '--json'], env);
    const address = async (): Promise<string> =>
      JSON.parse((await once(createInterface(server.stdout), 'line'))[0]).url;
    try {
      const url = await address();
      const opened = app.electron.waitForEvent('window');
      await app.electron.evaluate(
        ({ BrowserWindow }, to) => void new BrowserWindow({ width: 1200, height: 800 }).loadURL(to),
        url,
      );
      const tab = await opened;
      await expect(tab.getByRole('log', { name: 'Messages' })).toContainText('chess open');
      await typeSaveAndCancel(tab, gate);
      expect(await forecastsIn(served)).toBe(false);

      await pressOn(tab, 'Your forecast');
      server.kill();
      await once(server, 'exit');
      await expect(tab.getByText('Could not load the workspace')).toBeVisible();
      server = startCli(served, ['serve', '--json', '--port', new URL(url).port], env);
      // Given a new token in place, the page would reload itself, which the app forbids its windows.
      await tab.goto('about:blank');
      await tab.goto(await address());
      await openForm(tab);
      await expectDraft(tab);
    } finally {
      server.kill();
    }
  });
});
