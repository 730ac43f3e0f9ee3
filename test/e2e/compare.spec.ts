import { expect, test } from './app.ts';

test('two forecasters are compared, and a derived one joins every score until it is removed', async ({ launch }) => {
  const app = await launch();
  const { page, goTo, press, shoot } = app;
  await app.resize(1100, 700);
  await page.getByRole('button', { name: /^Open the demo/ }).click();
  await expect(page.getByRole('table', { name: 'Events' })).toBeVisible({ timeout: 60_000 });

  await goTo('Compare');
  const headToHead = page.getByRole('region', { name: 'Head to head' });
  await headToHead.getByLabel('Second').selectOption({ label: 'Sim Noisy' });
  await expect(headToHead).toContainText('Sim Sharp beats Sim Noisy');
  await page.getByRole('button', { name: /^Sim Steady against market: .*could be luck/ }).click();
  await expect(headToHead).toContainText('The gap between Sim Steady and market could be luck');
  await expect(headToHead).toContainText(/it would take .* events/);
  const disagreements = page.getByRole('region', { name: 'Largest disagreements' }).getByRole('article');
  await expect(disagreements).toHaveCount(10);
  await expect(disagreements.first()).toContainText('It is as noisy as the market.');
  await page.getByRole('heading', { level: 1 }).scrollIntoViewIfNeeded();
  await shoot('compare');
  await app.expectAccessible();

  await press('Derived forecasters');
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Tempered');
  await dialog.getByLabel('Method').selectOption({ label: 'Platt recalibration' });
  await dialog.getByLabel('Sim Bold').check();
  await shoot('derive');
  await press('Add');
  await headToHead.getByLabel('First').selectOption({ label: 'Tempered (derived)' });
  await headToHead.getByLabel('Second').selectOption({ label: 'Sim Bold' });
  await expect(headToHead).toContainText('Tempered (derived) beats Sim Bold');
  await expect(headToHead).toContainText('chosen after the outcome was known');
  await page.getByRole('region', { name: 'Every pair' }).scrollIntoViewIfNeeded();
  await shoot('matrix');

  await goTo('Leaderboard');
  const row = page.getByRole('row').filter({ hasText: 'Tempered (derived)' });
  await expect(row).toContainText('hindsight');
  await shoot('leaderboard');
  await press('Derived forecasters');
  await press('Remove Tempered');
  await expect(dialog).toContainText('1 other had been defined and removed');
  await press('Cancel');
  await expect(page.getByRole('row').filter({ hasText: 'Sim Bold' })).toBeVisible();
  await expect(row).toBeHidden();
});
