import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from './app.ts';
import { filesIn, forecastHeats } from './team.ts';

const RECKONER = join(import.meta.dirname, '../../dist/main/reckoner.js');

test('a plain page exports a part by its path, and opens the dropped bundle as selected by the sender', async ({
  launch,
  home,
}) => {
  const served = join(home, 'served');
  await (await forecastHeats(served)).settle();
  const server = spawn(process.execPath, [RECKONER, 'serve', '--port', '0', '--workspace', served], {
    env: { PATH: process.env.PATH, RECKONER_HOME: served },
  });
  try {
    const [line] = await once(createInterface(server.stdout), 'line');
    const { electron } = await launch();
    const opened = electron.waitForEvent('window');
    await electron.evaluate(
      ({ BrowserWindow }, url) => void new BrowserWindow({ width: 1100, height: 730 }).loadURL(url),
      /http:\/\/127\.0\.0\.1\S+/.exec(line)![0],
    );
    const page = await opened;
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    const save = async (button: string, path: string) => {
      await press(button);
      await page.getByLabel('Path', { exact: true }).fill(path);
      await press('Save');
      await expect(page.getByText(`Wrote ${path}`)).toBeVisible();
      return readFileSync(path);
    };

    await press('Scores');
    await page.getByLabel('Baseline').selectOption('mid');
    await press('Sharing');
    await press('Take checkpoint');
    const checkpoint = await page.locator('pre').innerText();
    await page.getByRole('tab', { name: 'Export' }).click();
    await press('Category');
    await page.getByRole('menuitemcheckbox', { name: 'Finals' }).click();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('region', { name: 'Left out' })).toContainText('Forecasts: 30');
    const selected = page.getByText(/No verdict or rank for 1 row .* has 10 of 40/);
    await expect(selected).toBeVisible();
    expect(String(await save('Save report…', join(home, 'finals.html')))).toContain('categories: Finals');
    const bytes = [...(await save('Export bundle…', join(home, 'finals.reckoner')))];

    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(content)], 'finals.reckoner'));
      window.dispatchEvent(new DragEvent('drop', { dataTransfer }));
    }, bytes);
    await press('Preview merge');
    await expect(page.getByRole('dialog').filter({ hasText: 'Merge finals.reckoner' }).locator(selected)).toBeVisible();
    await page.getByRole('dialog').getByRole('button', { name: 'Back' }).click();
    await press('Open read-only');
    await expect(page.getByText('Read-only bundle, selected by the sender')).toBeVisible();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Scores');
    await expect(page.getByLabel('Baseline').locator('option:checked')).toHaveText('mid');
    await press('Sharing');
    await expect(page.getByRole('region', { name: 'In the bundle' })).toContainText('10 forecasts and 10 events');
    await page.getByLabel('A checkpoint that you hold').fill(checkpoint);
    await press('Match');
    await expect(page.getByRole('row', { name: /^You/ })).toContainText('Matches10');
    expect(await save('Save report…', join(home, 'again.html'))).toEqual(
      Buffer.from(filesIn(join(home, 'finals.reckoner'))['report.html']!),
    );
    await page.getByRole('radio', { name: 'CSV' }).click();
    await press('Save tables…');
    await page.getByLabel('Path', { exact: true }).fill(join(home, 'tables'));
    await press('Save');
    await expect(page.getByText('Settings: mid baseline')).toBeVisible();
    expect(readFileSync(join(home, 'tables', 'forecasts.csv'))).toEqual(
      Buffer.from(filesIn(join(home, 'finals.reckoner'))['forecasts.csv']!),
    );
    await press('Close it');
    await expect(page.getByRole('main')).toContainText('40 events');
  } finally {
    server.kill();
  }
});
