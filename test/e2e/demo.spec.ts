import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { COMMANDS } from '../../shared/presentation/commands.ts';
import { type App, expect, test } from './app.ts';
import { faultsOnScreen, loaded, onEveryScreen, onEveryTab, SCREENS, viaPalette } from './walk.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const WELCOME = 'Did it beat the market, or was it luck?';
const DIALOGS = [
  'download',
  'addLink',
  'addForecaster',
  'addAgent',
  'newArena',
  'newChallenge',
  'newQuestion',
  'newStudy',
  'shortcuts',
] as const;

test('every screen, tab and main dialog of the demo says that it is simulated, is accessible and fits', async ({
  launch,
}) => {
  test.slow();
  const app = await launch();
  const { page, press } = app;
  const title = page.getByRole('heading', { level: 1 });
  const faults: string[] = [];
  async function check(where: string, within = 'main') {
    await app.shoot(`demo-${where.toLowerCase().replace(/\W+/g, '-')}`);
    faults.push(...(await faultsOnScreen(app, within)).map((fault) => `${where}: ${fault}`));
  }
  async function checkDialog(where: string) {
    await expect(page.getByRole('dialog')).toBeVisible();
    await loaded(app);
    await check(where, '[role=dialog]');
    // Escape works even where the focused control has gone.
    if (where !== 'Palette') await page.evaluate('document.activeElement.blur()');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }

  await app.resize(800, 700);
  await expect(title).toHaveText(WELCOME);
  await check('Welcome', 'html');
  await page.getByRole('button', { name: /^Open the demo/ }).click();
  await expect(title).toHaveText('Today', { timeout: 60_000 });
  await check('Frame', '.sidebar, .top-bar, .toasts');

  for (const [stop, shown] of Object.entries({
    'An agent’s trace': 'Belief by step',
    'An experiment': '“Sim Agent” did better than “Sim Model”',
    'Track records': 'Each forecaster’s track record',
    'A numeric question': 'Consensus of 4',
    'Paper positions': 'Paper only',
    'Skill or luck?': 'Beats the market',
  })) {
    await press(stop);
    await expect(page.locator('main')).toContainText(shown);
    await press('Back');
  }

  await expect(page.getByRole('navigation').getByRole('button')).toHaveText(Object.keys(SCREENS));
  await onEveryScreen(app, async (screen) => {
    await expect(title).toHaveText(screen);
    await expect(page.getByRole('banner').getByText('Simulated data')).toBeVisible();
    await onEveryTab(app, screen, check);
  });

  // Events has a column for each of eight forecasters.
  for (const [screen, width] of Object.entries({ Events: 1440, Scores: 1100, Claims: 1100, Settings: 1100 })) {
    await app.resize(width, 700);
    await app.goTo(screen, { Events: 'All events', Scores: 'Leaderboard', Claims: 'Claims' }[screen]);
    await loaded(app);
    const isWhole = (box: Element) => box.scrollWidth <= box.clientWidth;
    if (screen !== 'Settings') await expect.poll(() => page.locator('.table-scroll').evaluate(isWhole)).toBe(true);
    await app.shoot(`demo-${width}-${screen}`);
  }
  await app.resize(800, 700);
  await app.goTo('Scores', 'Leaderboard');
  await page.getByRole('button', { name: 'Beats the market in simulated data' }).first().click();
  await expect(page.getByRole('dialog')).toContainText(/Its corrected 95% interval.*Corrected for\d+ tries/);
  await checkDialog('Reasons');
  await app.goTo('Settings');

  await viaPalette(app, 'which list wins ward 19');
  await expect(title).toContainText('ward 19');
  await onEveryTab(app, 'Event', check);
  await press('Back');
  await expect(title).toHaveText('Settings');
  await page.keyboard.press('ControlOrMeta+k');
  await checkDialog('Palette');
  for (const name of DIALOGS) {
    await viaPalette(app, COMMANDS[name].title);
    await checkDialog(name);
  }
  await viaPalette(app, 'Events');
  await page.getByRole('radio', { name: 'Open' }).click();
  await expect(page.getByRole('table', { name: 'Events' })).not.toContainText('Resolved');
  await page.getByRole('table', { name: 'Events' }).locator('tbody button').first().click();
  for (const button of ['Your forecast', 'Ask models']) {
    await loaded(app);
    await viaPalette(app, button);
    await checkDialog(button);
  }
  expect(faults).toEqual([]);

  await press('Leave the demo');
  await expect(title).toHaveText(WELCOME);
  await expect(page.getByText('Simulated data')).toBeHidden();
});

/** Starts the app again, as a file manager or a terminal would. It hands over to the one that runs, and ends. */
async function startAgain(home: string, ...args: string[]) {
  const flags = ['--password-store=basic', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const env = { ...process.env, RECKONER_HOME: home, RECKONER_WORKSPACE: '' };
  await once(
    spawn(process.env.RECKONER_TEST_ELECTRON!, [ROOT, ...flags, ...args], { cwd: home, env, stdio: 'ignore' }),
    'exit',
  );
}

const boundsOf = ({ electron }: App) =>
  electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds());

test('the workbench opens what the system hands it, and remembers workspaces, places and its window', async ({
  launch,
  home,
}) => {
  const app = await launch();
  const { page, electron, press } = app;
  const title = page.getByRole('heading', { level: 1 });
  const dialog = page.getByRole('dialog');
  const switcher = page.getByRole('button', { name: /^Workspace:/ });
  const messages = page.getByRole('log');
  copyFileSync(join(ROOT, 'test/fixtures/format-1/bundle.reckoner'), join(home, 'sent.reckoner'));

  await test.step('a second start brings its workspace and its bundle', async () => {
    await viaPalette(app, 'Drift');
    await startAgain(home, '--workspace', 'second', 'sent.reckoner');
    await expect(dialog).toContainText('Verify sent.reckoner');
    await expect(page.locator('main h1')).toHaveText('Sharing');
    await expect(page.locator('.switcher')).toContainText('second');
    await press('Open read-only');
    await expect(switcher).toContainText('sent.reckoner');
    await expect(title).toHaveText('Scores');
  });

  await test.step('a bundle offers nothing that writes', async () => {
    const offers: string[] = [];
    await onEveryScreen(app, (screen) =>
      onEveryTab(app, screen, async (where) => {
        await app.shoot(`bundle-${where.toLowerCase().replace(/\W+/g, '-')}`);
        const writing = /^(Add|New|Ask|Save a new|Edit|Import|Publish|Track|Retire|Revoke|Back up|Take)/;
        const buttons = await page.locator('main .button').allTextContents();
        offers.push(...buttons.filter((text) => writing.test(text)).map((text) => `${where}: ${text}`));
      }),
    );
    expect.soft(offers).toEqual([]);
    await app.menu('import');
    await expect(messages).toContainText('open read-only');
  });

  await test.step('each workspace keeps its own place and filters, over a reload too', async () => {
    await switcher.click();
    await app.shoot('switcher');
    await page.getByRole('menuitem', { name: /^workspace/ }).click();
    await expect(page.getByRole('tab', { name: 'Drift' })).toHaveAttribute('aria-selected', 'true');
    writeFileSync(join(home, 'Ada.csv'), 'event,probability,outcome\nPlanted title,0.7,yes\n');
    await app.willChoose([join(home, 'Ada.csv')]);
    await page.keyboard.press('ControlOrMeta+i');
    await dialog.getByRole('button', { name: 'Import', exact: true }).click();
    await expect(dialog).toBeHidden();
    await app.menu('go-events');
    await expect(page.getByLabel('Search events')).toBeVisible();
    await page.keyboard.press('/');
    await page.keyboard.type('glass?');
    await app.menu('recent-1');
    await expect(title).toHaveText('Sharing');
    await app.menu('recent-1');
    await expect(page.getByLabel('Search events')).toHaveValue('glass?');
    await page.reload();
    await expect(page.getByLabel('Search events')).toHaveValue('glass?');
  });

  await test.step('a workspace that has gone says so, and is not made anew', async () => {
    rmSync(join(home, 'second'), { recursive: true });
    await switcher.click();
    await page.getByRole('menuitem', { name: /^second.*Missing/ }).click();
    await expect(messages).toContainText('is missing');
    await app.shoot('missing-workspace');
    expect(existsSync(join(home, 'second'))).toBe(false);
    await press('Forget it');
    await expect
      .poll(() => electron.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('recent-1')))
      .toBeNull();
  });

  await test.step('a notice opens its challenge', async () => {
    await electron.evaluate(
      ({ BrowserWindow }, subject) =>
        BrowserWindow.getAllWindows()[0]!.webContents.send('reckoner:command', {
          type: 'notice',
          title: 'Settled',
          body: 'Up',
          subject,
        }),
      { workspace: join(home, 'workspace'), challenge: 'none:such' },
    );
    await messages.getByRole('button', { name: 'Open' }).click();
    await expect(page.locator('nav [aria-current]')).toHaveText('Events');
    await expect(page.getByText(/^Could not load the event/)).toBeVisible();
  });

  await test.step('diagnostics name the faults, and nothing of the workspace', async () => {
    await page.evaluate(() => dispatchEvent(new ErrorEvent('error', { error: new RangeError('Planted title') })));
    await app.menu('copyDiagnostics');
    await expect(messages).toContainText('Diagnostics copied');
    const copied = await electron.evaluate(({ clipboard }) => clipboard.readText());
    expect(copied).toMatch(
      /1 event, 1 forecast[^]*window started[^]*route workspace.open failed.*UserError at dist\/main\//,
    );
    await expect.poll(() => readFileSync(join(home, 'logs/reckoner.log'), 'utf8')).toContain('page failed: RangeError');
    const written = copied + readFileSync(join(home, 'logs/reckoner.log'), 'utf8');
    for (const secret of ['Planted', 'Ada', 'second', home, ROOT]) expect(written).not.toContain(secret);
  });

  await test.step('macOS hands over a file with the window closed, which comes back where it was', async () => {
    const bounds = { x: 60, y: 40, width: 1180, height: 720 };
    await page.evaluate('desktop.staysInTray(true)');
    await electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]!.setBounds(to), bounds);
    await expect.poll(() => boundsOf(app)).toEqual(bounds);
    await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
    await expect.poll(() => boundsOf(app)).toBeUndefined();
    const reopened = electron.waitForEvent('window');
    await electron.evaluate(
      ({ app }, path) => app.emit('open-file', { preventDefault() {} }, path),
      join(home, 'sent.reckoner'),
    );
    await expect((await reopened).getByRole('dialog')).toContainText('Verify sent.reckoner');
    expect(await boundsOf(app)).toEqual(bounds);
  });
});
