import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { forecastBenchRounds } from '../../shared/contract/datasets.ts';
import { follow } from '../../shared/contract/progress.ts';
import { runCli } from '../support/cli.ts';
import { startServer } from '../support/http.ts';
import { fixture } from '../support/imports.ts';
import { manualClock, tempDirectory, testWorkspace } from '../support/workspace.ts';

const SUBSET = '/datasets/prophetarena/Prophet-Arena-Subset-100/resolve/main/subset_data_100.csv';
const FILES: Record<string, string> = {
  '/stored': fixture('subset.csv'),
  '/question_sets/2026-01-18-llm.json': fixture('questions.json'),
  '/resolution_sets/2026-01-18_resolution_set.json': fixture('resolutions.json'),
  '/question_sets/2026-02-01-llm.json': fixture('questions.json'),
  '/question_sets/2026-02-15-llm.json': '<!doctype html><title>Sign in</title>',
};

async function publishers() {
  const server = await startServer(({ url: { pathname } }) => {
    if (pathname === SUBSET) return { status: 307, headers: { location: '/stored' }, body: '' };
    return { status: FILES[pathname] ? 200 : 404, body: FILES[pathname] ?? 'Not found' };
  });
  onTestFinished(server.close);
  const env = { RECKONER_HUGGINGFACE_URL: server.url, RECKONER_FORECASTBENCH_URL: server.url };
  return { env, ...testWorkspace({ env, clock: manualClock() }) };
}

test('the Prophet Arena subset is fetched through a redirect, and nothing is recorded until it is imported', async () => {
  const { client } = await publishers();
  const { paths } = await client.datasets.download({ dataset: 'prophet-arena-subset' });
  expect((await client.workspace.info()).entries).toBe(0);
  expect(await follow(client.imports.run({ path: paths[0]! }))).toMatchObject({
    format: 'prophet-subset',
    imported: true,
  });
});

test('a round with no outcomes yet gives its questions and says so', async () => {
  const { client } = await publishers();
  const { paths, note } = await client.datasets.download({ dataset: 'forecastbench', round: '2026-02-01' });
  expect(paths.map((path) => basename(path))).toEqual(['2026-02-01-llm.json']);
  expect(note).toContain('no outcomes yet');
});

test.each([
  ['2026-01-19', /no round that was due on 2026-01-19/],
  ['2026-02-15', /sent a web page/],
  [undefined, /Name the round/],
])('the round %s fails by name, and leaves no file', async (round, message) => {
  const { client, directory } = await publishers();
  await expect(client.datasets.download({ dataset: 'forecastbench', round })).rejects.toThrow(message);
  expect(existsSync(join(directory, 'downloads'))).toBe(false);
});

test('`download` names the publisher and licence, and imports a round with its outcomes', async () => {
  const { env } = await publishers();
  const { stderr, json } = await runCli(
    tempDirectory(),
    ['download', 'forecastbench', '--round', '2026-01-18', '--json'],
    env,
  );
  expect(stderr).toMatch(/Forecasting Research Institute.*CC BY-SA 4\.0/);
  expect(json().files).toMatchObject([{ counts: { events: { added: 5 } } }, { counts: { outcomes: { added: 3 } } }]);
}, 30_000);

test('the rounds on offer are the fortnightly ones up to today', () => {
  expect(forecastBenchRounds(Date.parse('2026-03-14T12:00Z')).slice(0, 2)).toEqual(['2026-03-01', '2026-02-15']);
});
