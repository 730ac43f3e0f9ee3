import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHANNELS } from '../../shared/presentation/desktop.ts';
import { unruly, unrulyTable } from '../faults/inputs.ts';
import { startServer } from '../support/http.ts';
import { type App, expect, importFile, test } from './app.ts';
import { seedUnruly } from './unruly.ts';

const ROOT = resolve(import.meta.dirname, '../..');

/** Stands in for the user's browser. Returns a function that lists what it was asked to open. */
async function recordLinks({ electron }: App) {
  await electron.evaluate(({ shell }) => {
    const opened: string[] = ((globalThis as any).opened = []);
    shell.openExternal = async (url) => void opened.push(url);
  });
  return () => electron.evaluate(() => (globalThis as any).opened as string[]);
}

// The steps are numbered as in Electron's checklist. Its item 19, the fuses, is a property of the packaged app.
test("the window keeps to Electron's security checklist", async ({ launch, home }) => {
  await using server = await startServer(() => ({
    headers: { 'content-type': 'text/html' },
    body: '<p>Elsewhere</p>',
  }));
  const app = await launch();
  const { page, electron } = app;
  const opened = await recordLinks(app);
  // Each refusal below is logged as an error, which would otherwise fail the test.
  page.removeAllListeners('console');
  const preferences = await electron.evaluate(({ BrowserWindow }) =>
    (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
  );
  const file = join(home, 'page.html');
  writeFileSync(file, '<p>A file</p>');

  await test.step('1, 18: the page comes from its own secure scheme, which serves nothing else', async () => {
    expect(await page.evaluate('[location.href, isSecureContext]')).toEqual(['reckoner://app/#/today', true]);
    const statuses = await electron.evaluate(
      ({ net }, urls) => Promise.all(urls.map(async (url) => (await net.fetch(url)).status)),
      ['app/index.html', 'app/../main/desktop.js', 'app/..%2Fmain%2Fdesktop.js', 'other/index.html'].map(
        (path) => `reckoner://${path}`,
      ),
    );
    expect(statuses).toEqual([200, 404, 404, 404]);
  });

  await test.step('2, 3, 4, 6, 8, 9, 10: no Node, isolated, sandboxed, and no web protection is off', async () => {
    expect(preferences).toMatchObject({
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      contextIsolation: true,
      sandbox: true,
      webSecurity: true,
      allowRunningInsecureContent: false,
      experimentalFeatures: false,
    });
    expect(preferences.enableBlinkFeatures ?? '').toBe('');
    expect(await page.evaluate('[typeof require, typeof process, typeof Buffer]')).toEqual(Array(3).fill('undefined'));
  });

  await test.step('5: permissions are denied', async () => {
    expect(await page.evaluate('Notification.requestPermission()')).toBe('denied');
    for (const name of ['camera', 'microphone', 'geolocation', 'clipboard-read'])
      expect(await page.evaluate(`navigator.permissions.query({ name: '${name}' }).then((p) => p.state)`)).toBe(
        'denied',
      );
  });

  await test.step('7: the content security policy stops inline code and every outside load', async () => {
    await page.evaluate(`{
      window.blocked = new Set();
      addEventListener('securitypolicyviolation', (event) => blocked.add(event.effectiveDirective));
      const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
      add('script', { textContent: 'window.hasRun = true' });
      setTimeout('window.hasRun = true');
      for (const tag of ['script', 'img', 'iframe']) add(tag, { src: '${server.url}', hidden: true });
      add('link', { rel: 'stylesheet', href: '${server.url}' });
      fetch('${server.url}').catch(() => {});
    }`);
    await expect
      .poll(() => page.evaluate('[...blocked].sort()'))
      .toEqual(['connect-src', 'frame-src', 'img-src', 'script-src', 'script-src-elem', 'style-src-elem']);
    expect(await page.evaluate('window.hasRun')).toBeUndefined();
  });

  await test.step('11, 12: there is no webview, and none could attach', async () => {
    expect(preferences.webviewTag).toBe(false);
    expect(await page.evaluate("'loadURL' in document.createElement('webview')")).toBe(false);
    const isPrevented = await electron.evaluate(({ BrowserWindow }) => {
      let prevented = false;
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      webContents.emit('will-attach-webview', { preventDefault: () => (prevented = true) }, {}, {});
      return prevented;
    });
    expect(isPrevented).toBe(true);
  });

  await test.step('14, 15: no window opens, and only web links go to the browser', async () => {
    for (const url of [pathToFileURL(file).href, 'reckoner://app/', 'about:blank', 'made-up:link', `${server.url}/a`])
      expect(await page.evaluate(`window.open(${JSON.stringify(url)}) === null`)).toBe(true);
    await expect.poll(opened).toEqual([`${server.url}/a`]);
    expect(await electron.evaluate(({ webContents }) => webContents.getAllWebContents().length)).toBe(1);
  });

  await test.step('16: the Electron that is packaged is version 45 or later', async () => {
    const wanted = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).devDependencies.electron;
    expect(Number(/\d+/.exec(wanted)![0])).toBeGreaterThanOrEqual(45);
  });

  await test.step('20: the bridge holds only named functions, and hands no IPC event to the page', async () => {
    const bridge = await page.evaluate<string[][]>('Object.entries(desktop).map(([name, f]) => [name, typeof f])');
    expect(bridge.filter(([name, type]) => type !== 'function' || /^(send|invoke|on|ipc.*)$/.test(name!))).toEqual([]);
    await page.evaluate('void desktop.onCommand((...heard) => (window.heard = heard))');
    await app.menu('back');
    await expect.poll(() => page.evaluate('window.heard')).toEqual([{ type: 'back' }]);
  });

  await test.step('13: the page cannot navigate away', async () => {
    await electron.evaluate(({ BrowserWindow }) => {
      BrowserWindow.getAllWindows()[0]!.webContents.on('will-navigate', (event) => {
        (globalThis as any).wasStopped = event.defaultPrevented;
      });
    });
    await page.evaluate(`void (location.href = '${server.url}/away')`);
    await expect.poll(() => electron.evaluate(() => (globalThis as any).wasStopped)).toBe(true);
    expect(server.requests).toEqual([]);
  });

  await test.step('17: another page gets nothing over IPC, even with the preload script', async () => {
    const script = `(async () => {
      const { port1, port2 } = new MessageChannel();
      const port = new Promise((resolve) => {
        port1.onmessage = () => resolve('answered');
        port1.onclose = () => resolve('closed');
      });
      postMessage('${CHANNELS.port}', '*', [port2]);
      port1.postMessage(JSON.stringify({ i: '1', p: { u: '/workspace/info' } }));
      return [await desktop.staysInTray().catch(String), await desktop.setTheme('dark').catch(String), await port];
    })()`;
    const answers = await electron.evaluate(
      async ({ BrowserWindow }, { preload, url, script }) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } });
        await other.loadURL(url);
        return other.webContents.executeJavaScript(script).finally(() => other.destroy());
      },
      { preload: join(ROOT, 'dist/preload/preload.cjs'), url: server.url, script },
    );
    expect(answers).toEqual([expect.stringContaining('Refused'), expect.stringContaining('Refused'), 'closed']);
  });
});

const PLANTED = '.planted, main img, [role=dialog] img, a[href^=javascript]';

/** Moves the pointer over each chart's marks, and returns the words of every tooltip that showed. */
const HOVER = `(async () => {
  const tips = new Set();
  for (const svg of document.querySelectorAll('main [role=img] svg')) {
    for (const mark of [...svg.querySelectorAll('path')].slice(-12)) {
      const { x, y, width, height } = mark.getBoundingClientRect();
      svg.dispatchEvent(new MouseEvent('mousemove', { bubbles: true, clientX: x + width / 2, clientY: y + height / 2 }));
      await new Promise((resolve) => setTimeout(resolve, 5));
      tips.add(svg.closest('[role=img]').lastElementChild.textContent);
      if (document.querySelector('.planted')) throw new Error('Markup in a tooltip');
    }
  }
  return [...tips];
})()`;

/** Runs in the page. An override reaches to the end of its element, and each planted text starts with "=". */
function reversedNumbers() {
  return [...document.querySelectorAll('main *')]
    .map(({ childNodes }) => [...childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''))
    .filter((text) => /\u202E[^=\n]*\d/.test(text));
}

test('markup in every field stays text on every screen, in tooltips and in saved charts', async ({ launch, home }) => {
  await using server = await startServer(() => ({ body: {} }));
  await seedUnruly(join(home, 'own'), server.url);
  const app = await launch({ RECKONER_WORKSPACE: join(home, 'own') });
  const { page, electron, goTo, press } = app;
  writeFileSync(join(home, 'table.csv'), unrulyTable(server.url));
  await importFile(app, join(home, 'table.csv'));
  const tips: string[] = [];
  let savedCharts = 0;

  async function checkSavedChart() {
    const path = join(home, `chart-${savedCharts++}.svg`);
    await electron.evaluate(({ session }, to) => {
      session.defaultSession.once('will-download', (_, item) => item.setSavePath(to));
    }, path);
    await page.getByRole('button', { name: 'Save chart' }).first().click();
    await page.getByRole('menuitem', { name: 'Save as SVG' }).click();
    await expect.poll(() => existsSync(path) && readFileSync(path, 'utf8').includes('</svg>')).toBe(true);
    const svg = JSON.stringify(readFileSync(path, 'utf8').replace(/<style[^]*?<\/style>/g, ''));
    const parsed = `new DOMParser().parseFromString(${svg}, 'image/svg+xml')`;
    expect(
      await page.evaluate(`${parsed}.querySelector('.planted, script, image, parsererror')?.textContent`),
    ).toBeUndefined();
  }

  async function check(where: string) {
    await expect(page.getByText(/^Loading/), where).toHaveCount(0);
    await expect(page.getByText(/^Could not load/), where).toHaveCount(0);
    await expect(page.locator('main div[role=img]:empty'), where).toHaveCount(0);
    tips.push(...(await page.evaluate<string[]>(HOVER)));
    await expect(page.locator(PLANTED), where).toHaveCount(0);
    expect.soft(await page.evaluate(reversedNumbers), where).toEqual([]);
    if ((await page.getByRole('button', { name: 'Save chart' }).count()) > 0) await checkSavedChart();
  }

  async function checkEveryTab(where: string, depth = 0) {
    if (depth === 0) await check(where);
    const tabs = await page.getByRole('tablist').nth(depth).getByRole('tab').all();
    if (depth === 0 && tabs.length > 0) await checkEveryTab(where, 1);
    for (const tab of tabs.slice(1)) {
      await tab.click();
      await check(`${where}: ${await tab.textContent()}`);
      if (depth === 0) await checkEveryTab(where, 1);
    }
  }

  const open = (name: string) => page.getByRole('table').getByRole('button', { name }).first().click();
  async function expectAsText(...fields: string[]) {
    for (const field of fields) await expect(page.locator('body')).toContainText(`=${field}() <img class="planted"`);
    await expect(page.locator(PLANTED)).toHaveCount(0);
  }

  await open('=title3()');
  await expectAsText('title3', 'rationale');
  await app.shoot('unruly-event');
  await checkEveryTab('an event');

  await goTo('Arenas');
  await expectAsText('arena', 'listed');
  await app.shoot('unruly-arena');
  await open('=listed()');
  await expectAsText('label0', 'model', 'reply');
  await page.getByRole('tab', { name: 'Sources' }).click();
  await expectAsText('headline');
  await page.getByRole('tab', { name: 'Forecasts' }).click();
  await press('Source 1');
  await expectAsText('headline', 'article');
  await page.keyboard.press('Escape');

  await goTo('Events');
  await page.getByLabel('Search events').fill('=challenge()');
  await open('=challenge()');
  await expectAsText('challenge', 'judge', 'outcome0', 'agent', 'thought', 'cited', 'class', 'assumption');
  // A direction override before a number would show its digits in reverse.
  await expect(page.getByRole('table', { name: 'Answers' })).toContainText(/^[^\u202E]*70\.0%[^\u202E]*30\.0%/);
  await app.shoot('unruly-challenge');
  await page.getByRole('tab', { name: 'Rule' }).click();
  await expectAsText('details');
  await press('Evidence');
  await expectAsText('evidence');
  await page.keyboard.press('Escape');
  await goTo('Claims');
  await page.getByLabel('Search claims').fill(unruly('challenge', server.url));
  await expect(page.getByText('1–1 of 1 claim')).toBeVisible();
  await open('=challenge()');
  await expectAsText('details', 'class', 'assumption');
  await page.keyboard.press('Escape');

  for (const place of await page.getByRole('navigation').getByRole('button').all()) {
    await place.click();
    await checkEveryTab((await place.textContent())!);
  }
  expect(tips.join()).toContain('<img class="planted"');
  expect(savedCharts).toBeGreaterThan(3);
  expect(server.requests).toEqual([]);
});
