import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { OUTSIDE_SERVICES } from '../../shared/contract/services.ts';
import { onOwnDisplay } from './display.ts';

const ROOT = resolve(import.meta.dirname, '../..');

export function pageControls(page: Page) {
  return {
    page,
    async goTo(screen: string, tab?: string) {
      await page.getByRole('navigation').getByRole('button', { name: screen, exact: true }).click();
      if (tab) await page.getByRole('tablist', { name: screen }).getByRole('tab', { name: tab }).click();
    },
    press: (name: string) => page.getByRole('button', { name, exact: true }).click(),
    /** With RECKONER_SCREENSHOTS naming a folder, saves the window there in both themes. */
    async shoot(name: string) {
      const folder = process.env.RECKONER_SCREENSHOTS;
      if (!folder) return;
      mkdirSync(folder, { recursive: true });
      for (const theme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme: theme });
        await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
        await page.waitForTimeout(400);
        await page.screenshot({ path: join(folder, `${name}-${theme}.png`) });
      }
    },
    async expectAccessible() {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
    },
  };
}

function controls(electron: ElectronApplication, page: Page) {
  return {
    ...pageControls(page),
    electron,
    menu: (id: string) =>
      electron.evaluate(({ Menu }, item) => void Menu.getApplicationMenu()!.getMenuItemById(item)!.click(), id),
    /** Playwright cannot reach a native dialog, so this is what the user picks in the next one. */
    willChoose: (filePaths: string[]) =>
      electron.evaluate(({ dialog }, paths) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: paths });
      }, filePaths),
    resize: (width: number, height: number) =>
      electron.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
        { width, height },
      ),
  };
}

/**
 * The inspector holds an evaluation's promise weakly, and Electron runs no microtasks after one, so a result can be
 * collected before it is read. Starting each evaluation from a timer settles it inside an ordinary Node callback.
 */
function steadied(electron: ElectronApplication) {
  const evaluate = electron.evaluate.bind(electron);
  electron.evaluate = (work: any, argument?: any) => {
    const source = `async (...args) => { await new Promise((go) => setTimeout(go)); return (${work})(...args); }`;
    return evaluate(
      Object.assign(() => {}, { toString: () => source }),
      argument,
    ) as any;
  };
  return electron;
}

export type App = ReturnType<typeof controls>;

/** An address that is not one, so that a service which a test has not started fails without a request. */
const NO_SERVICES = Object.fromEntries(
  Object.keys(OUTSIDE_SERVICES).map((id) => [`RECKONER_${id.toUpperCase()}_URL`, 'none']),
);

/** This process's, without the machine's own settings, keys and proxy. */
export function testEnvironment() {
  const inherited = Object.entries(process.env).filter(([name]) => !/^RECKONER_|_API_KEY$|_PROXY$/i.test(name));
  return { ...(Object.fromEntries(inherited) as Record<string, string>), ...NO_SERVICES };
}

/** `launch` starts the built app in the real Electron, on a fresh home folder that a second launch finds again. */
export const test = onOwnDisplay.extend<{ home: string; launch: (env?: Record<string, string>) => Promise<App> }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  home: async ({}, provide) => {
    const home = mkdtempSync(join(tmpdir(), 'reckoner-window-'));
    await provide(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },
  launch: async ({ home }, provide) => {
    const started: ElectronApplication[] = [];
    const faults: string[] = [];
    await provide(async (env = {}) => {
      const electron = await _electron.launch({
        executablePath: process.env.RECKONER_TEST_ELECTRON,
        args: [ROOT, '--password-store=basic', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
        env: {
          ...testEnvironment(),
          RECKONER_HOME: home,
          ...env,
        },
      });
      started.push(steadied(electron));
      const page = await electron.firstWindow();
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
      await page.getByRole('navigation').waitFor();
      return controls(electron, page);
    });
    for (const electron of started) await electron.close();
    expect(faults, 'errors in the page').toEqual([]);
  },
});

export async function importFile(app: App, path: string) {
  await app.willChoose([path]);
  await app.menu('import');
  await app.page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click();
  await expect(app.page.getByRole('dialog')).toBeHidden();
}

export async function addModel(
  { page, goTo, press }: ReturnType<typeof pageControls>,
  name: string,
  baseUrl: string,
  fields: Record<string, string> = {},
) {
  await goTo('Settings');
  await press('Add forecaster');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Service').selectOption({ label: 'LM Studio' });
  for (const [label, value] of Object.entries({ Name: name, 'Base URL': baseUrl, Model: name, ...fields })) {
    await dialog.getByLabel(label, { exact: true }).fill(value);
  }
  await press('Save');
  await expect(dialog).toBeHidden();
}

export async function openEvent({ page, goTo }: App, title: string) {
  await goTo('Events');
  await page.getByLabel('Search events').fill(title);
  await page.getByRole('table', { name: 'Events' }).getByRole('button', { name: title }).first().click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText(title);
}

export { expect };
