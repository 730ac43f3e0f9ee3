import { once } from 'node:events';
import { join } from 'node:path';
import { formatCount, formatFixed, formatSigned, formatUsd } from '../../shared/model/format.ts';
import { runCli } from '../support/cli.ts';
import type { ModelRequest } from '../support/model-server.ts';
import { expect, test } from './app.ts';
import { drop, saver } from './files.ts';
import { researchFiles, startForecasters } from './researcher.ts';

/** What every call costs: 500 tokens in and 100 out at a model's prices, or the agent's own price. */
const CALL_USD = 0.002;
const PRICES = { 'Input, $ a million tokens': '2', 'Output, $ a million tokens': '10' };
/** Eight at the models' server, and four at the agent's. */
const IN_FLIGHT = 12;
const FAILURES = 3;

const [HERON, WREN] = ['heron (prices and sources)', 'wren (prices and sources)'];
const BLIND_HERON = 'heron (sources only)';

const linesOf = (text: string) => text.trim().split(/\r?\n/);
const questionsOf = (calls: ModelRequest[]) => calls.map(({ model, prompt }) => `${model} ${prompt}`);

test('a researcher’s day, on the public data sets if they are here and on made-up files if not', async ({
  launch,
  home,
}) => {
  test.slow();
  await using servers = await startForecasters();
  const files = researchFiles(home);
  const jobs = files.subset * 3 * 2;
  const cli = (...args: string[]) => runCli(join(home, 'workspace'), args);
  const start = async () => {
    const started = await launch();
    await started.resize(1100, 700);
    return started;
  };
  let app = await start();
  const dialog = () => app.page.getByRole('dialog');
  const region = (name: string) => app.page.getByRole('region', { name, exact: true });
  const row = (table: string, text: string) =>
    app.page.getByRole('table', { name: table }).getByRole('row').filter({ hasText: text });
  const openTab = (name: string) => app.page.getByRole('tab', { name }).click();

  await test.step('drops in the Prophet Arena subset and a ForecastBench round', async () => {
    await expect(app.page.getByRole('heading', { level: 1 })).toContainText('beat the market');
    await drop(app, files.paths);
    for (const kind of ['Prophet Arena subset', 'ForecastBench question set', 'ForecastBench resolution set']) {
      await expect(dialog()).toContainText(kind, { timeout: 60_000 });
      await dialog().getByRole('button', { name: 'Import', exact: true }).click();
    }
    await expect(dialog()).toBeHidden({ timeout: 60_000 });
    await expect(app.page.getByRole('main')).toContainText(`${formatCount(files.events)} events`);
    await app.shoot('researcher-1-imported');
  });

  await test.step('adds two local models with their cutoffs and an agent, and tests each', async () => {
    await app.goTo('Settings');
    const model = { 'Base URL': servers.modelsUrl, ...PRICES };
    for (const [service, fields] of [
      ['vLLM', { Name: 'heron', Model: 'heron-8b', 'Knowledge cutoff': '2024-12-31', ...model }],
      ['vLLM', { Name: 'wren', Model: 'wren-3b', 'Knowledge cutoff': '2026-06-30', ...model }],
      ['Prophet Arena agent', { Name: 'scout', 'Base URL': servers.agentUrl, 'Price a call, $': String(CALL_USD) }],
    ] as const) {
      await app.press('Add forecaster');
      await dialog().getByLabel('Service').selectOption({ label: service });
      for (const [label, value] of Object.entries(fields))
        await dialog().getByLabel(label, { exact: true }).fill(value);
      await dialog().getByRole('button', { name: 'Test' }).click();
      await expect(dialog().getByRole('status')).toContainText('It answered a test question');
      await app.press('Save');
      await expect(dialog()).toBeHidden();
    }
    expect(servers.answered.splice(0).map((call) => call.model ?? call.format)).toEqual([
      'heron-8b',
      'wren-3b',
      'predict',
    ]);
    await expect(row('Forecasters', 'heron')).toContainText('2024-12-31');
    await app.shoot('researcher-2-forecasters');
  });

  await test.step('sets up a run with and without prices, sees its calls and cost, and sets a cap', async () => {
    await app.goTo('Events');
    await app.page.getByLabel('Venue').selectOption({ label: 'Kalshi' });
    await expect(app.page.getByRole('main')).toContainText(`${files.subset} of ${formatCount(files.events)} events`);
    await app.press('Ask models');
    await dialog().getByLabel('Sources only').check();
    await expect(dialog()).toContainText(new RegExp(`Calls${jobs}.*Cost\\$[\\d.]+ to \\$[\\d.]+`));
    await expect(dialog()).toContainText(`"wren" may remember the outcome in ${files.subset} rounds`);
    await dialog().getByLabel('Spend at most').fill('0.05');
    await expect(dialog()).toContainText('The cap will probably stop this run');
    await dialog().getByLabel('Spend at most').fill('20');
    await expect(dialog()).not.toContainText('The cap will probably stop this run');
    await app.shoot('researcher-3-estimate');
    expect(servers.answered).toEqual([]);
  });

  await test.step('kills the app twice mid-run: nothing stored is asked again, and the spend carries over', async () => {
    let fumbles = 0;
    servers.botches = ({ model, isRepair }) => isRepair || (model === 'wren-3b' && fumbles++ < FAILURES);
    servers.stallsAfter = jobs / 3;
    await app.press('Ask');
    let spent = 0;
    for (const kill of [1, 2]) {
      await expect.poll(() => servers.stalled.length, { timeout: 90_000 }).toBe(kill * IN_FLIGHT);
      await expect(region('Run 1')).toContainText(`Answered${servers.stallsAfter}of ${jobs}`);
      const { run } = (await cli('runs', 'show', '1', '--json')).json();
      expect(run.spentUsd - run.assumedUsd).toBeCloseTo((servers.stallsAfter + 2 * FAILURES) * CALL_USD, 9);
      await app.shoot(`researcher-4-before-kill-${kill}`);
      // The calls that die in flight may have been billed, so what was reserved for them will count as spent.
      spent = run.spentUsd + run.reservedUsd + (jobs - FAILURES - servers.stallsAfter) * CALL_USD;

      const child = app.electron.process();
      child.kill('SIGKILL');
      expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
      servers.stallsAfter = kill === 1 ? (2 * jobs) / 3 : Number.POSITIVE_INFINITY;
      app = await start();
      await app.goTo('Experiments');
    }
    await expect(row('Runs', 'Finished')).toContainText(`${jobs - FAILURES} of ${jobs}`, { timeout: 90_000 });
    await expect(region('Run 1')).toContainText(new RegExp(`Spentat most \\${formatUsd(spent)}.*Cap\\$20\\.00`));
    expect(servers.answered).toHaveLength(jobs - FAILURES);
    expect(new Set(questionsOf(servers.answered)).size).toBe(jobs - FAILURES);
    expect(servers.stalled).toHaveLength(2 * IN_FLIGHT);
    expect(servers.botched).toHaveLength(2 * FAILURES);
  });

  await test.step('retries only the failures', async () => {
    await app.page.getByRole('radio', { name: 'Failed' }).click();
    await expect(row('Jobs', 'wren')).toHaveCount(FAILURES);
    await expect(row('Jobs', 'holds no JSON object')).toHaveCount(FAILURES);
    await app.shoot('researcher-5-failures');
    await row('Jobs', 'wren').first().getByRole('button', { name: 'Raw reply' }).click();
    await expect(dialog()).toContainText('I would rather not say.');
    await app.press('Close');
    servers.botches = () => false;
    await app.press('Retry failures');
    await expect(row('Runs', 'Finished')).toContainText(`${jobs} of ${jobs}`);
    const failed = questionsOf(servers.botched.filter(({ isRepair }) => !isRepair));
    expect(questionsOf(servers.answered.slice(jobs - FAILURES)).toSorted()).toEqual(failed.toSorted());
    await expect(region('Run 1')).toContainText(`in ${jobs + 2 * FAILURES + 2 * IN_FLIGHT} calls`);
  });

  const headToHead = () => region('Head to head');
  const compare = async (first: string, second: string) => {
    await headToHead().getByLabel('First').selectOption({ label: first });
    await headToHead().getByLabel('Second').selectOption({ label: second });
  };

  await test.step('compares two models, and learns how many events it would take to tell them apart', async () => {
    await app.goTo('Scores', 'Compare');
    await compare(HERON, BLIND_HERON);
    const [sentence] = linesOf((await cli('compare', HERON, BLIND_HERON)).stdout);
    expect(sentence).toContain("if the stated cutoff and the archive's dates are true");
    await expect(headToHead().getByRole('heading', { level: 3 })).toHaveText(sentence!.slice(0, -1));
    await openTab('Every pair');
    await region('Every pair').scrollIntoViewIfNeeded();
    await app.shoot('researcher-6-pairs');
    await app.page
      .getByRole('button', { name: `${HERON} against ${WREN}` })
      .filter({ hasText: 'No verdict' })
      .click();
    await expect(headToHead()).toContainText('No verdict: may have known the outcomes');
    await app.press('Show the reasons');
    await expect(dialog()).toContainText(/older than the model's cutoff.*Ask about rounds after its cutoff/);
    await app.shoot('researcher-6-reasons');
    await app.expectAccessible();
    await app.press('Close');

    await app.press('More');
    await dialog().getByLabel('With leaks').check();
    await app.page.keyboard.press('Escape');
    const { gap, events, eventsNeeded } = (await cli('compare', HERON, WREN, '--with-leaks', '--json')).json();
    const more = formatCount(Number((eventsNeeded - events).toPrecision(2)));
    await expect(headToHead()).toContainText(`The gap between ${HERON} and ${WREN} could be luck`);
    await expect(headToHead()).toContainText(`First minus second${formatSigned(gap, 4)}`);
    await expect(headToHead()).toContainText(`About ${more} more events`);
    await app.shoot('researcher-6-compare');
    await app.press('Turn off');
  });

  await test.step('opens their ten largest disagreements, then Brier by horizon and category', async () => {
    await openTab('Disagreements');
    const disagreements = region('Largest disagreements').getByRole('article');
    await expect(disagreements).toHaveCount(10);
    await expect(disagreements.first()).toContainText(/moves heron-8b a little.*moves wren-3b a little/);
    await disagreements.nth(2).scrollIntoViewIfNeeded();
    await app.shoot('researcher-7-disagreements');
    await app.expectAccessible();

    await app.goTo('Scores', 'Horizon');
    await expect(row('Brier by horizon', HERON).filter({ hasText: '1–2 d' })).toHaveCount(1);
    await app.shoot('researcher-7-horizon');
    await app.expectAccessible();
    await openTab('Category');
    await row('Brier by category', HERON).filter({ hasText: 'Politics' }).click();
    await expect(app.page.getByRole('dialog', { name: `What ${HERON} said: Politics` })).toContainText(
      'largest errors first',
    );
    await app.shoot('researcher-7-behind');
    await app.press('Close');
  });

  await test.step('adds an ensemble and a market blend, with no new calls', async () => {
    const derive = async (name: string, method: string, members: string[], share?: string) => {
      await app.press('Derived forecasters');
      await dialog().getByLabel('Method').selectOption({ label: method });
      if (share) await dialog().getByLabel('Market’s share').selectOption({ label: share });
      for (const member of members) await dialog().getByLabel(member).check();
      await dialog().getByLabel('Name').fill(name);
      await app.shoot(`researcher-8-${name}`);
      await app.press('Add');
      await expect(dialog()).toBeHidden();
    };
    await app.goTo('Scores', 'Compare');
    await derive('pair', 'Mean', [HERON, WREN]);
    await derive('hedged', 'Blend with the market', [BLIND_HERON], '50%');
    await derive('tempered', 'Platt recalibration', [BLIND_HERON]);
    await compare('hedged (derived)', BLIND_HERON);
    await expect(headToHead()).toContainText(/hedged \(derived\).*if its rule was not chosen with hindsight/);
    await expect(headToHead()).toContainText('chosen after the outcome was known');

    await app.goTo('Scores');
    for (const name of ['pair', 'hedged', 'tempered'])
      await expect(row('Backtest scores', `${name} (derived)`)).toContainText('hindsight');
    await app.press('Derived forecasters');
    await app.press('Remove tempered');
    await expect(dialog()).toContainText('1 other had been defined and removed');
    await app.press('Cancel');
    await expect(row('Backtest scores', 'tempered')).toBeHidden();
    await expect(row('Backtest scores', BLIND_HERON)).toBeVisible();
    await app.shoot('researcher-8-leaderboard');
    expect(servers.answered).toHaveLength(jobs);
  });

  await test.step('saves a chart as SVG and the table as CSV and LaTeX, with the command line’s numbers', async () => {
    const save = saver(app, home);
    const main = app.page.getByRole('main');
    const { rows } = (await cli('score', '--json')).json();
    const heron = rows.find(({ label }: { label: string }) => label === HERON);
    await expect(row('Backtest scores', HERON)).toContainText(formatFixed(heron.brier, 4));
    expect((await save(main, 'chart', 'SVG')).text).toContain(formatSigned(heron.brierVsMarket, 4));
    const csv = (await save(main, 'table', 'CSV')).text;
    expect(csv).toContain(`${HERON},backtest,${heron.events},${heron.brier},${heron.brierInterval.join(',')}`);
    expect(linesOf(csv)).toEqual(linesOf((await cli('score', '--format', 'csv')).stdout));
    const latex = (await save(main, 'table', 'LaTeX')).text;
    expect(latex).toContain(`${HERON} & backtest & ${heron.events} & ${formatFixed(heron.brier, 4)}`);
    expect(linesOf(latex)).toEqual(linesOf((await cli('score', '--format', 'latex')).stdout));

    await app.goTo('Scores', 'Horizon');
    await openTab('Horizon');
    await app.page.getByRole('group', { name: 'Series to draw' }).getByRole('button', { name: WREN }).click();
    const svg = (await save(main, 'chart', 'SVG')).text;
    for (const text of ['Brier against the market by horizon, backtest', WREN, 'normalized baseline', 'cutoff'])
      expect(svg).toContain(text);
    expect(svg).not.toContain(HERON);
    const backtestsIn = (table: string) => linesOf(table).filter((line) => line.includes('& backtest &'));
    const printed = backtestsIn((await cli('analyse', 'horizon', '--format', 'latex')).stdout);
    expect(printed).toContainEqual(expect.stringContaining(`${HERON} & backtest & 1--2 d &`));
    expect(backtestsIn((await save(main, 'table', 'LaTeX')).text)).toEqual(printed);
  });
});
