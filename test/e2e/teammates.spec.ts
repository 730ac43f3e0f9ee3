import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type App, expect, pageControls, test, testEnvironment } from './app.ts';
import { forecastHeats } from './team.ts';

const COMMAND = join(import.meta.dirname, '../../dist/main/reckoner.js');

/** A window with no preload script and storage of its own is another person's browser. */
async function browserAt({ electron }: App, url: string, partition: string) {
  const opened = electron.waitForEvent('window');
  await electron.evaluate(
    ({ BrowserWindow }, at) =>
      void new BrowserWindow({ width: 1440, height: 860, webPreferences: { partition: at.partition } }).loadURL(at.url),
    { url, partition },
  );
  const page = await opened;
  const failures: string[] = [];
  page.on('response', (response) => response.status() >= 400 && failures.push(response.url()));
  page.on('pageerror', ({ message }) => failures.push(message));
  const names = (role: 'tab' | 'button', within = page.getByRole('main')) => within.getByRole(role);
  return { ...pageControls(page), failures, names, screens: names('button', page.getByRole('navigation')) };
}

test('a reader and a forecaster are offered only what they can use, until their link is revoked', async ({
  launch,
  home,
}) => {
  const workspace = join(home, 'served');
  await (await forecastHeats(workspace)).settle();
  const server = spawn(process.execPath, [COMMAND, 'serve', '--json', '--workspace', workspace], {
    env: { ...testEnvironment(), RECKONER_HOME: join(home, 'server') },
  });
  try {
    const [[line], app] = await Promise.all([once(createInterface(server.stdout), 'line'), launch()]);
    const owner = await browserAt(app, JSON.parse(line).url, 'owner');
    await owner.goTo('Settings', 'Team');
    async function makeLink() {
      await owner.press('Make link');
      const link = await owner.page.getByRole('dialog').getByLabel('Link', { exact: true }).inputValue();
      await owner.shoot('team-link');
      await owner.press('Done');
      return link;
    }
    async function invite(name: string, role: string) {
      await owner.press('Add teammate');
      const dialog = owner.page.getByRole('dialog');
      await dialog.getByLabel('Name', { exact: true }).fill(name);
      await dialog.getByText(role, { exact: true }).click();
      await owner.shoot('team-add');
      return browserAt(app, await makeLink(), name);
    }

    const ana = await invite('Ana', 'Forecaster');
    await expect(ana.page.getByRole('region', { name: 'Signed in as' })).toHaveText('AnaForecaster');
    await expect(ana.screens).toHaveText(['Today', 'Events', 'Arenas', 'Scores', 'Claims']);
    await ana.press('New question');
    await ana.page.getByRole('dialog').getByRole('textbox').first().fill('Will the ferry run by tomorrow? 70%');
    await expect(ana.page.getByRole('dialog')).toContainText('as Ana');
    await ana.page.keyboard.press('Enter');
    await expect(ana.page.getByRole('dialog')).toBeHidden();
    await ana.goTo('Events');
    await ana.page.getByRole('button', { name: /Will the ferry run/ }).click();
    await expect(ana.page.locator('.page-header').getByRole('button')).toHaveText(['Edit', 'Your forecast']);
    await ana.press('Your forecast');
    await expect(ana.page.getByRole('dialog')).toContainText('It is recorded as Ana’s.');
    await ana.shoot('team-forecast');
    await ana.page.keyboard.press('Escape');
    for (const tab of ['Sources', 'Audit trail']) await ana.page.getByRole('tab', { name: tab }).click();
    await ana.goTo('Claims');
    await expect(ana.page.getByRole('main')).toContainText('of 1 claim');
    await ana.goTo('Claims', 'Positions');
    await ana.goTo('Today');
    await ana.shoot('team-today');

    const rea = await invite('Rea', 'Reader');
    await expect(rea.screens).toHaveText(['Events', 'Arenas', 'Scores']);
    await expect(rea.page.getByRole('main')).toContainText('40 events');
    await expect(rea.page.getByRole('button', { name: /New question|Blind mode|Add|Ask models/ })).toHaveCount(0);
    await rea.shoot('team-events');
    await rea.page.getByRole('button', { name: 'Will Alderby win heat 1?' }).click();
    await expect(rea.page.getByRole('article', { name: 'skipper' })).toContainText('The draw decides');
    await expect(rea.names('tab')).toHaveText(['Forecasts', 'Sources (1)', 'Rule', 'Audit trail']);
    await rea.shoot('team-event');
    await rea.goTo('Arenas');
    await expect(rea.page.getByRole('main')).toContainText('No arena yet');
    await rea.goTo('Scores');
    await expect(rea.page.getByRole('row', { name: /skipper/ })).toContainText('0.0400');
    await rea.page.keyboard.press('Control+k');
    await expect(rea.page.getByRole('menuitem', { name: /Settings|Import|demo|Back up/ })).toHaveCount(0);
    await rea.page.keyboard.press('Escape');
    await rea.page.evaluate(() => void (location.hash = '#/settings/team'));
    await expect(rea.page.getByRole('heading', { level: 1 })).toHaveText('Events');
    expect([ana.failures, rea.failures, owner.failures]).toEqual([[], [], []]);

    await owner.page.getByLabel('Role of Rea').selectOption({ label: 'Forecaster' });
    await expect(rea.screens).toHaveText(['Today', 'Events', 'Arenas', 'Scores', 'Claims']);
    await owner.page.getByRole('row', { name: /Ana/ }).getByRole('button', { name: 'Revoke' }).click();
    await owner.press('Revoke link');
    await expect(ana.page.getByRole('heading', { name: 'This link no longer works' })).toBeVisible();
    await expect(ana.screens).toHaveCount(0);
    await ana.shoot('team-revoked');
    await ana.page.reload();
    await owner.page.getByRole('row', { name: /Ana/ }).getByRole('button', { name: 'New link' }).click();
    await ana.page.goto(await makeLink());
    await expect(ana.screens).toHaveCount(5);
    await owner.expectAccessible();
    await owner.page.setViewportSize({ width: 800, height: 600 });
    await owner.shoot('team-settings');
  } finally {
    server.kill();
    await once(server, 'exit');
  }
});
