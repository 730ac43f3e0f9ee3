import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/http.ts';
import { type App, expect, test } from './app.ts';
import { drop } from './files.ts';

const sample = (name: string) => join(import.meta.dirname, '../fixtures/imports', name);

async function confirm({ page }: App, text: string) {
  await expect(page.getByRole('dialog')).toContainText(text);
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click();
}

test('files come in by a drop, a download and a mapping, and the workspace is backed up', async ({ launch, home }) => {
  await using publisher = await startServer(() => ({ body: readFileSync(sample('subset.csv'), 'utf8') }));
  const app = await launch({ RECKONER_HUGGINGFACE_URL: publisher.url });
  const { page, press, goTo, shoot } = app;
  const dialog = page.getByRole('dialog');
  await app.resize(1100, 700);

  await test.step('several files dropped together, the forecasts ahead of their questions', async () => {
    await expect(page.getByRole('button', { name: /Get a public data set/ })).toBeVisible();
    await shoot('welcome');
    await drop(app, ['forecast-set.json', 'questions.json', 'resolutions.json'].map(sample));
    await expect(dialog).toContainText('ForecastBench question set');
    await expect(dialog).toContainText('2 more files to come');
    await shoot('import-several');
    for (const kind of ['question', 'resolution', 'forecast']) await confirm(app, `ForecastBench ${kind} set`);
    await expect(dialog).toBeHidden();
  });

  await test.step('a forecast set goes out again', async () => {
    const file = join(home, 'set.json');
    await app.electron.evaluate(({ BrowserWindow }, path) => {
      BrowserWindow.getAllWindows()[0]!.webContents.session.once('will-download', (_, item) => item.setSavePath(path));
    }, file);
    await press('Save a forecast set');
    await dialog.getByLabel('Your organization').fill('Example Lab');
    await dialog.getByLabel('Who made the model').fill('Example Lab');
    await shoot('forecast-set');
    await press('Save');
    await expect
      .poll(() => existsSync(file) && readFileSync(file, 'utf8'))
      .toBe(readFileSync(sample('forecast-set.json'), 'utf8'));
  });

  await test.step('a public data set names its licence', async () => {
    await press('Add');
    await page.getByRole('menuitem', { name: 'A public data set…' }).click();
    await dialog.getByLabel('Data set', { exact: true }).selectOption({ label: 'ForecastBench round' });
    await expect(dialog).toContainText('CC BY-SA 4.0');
    await shoot('download');
    await dialog.getByLabel('Data set', { exact: true }).selectOption({ label: 'Prophet Arena subset' });
    await press('Download');
    await confirm(app, 'Prophet Arena subset (CSV)');
    await expect(dialog).toBeHidden();
  });

  await test.step('a table with its own headers is mapped', async () => {
    const games = join(home, 'games.csv');
    writeFileSync(games, 'question;chance;happened\nWill the Reds win?;62%;yes\nWill the Blues win?;20%;no\n');
    await drop(app, [games]);
    await expect(dialog).toContainText('No column was recognised as the probability');
    await dialog.getByLabel('probability (required)').selectOption({ label: 'chance' });
    await dialog.getByLabel('outcome', { exact: true }).selectOption({ label: 'happened' });
    await expect(dialog.getByRole('row', { name: /Will the Reds win/ })).toContainText('Resolved');
    await shoot('import-mapped');
    await confirm(app, 'forecasts by games');
    await expect(dialog).toBeHidden();
  });

  await test.step('the workspace is backed up while the app runs', async () => {
    await goTo('Settings');
    await page.getByRole('tab', { name: 'Workspace' }).click();
    await app.willChoose([join(home, 'safe')]);
    await press('Back up');
    await expect(page.getByText(/Copied and verified \d+ entries/)).toBeVisible();
    await shoot('backup');
    expect(readdirSync(join(home, 'safe'))).toEqual([expect.stringMatching(/^reckoner-backup-.*Z$/)]);
  });
});
