import { join } from 'node:path';
import { expect, test } from '../e2e/app.ts';
import { loaded, viaPalette } from '../e2e/walk.ts';

const IMAGES = join(import.meta.dirname, '../../docs/images');
const CHART_ANIMATION_MS = 1500;

test('takes the manual’s screenshots from the demo', async ({ launch }) => {
  const app = await launch();
  const { page, goTo, press } = app;
  async function save(name: string, height = 900) {
    await app.resize(1440, height);
    await loaded(app);
    await page.mouse.move(0, 0);
    await page.waitForTimeout(CHART_ANIMATION_MS);
    await page.screenshot({ path: join(IMAGES, `${name}.png`) });
  }
  async function visit(stop: string) {
    await goTo('Today');
    await press(stop);
  }

  await page.emulateMedia({ colorScheme: 'light' });
  await page.getByRole('button', { name: /^Open the demo/ }).click();
  await expect(page.getByText('In this demo')).toBeVisible({ timeout: 90_000 });
  await expect(page.getByRole('log')).toBeEmpty();
  await save('today');
  await viaPalette(app, 'which list wins ward 19');
  await save('event');
  await visit('Skill or luck?');
  await save('leaderboard', 780);
  await goTo('Scores', 'Calibration');
  await press('Forecaster');
  for (const name of ['Sim Bold', 'Sim Timid']) await page.getByRole('menuitemcheckbox', { name }).click();
  await page.keyboard.press('Escape');
  await save('calibration');
  await visit('Track records');
  await save('track-records', 640);
  await visit('An agent’s trace');
  await save('trace');
  await visit('An experiment');
  await save('experiment');
});
