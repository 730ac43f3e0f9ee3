import axe from 'axe-core';
import { type App, expect } from './app.ts';

/** Each screen of the sidebar, in order, with the letter that goes there. */
export const SCREENS = {
  Today: 't',
  Events: 'e',
  Arenas: 'a',
  Experiments: 'x',
  Scores: 'l',
  Claims: 'c',
  Sharing: 'b',
  Settings: 's',
};

/** Types into the palette and takes its first match. */
export async function viaPalette({ page }: App, words: string) {
  await page.keyboard.press('ControlOrMeta+k');
  const palette = page.getByRole('dialog', { name: 'Command palette' });
  await palette.getByRole('combobox').fill(words);
  await expect(palette.getByRole('menuitem').first()).toContainText(words, { ignoreCase: true });
  await page.keyboard.press('Enter');
  await expect(palette).toBeHidden();
}

export async function loaded({ page }: App) {
  await expect(page.locator('.state.loading, [aria-busy=true]')).toHaveCount(0);
  await expect(page.getByText(/^Could not load/)).toHaveCount(0);
}

/** Visits each tab of the screen that is shown, or the screen itself if it has none. */
export async function onEveryTab(app: App, screen: string, visit: (where: string) => Promise<void>) {
  await loaded(app);
  const tabs = await app.page.getByRole('tablist').first().getByRole('tab').all();
  if (tabs.length === 0) await visit(screen);
  for (const tab of tabs) {
    await tab.click();
    await loaded(app);
    await visit(`${screen} ${await tab.textContent()}`);
  }
}

/** Goes to every screen by its shortcut. */
export async function onEveryScreen(app: App, visit: (screen: string) => Promise<void>) {
  const { page } = app;
  for (const [screen, letter] of Object.entries(SCREENS)) {
    await page.locator('main').focus();
    for (const key of ['g', letter]) await page.keyboard.press(key);
    await expect(page.locator('nav [aria-current]')).toHaveText(screen);
    await loaded(app);
    await visit(screen);
  }
}

/** Runs in the page. A wide table may scroll by itself, and nothing else may. */
function overflowing() {
  return [...document.querySelectorAll('html, main, nav, .top-bar, .card:not(:has(> table)), .dialog-body')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => `overflow: ${box.outerHTML.slice(0, 90)}`);
}

/** Runs in the page, where axe has been loaded. */
async function seriousViolations(within: string) {
  const { dataset } = document.documentElement;
  const shown = dataset.theme;
  // A table's further rows repeat its first, and a chart is one labelled image. Both would only cost time.
  const part = { include: within, exclude: ['tbody tr:nth-child(n+7)', '[role=img] svg'] };
  const faults = [];
  for (const theme of ['dark', 'light']) {
    dataset.theme = theme;
    // A theme changes nothing but colours.
    const runOnly = theme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined;
    const { violations } = await (window as any).axe.run(part, { runOnly, resultTypes: ['violations'] });
    for (const { id, impact, nodes } of violations as axe.Result[])
      if (impact === 'serious' || impact === 'critical') faults.push(`${theme} ${id}: ${nodes[0]?.html.slice(0, 200)}`);
  }
  dataset.theme = shown;
  return faults;
}

/** What overflows sideways, and what axe finds serious in either theme within a part of the page. */
export async function faultsOnScreen({ page }: App, within: string) {
  if (await page.evaluate('!window.axe')) await page.evaluate(`${axe.source}; undefined`);
  return [...(await page.evaluate(overflowing)), ...(await page.evaluate(seriousViolations, within))];
}
