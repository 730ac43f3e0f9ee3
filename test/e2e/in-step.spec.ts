import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { startCli } from '../support/cli.ts';
import { addEvent } from '../support/forecasting.ts';
import { expect, test } from './app.ts';

test('a page reloads only what changed, offers to reveal what is hidden, and outlives a lost server', async ({
  launch,
  home,
}) => {
  const directory = join(home, 'served');
  const { ledger } = openWorkspace(directory);
  await addEvent(ledger, '1');
  await ledger.write((tx) => tx.run("INSERT INTO settings VALUES ('blindMode', 'true')"));
  const server = startCli(directory, ['serve', '--port', '0']);
  try {
    const [line] = await once(createInterface(server.stdout), 'line');
    const address = /http:\/\/127\.0\.0\.1\S+/.exec(line)![0];
    const { electron } = await launch();
    const opened = electron.waitForEvent('window');
    await electron.evaluate(
      ({ BrowserWindow }, url) => void new BrowserWindow({ width: 1200, height: 800 }).loadURL(url),
      address,
    );
    const page = await opened;
    const calls: string[] = [];
    page.on('request', (request) => calls.push(new URL(request.url()).pathname));

    await page.getByRole('navigation').getByText('Events').click();
    await page.getByRole('button', { name: 'Who wins match 1?' }).click();
    await page.getByRole('tab', { name: /trail/i }).click();
    await page
      .getByRole('row', { name: /2 quotes/ })
      .getByRole('button')
      .click();
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('Hidden by blind mode');
    if (process.env.RECKONER_SCREENSHOTS)
      await page.screenshot({ path: join(process.env.RECKONER_SCREENSHOTS, 'hidden-entry.png') });
    await dialog.getByRole('button', { name: 'Reveal' }).click();
    await expect(dialog).toContainText('"yesAsk":0.37');
    await page.keyboard.press('Escape');

    const scored = page.waitForResponse(/\/rpc\/scores\/(first|leaderboard)/);
    await page.getByRole('navigation').getByText('Scores').click();
    await scored;
    calls.length = 0;
    const reloaded = page.waitForResponse(/\/rpc\/workspace\/info/);
    await ledger.write((tx) => tx.run("INSERT INTO seen VALUES ('league:9')"));
    await reloaded;
    expect(calls.filter((path) => /scores|revision/.test(path))).toEqual([]);
    const rescored = page.waitForResponse(/\/rpc\/scores\/(first|leaderboard)/);
    await addEvent(ledger, '2');
    await rescored;

    await page.getByRole('navigation').getByText('Events').click();
    await expect(page.getByRole('table', { name: 'Events' })).toContainText('match 2');
    await page.context().setOffline(true);
    // Going offline leaves an open stream alone, so the page is made to subscribe again.
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    await expect(page.getByRole('alert').first()).toContainText('Could not load');
    await addEvent(ledger, '3');
    await page.context().setOffline(false);
    await expect(page.getByRole('table', { name: 'Events' })).toContainText('match 3');
  } finally {
    ledger.close();
    server.kill();
  }
});
