import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, globSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium, type Page } from '@playwright/test';
import { ELECTRON_FLAGS, installedElectron } from '../../build/electron-binary.ts';
import { buildDeb } from '../../build/packaging/linux.ts';
import { largeTable } from '../support/large-table.ts';
import { isRunning, modelProcesses, startHub, TINY_LINK } from '../support/local-model.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { startOffice } from '../support/office.ts';
import { addModel, expect, pageControls, test, testEnvironment } from './app.ts';
import { startDesktopSession } from './desktop-session.ts';
import { drop } from './files.ts';
import { officeModels, returnToOffice, workInOffice } from './packaged-office.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures');
const IS_LINUX = process.platform === 'linux';
const FLAGS = [
  '--remote-debugging-port=0',
  '--use-mock-keychain',
  // Should a request go around the proxy, no name server is asked.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ...ELECTRON_FLAGS,
];
const PROGRAMS: Record<string, [program: string, resources: string]> = {
  linux: ['reckoner-desktop', 'resources'],
  darwin: ['Reckoner.app/Contents/MacOS/Reckoner', 'Reckoner.app/Contents/Resources'],
  win32: ['Reckoner.exe', 'resources'],
};

/** Unpacks the .deb under `root` instead of installing it, and gives the folder that its menu entry starts the app from. */
function throughDeb(folder: string, root: string) {
  const deb = buildDeb(folder, { isCompressed: false });
  const listing = execFileSync('dpkg-deb', ['--vextract', deb, root], { encoding: 'utf8' });
  const entry = readFileSync(join(root, 'usr/share/applications/reckoner-desktop.desktop'), 'utf8');
  const field = (name: string) => new RegExp(`^${name}=([^ ;\n]+)`, 'm').exec(entry)![1]!;
  expect(listing).toContain(`./usr/share/icons/hicolor/256x256/apps/${field('Icon')}.png`);
  const types = readFileSync(join(root, 'usr/share/mime/packages/reckoner-desktop.xml'), 'utf8');
  expect(types).toMatch(new RegExp(`type="${field('MimeType')}"[^]*pattern="\\*\\.reckoner"`));
  const contents = execFileSync('dpkg-deb', ['--contents', deb], { encoding: 'utf8' });
  expect(contents.match(/^-rws.*/gm)).toEqual([expect.stringMatching(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/)]);
  expect(contents).toMatch(/^-rwxr-xr-x .* \.\/usr\/bin\/reckoner$/m);
  const [, command] = /^exec (\S+)/m.exec(readFileSync(join(root, 'usr/bin/reckoner'), 'utf8'))!;
  expect(join(root, command!)).toBe(join(dirname(join(root, field('Exec'))), 'resources/bin/reckoner'));
  return dirname(join(root, field('Exec')));
}

/** Hardened fuses shut out Playwright's usual way in, which is Node's inspector. */
async function connect(child: ChildProcess) {
  const address = await new Promise<string>((resolve, reject) => {
    let said = '';
    child.stderr!.on('data', (chunk) => {
      said += chunk;
      const found = /DevTools listening on (\S+)\s/.exec(said);
      if (found) resolve(found[1]!);
    });
    child.once('error', reject).once('exit', () => reject(new Error(`The app stopped: ${said}`)));
  });
  const context = (await chromium.connectOverCDP(address)).contexts()[0]!;
  return context.pages()[0] ?? (await context.waitForEvent('page'));
}

test('the packaged app, away from the checkout, opens bundles, forecasts and scores, and works in an office', async ({
  home,
}) => {
  test.slow();
  const folder = await test.step('it is packaged', async () => {
    // Loaded here, so that listing the tests does not wait for electron-builder.
    const { buildAppFolder } = await import('../../build/packaging/builder.ts');
    const built = await buildAppFolder(installedElectron()!, join(home, 'release'));
    return existsSync('/usr/bin/dpkg-deb') ? throughDeb(built, join(home, 'root')) : built;
  });
  const [program, resources] = PROGRAMS[process.platform]!.map((path) => join(folder, path)) as [string, string];

  await test.step('19: its fuses are set', async () => {
    const wire: Record<number, unknown> = await getCurrentFuseWire(program);
    const isOn = (name: string) => wire[FuseV1Options[name as keyof typeof FuseV1Options]] === '1'.charCodeAt(0);
    const wanted = {
      RunAsNode: false,
      EnableNodeOptionsEnvironmentVariable: false,
      EnableNodeCliInspectArguments: false,
      GrantFileProtocolExtraPrivileges: false,
      OnlyLoadAppFromAsar: true,
      EnableEmbeddedAsarIntegrityValidation: true,
      EnableCookieEncryption: true,
    };
    expect(Object.fromEntries(Object.keys(wanted).map((name) => [name, isOn(name)]))).toEqual(wanted);
  });

  await test.step("it holds its licences, this system's SQLite and llama.cpp alone", () => {
    const held = listPackage(join(resources, 'app.asar'), { isPack: false }).map((path) => path.replaceAll('\\', '/'));
    expect(held.filter((path) => /^\/node_modules\/[^/]+$/.test(path)).sort()).toEqual([
      '/node_modules/@node-llama-cpp',
      '/node_modules/better-sqlite3',
    ]);
    expect(globSync('app*/**/*.node', { cwd: resources }).sort()).toEqual([
      expect.stringContaining('llama-addon.node'),
      expect.stringContaining(`${process.platform}-${process.arch}.node`),
    ]);
    expect(readFileSync(join(resources, 'THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^react \d/m);
  });

  await test.step('its command works with no Node on the system, through a link in a folder with a space', async () => {
    if (process.platform === 'win32') return;
    const tools = join(home, 'my tools');
    mkdirSync(tools);
    symlinkSync(join(resources, 'bin/reckoner'), join(tools, 'reckoner'));
    for (const name of ['dirname', 'readlink']) symlinkSync(`/usr/bin/${name}`, join(tools, name));
    const options = { cwd: home, env: { PATH: tools, RECKONER_HOME: join(home, 'command') } };
    const run = (...args: string[]) => execFileSync('reckoner', args, { ...options, encoding: 'utf8' });
    run('import', join(FIXTURES, 'format-1/bundle.reckoner'));
    expect(JSON.parse(run('score', '--json')).rows).not.toHaveLength(0);
    const server = spawn('reckoner', ['serve', '--json'], options);
    const { url } = JSON.parse(String(await once(server.stdout, 'data')));
    const page = await fetch(url).finally(() => server.kill());
    expect(page.status).toBe(200);
    expect(await once(server, 'exit')).toEqual([0, null]);
    expect(readFileSync(join(resources, 'command/LICENSE.node.txt'), 'utf8')).toContain('Node.js');
  });

  await using model = await startModelServer((request) => answerFor(request, (_, index) => (index === 0 ? 0.8 : 0.2)));
  copyFileSync(join(FIXTURES, 'format-1/bundle.reckoner'), join(home, 'sent to me.reckoner'));
  await using office = IS_LINUX ? await startOffice(join(home, 'office'), officeModels()) : null;
  await using desktop = IS_LINUX ? await startDesktopSession(join(home, 'desktop')) : null;
  await desktop?.trust(office!.proxy.authorityFile);
  await using hub = await startHub();
  const appFolder = join(home, 'user');
  const inOffice = (page: Page) => ({ page, office: office!, desktop: desktop!, folder: appFolder, local: model });

  function start(...files: string[]) {
    const child = spawn(program, [...FLAGS, ...files], {
      cwd: home,
      // Were its fuse not set, the last would turn the program into Node.
      env: {
        ...(desktop?.env ?? testEnvironment()),
        ...office?.env,
        RECKONER_HOME: appFolder,
        RECKONER_HUGGINGFACE_URL: hub.url,
        ELECTRON_RUN_AS_NODE: '1',
      },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const stopped = once(child, 'exit');
    return {
      child,
      stopped,
      async [Symbol.asyncDispose]() {
        child.kill('SIGKILL');
        await stopped;
      },
    };
  }

  await using first = start('sent to me.reckoner');
  const page = await connect(first.child);
  const dialog = page.getByRole('dialog');
  const app = pageControls(page);
  const { goTo, press } = app;

  await expect(dialog).toContainText('Verify sent to me.reckoner');
  await expect(dialog.getByRole('button', { name: 'Open read-only' })).toBeEnabled();
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();

  await drop({ page }, [join(FIXTURES, 'imports/subset.csv')]);
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(dialog).toBeHidden();
  await addModel(app, 'Local', `${model.url}/v1`);
  await goTo('Events');
  await press('Ask models');
  await press('Ask');
  await expect(page.getByRole('table', { name: 'Runs' })).toContainText('2 of 2');
  await goTo('Scores');
  const scores = page.getByRole('table', { name: 'Backtest scores' });
  await expect(scores.getByRole('row', { name: /Local/ })).toContainText('0.0400');

  await goTo('Arenas', 'Entrants');
  await expect(page.getByRole('region', { name: 'How agents connect' })).toContainText(resources);

  // The task's worker starts one of its own for a file of this size.
  writeFileSync(join(home, 'large.csv'), largeTable());
  await drop({ page }, [join(home, 'large.csv')]);
  await expect(dialog).toContainText('20,000');
  await dialog.getByRole('button', { name: 'Import', exact: true }).click();
  await expect(dialog).toBeHidden();

  await test.step('a second start hands its bundle to the first, as a file manager names it, and ends', async () => {
    copyFileSync(join(home, 'sent to me.reckoner'), join(home, 'one more.reckoner'));
    await using second = start(pathToFileURL(join(home, 'one more.reckoner')).href);
    expect(await second.stopped).toEqual([0, null]);
    await expect(dialog).toContainText('Verify one more.reckoner');
    await expect(dialog.getByRole('button', { name: 'Open read-only' })).toBeEnabled();
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  });

  if (IS_LINUX) await workInOffice(inOffice(page));
  await page.evaluate('setTimeout(() => window.close())');
  expect(await first.stopped).toEqual([0, null]);

  if (!desktop) return;
  await test.step('the key outlasts a restart, and an authority that the system does not trust is refused', async () => {
    await desktop.distrust();
    await using again = start();
    await returnToOffice(inOffice(await connect(again.child)));
  });

  await test.step('a model is downloaded and asked, and its process ends when the app is killed', async () => {
    await using last = start();
    const user = pageControls(await connect(last.child));
    await user.goTo('Settings', 'Forecasters');
    await user.press('Download another…');
    await user.page.getByLabel('Link of a GGUF file').fill(TINY_LINK);
    await user.press('Look it up');
    await expect(user.page.getByRole('dialog')).toContainText(/Size\d+ kBLicencemit/);
    await user.page.getByRole('dialog').getByRole('button', { name: 'Download' }).click();
    const row = user.page.getByRole('table', { name: 'Forecasters' }).getByRole('row', { name: /tiny/ });
    await row.getByRole('button', { name: 'Test' }).click({ timeout: 60_000 });
    await expect(user.page.getByText('tiny: It answered a test question')).toBeVisible({ timeout: 60_000 });
    const engines = modelProcesses(last.child.pid);
    expect(engines).toHaveLength(1);
    last.child.kill('SIGKILL');
    await expect.poll(() => engines.some(isRunning)).toBe(false);
  });
});
