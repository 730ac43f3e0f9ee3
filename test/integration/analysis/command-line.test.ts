import { expect, test } from 'vitest';
import { runCli } from '../../support/cli.ts';
import { story } from '../../support/ledger-story.ts';

async function scored() {
  const workspace = story();
  const one = await workspace.event('one', 2, { category: 'R&D' });
  await (await one.round(0, [0.5, 0.5])).imported('Ada', [0.75, 0.25]);
  await one.resolve({ a: 'yes', b: 'no' });
  return { ...workspace, analyse: (...args: string[]) => runCli(workspace.directory, ['analyse', ...args]) };
}

test('analyse prints the window’s numbers, as JSON or as a table for a file', async () => {
  const { analyse, client } = await scored();
  const [json, csv, latex] = await Promise.all([
    analyse('returns', '--json', '--fee', '2%', '--risk-aversion', '0.5'),
    analyse('category', '--format', 'csv', '--forecaster', 'Ada'),
    analyse('category', '--format', 'latex'),
  ]);
  expect(json.json()).toEqual(
    await client.analysis.returns({ settings: {}, betting: { fee: 0.02, riskAversion: 0.5 } }),
  );
  expect(csv.stdout.split('\n')[1]).toBe('Ada,imported,R&D,1,0.0625,,,1,0.0625,0.25,-0.1875,,,under 30 events');
  expect(csv.stderr).toContain('forecasters: Ada');
  expect(latex.stdout).toContain('Ada & imported & R\\&D & 1 & 0.063');
});

test('analyse refuses a fee with no unit, and an option that would change nothing', async () => {
  const { analyse } = await scored();
  expect(await Promise.all([analyse('returns', '--fee', '0.5'), analyse('skill', '--fee', '2%')])).toMatchObject([
    { code: 2, stderr: expect.stringContaining('such as 2%') },
    { code: 2, stderr: expect.stringContaining('apply only to') },
  ]);
});

test('a table of simulated data says so, when it is printed for a paper', async () => {
  const { directory } = story();
  await runCli(directory, ['demo']);
  const { stdout } = await runCli(directory, ['analyse', 'category', '--format', 'markdown']);
  expect(stdout).toContain('**Simulated: Brier by category**');
});
