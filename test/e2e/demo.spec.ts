import { expect, test } from './app.ts';

test('the demo is a workspace of its own, says on every screen that it is simulated, and is accessible', async ({
  launch,
}) => {
  const app = await launch();
  const { page, goTo, press, shoot } = app;
  await expect(page.getByRole('heading', { name: 'Did it beat the market, or was it luck?' })).toBeVisible();
  await shoot('welcome');
  await app.expectAccessible();
  await page.getByRole('button', { name: /^Open the demo/ }).click();
  await expect(page.getByRole('table', { name: 'Events' })).toBeVisible({ timeout: 60_000 });

  for (const screen of ['Events', 'Leaderboard', 'Calibration', 'Runs', 'Settings']) {
    await goTo(screen);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(screen);
    await expect(page.getByText(/^Loading/)).toHaveCount(0);
    await expect(page.getByText('Simulated data')).toBeVisible();
    await shoot(`demo-${screen.toLowerCase()}`);
    await app.expectAccessible();
  }
  for (const tab of ['Prompts', 'Workspace']) {
    await page.getByRole('tab', { name: tab }).click();
    await shoot(`demo-${tab.toLowerCase()}`);
  }

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('textbox', { name: 'Screen, action or event' }).fill('which list wins ward 21');
  await expect(page.getByRole('menuitem').first()).toContainText('ward 21');
  await shoot('palette');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('ward 21');
  await expect(page.getByRole('img', { name: /ward 21/ }).locator('svg')).toBeVisible();
  await shoot('demo-event');
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.expectAccessible();
  await press('Back');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Settings');

  await press('Leave the demo');
  await expect(page.getByRole('heading', { name: 'Did it beat the market, or was it luck?' })).toBeVisible();
  await expect(page.getByText('Simulated data')).toBeHidden();
});
