import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkReport } from '../../../electron/sharing/bundles/verifying/findings.ts';
import { reportData } from '../../../electron/sharing/report/data.ts';
import { figuresOf, omissionsOf, REPORT_VERSION, renderPage } from '../../../electron/sharing/report/page.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { EXCLUSIONS, FLAGS } from '../../../shared/scoring/wording.ts';
import { runCli } from '../../support/cli.ts';
import { importingWorkspace, saved } from '../../support/imports.ts';
import { story } from '../../support/ledger-story.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { unzip } from '../bundles/setup.ts';
import { specimens } from './specimens.ts';

async function scored(name = 'model') {
  const bench = story();
  const race = await bench.event('race', 2, { title: `Race of ${name}` });
  await (await race.round(0, [0.5, 0.5])).asked(name, [0.8, 0.4]);
  await (await (await bench.event('sealed')).round(0, [0.4321])).asked(name, [0.6789]);
  await race.resolve({ a: 'yes', b: 'no' });
  const scores = await bench.board();
  const data = reportData(bench.ledger, scores);
  const flawIn = (page: string) =>
    checkReport(page, { figures: figuresOf(data), renderPage: (figures) => renderPage({ ...data, ...figures }) });
  return { ...bench, scores, data, flawIn, page: renderPage(data) };
}

test('a report gives the scores and the forecasts behind them, and nothing of an open event', async () => {
  const { data, page } = await scored();
  expect(page).toContain('data-header="Brier">0.1000</td>');
  expect(data.events).toMatchObject([
    {
      markets: [{ outcome: 'Yes' }, { outcome: 'No' }],
      rounds: [
        {
          prices: ['50.0%', '50.0%'],
          forecasts: [{ probabilities: ['80.0%', '40.0%'], brier: expect.closeTo(0.1, 12) }],
        },
      ],
    },
  ]);
  expect(page).toContain('<td>80.0%</td><td>40.0%</td><td>0.100</td>');
  expect(page).not.toMatch(/<script>|script-src|https?:/);
  expect(page).toContain('1 event not yet resolved');
  expect(page).not.toMatch(/sealed|67\.9%|43\.2%|Selected by the sender|Simulated/);
});

test('the commands leave notes out of a report and a bundle unless they are named', async () => {
  const { client, directory } = importingWorkspace();
  const [page, bundle] = [join(tempDirectory(), 'report.html'), join(tempDirectory(), 'all.reckoner')];
  await follow(
    client.imports.run({ path: saved('event,probability,outcome,rationale\nRace,0.7,yes,A tip from the yard\n') }),
  );
  for (const options of [[], ['--include', 'notes']]) {
    await Promise.all([
      runCli(directory, ['report', page, ...options]),
      runCli(directory, ['export', bundle, ...options]),
    ]);
    for (const text of [readFileSync(page, 'utf8'), Object.values(unzip(bundle)).join()])
      expect(text.includes('A tip from the yard')).toBe(options.length > 0);
  }
});

// If this fails, raise REPORT_VERSION, which starts a new snapshot. Updating this one would fail honest bundles.
test('every word and style of a report stays as it is, until its version goes up', async () => {
  const pages = specimens(EXCLUSIONS, FLAGS).map((data) => renderPage(data));
  const inner = pages.slice(1).map((page) => page.slice(page.indexOf('<main>'), page.indexOf('</footer>')));
  const text = [pages[0]!.replace(/id="data">.*/, ''), ...inner].join('\n');
  await expect(text).toMatchFileSnapshot(`../../fixtures/report-${REPORT_VERSION}.snap`);
});

test('markup in a name or a title stays text', async () => {
  const { page, flawIn } = await scored('</script><i onclick="x()">');
  expect(page).not.toContain('<i ');
  expect(page.match(/<\/script>/g)).toHaveLength(1);
  expect(flawIn(page)).toBeNull();
});

test('a report is caught if it shows, or carries, anything but the scores', async () => {
  const { scores, data, page, flawIn } = await scored();
  const moved = (by: number) =>
    renderPage({
      ...data,
      scores: { ...scores, rows: scores.rows.map((row) => ({ ...row, brier: row.brier! + by })) },
    });
  expect(flawIn(moved(1e-12))).toBeNull();
  for (const other of [moved(-1e-6), '', '<p>Trust me</p>']) expect(flawIn(other)).toContain('does not carry');
  expect(flawIn(renderPage({ ...data, events: [] }))).toContain('has been edited');
  expect(flawIn(renderPage({ ...data, diagrams: [] }))).toContain('diagrams.0');
  for (const edited of [page.replace('>0.1000<', '>0.0100<'), `${page}<script>1</script>`]) {
    expect(flawIn(edited)).toContain('has been edited');
  }
});

test('a report of a large ledger stays small, keeps the latest events, and says what it omits', async () => {
  const { ledger, append, board, moveTo } = story();
  const forecaster = await append('forecaster', { name: 'wordy', type: 'imported' });
  moveTo(5000);
  await ledger.write((tx) => {
    const rationale = tx.putBlob('雨'.repeat(5000), 'public');
    for (let index = 0; index < 700; index++) {
      const terms = { event: `made-up:${index}`, title: `Event ${index}`, criteria: '晴'.repeat(3000) };
      const question = tx.append('question', { ...terms, markets: [{ id: 'a', label: 'A' }] }).id;
      const round = tx.append('round', { question, quotes: [] }).id;
      tx.append('forecast', { forecaster, round, probabilities: [0.7], rationale });
      const closedAt = new Date(Date.UTC(2026, 2, 1, index)).toISOString();
      tx.append('resolution', { question, outcomes: [{ market: 'a', result: 'yes' }], closedAt });
    }
  });
  const data = reportData(ledger, await board());
  expect(Buffer.byteLength(renderPage(data))).toBeLessThan(6_200_000);
  expect(data.events[0]!.title).toBe('Event 699');
  expect(omissionsOf(data)[0]).toContain(`the latest ${data.events.length} of the 700 scored events`);
}, 30_000);

test('a report that cannot be written says why, and leaves nothing behind', async () => {
  const { client } = await scored();
  const folder = tempDirectory();
  await expect(client.reports.write({ path: join(folder, 'ledger.sqlite') })).rejects.toThrow('must end in .html');
  await expect(client.reports.write({ path: join(folder, 'no/report.html') })).rejects.toThrow('no such file');
  expect(readdirSync(folder)).toEqual([]);
});

test('the command line writes a report, labelled as selected when it is filtered', async () => {
  const { directory } = await scored();
  const path = join(tempDirectory(), 'out.html');
  const run = await runCli(directory, ['report', path, '--forecaster', 'model', '--json']);
  expect(run.json()).toMatchObject({ path, events: 1 });
  expect(readFileSync(path, 'utf8')).toMatch(/Selected by the sender.*forecasters: model/);
}, 30_000);
