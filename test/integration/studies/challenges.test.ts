import { expect, test } from 'vitest';
import { JOB_KINDS } from '../../../electron/api/job-kinds.ts';
import { drainRuns } from '../../../electron/forecasting/jobs/queue.ts';
import { runCli } from '../../support/cli.ts';
import { startModelServer } from '../../support/model-server.ts';
import { addMatches } from '../../support/studies.ts';
import { BULLISH, challengeBench, SETTLES } from '../challenges/setup.ts';

const scores = { sources: 1, evidence: 2, synthesis: 3, alignment: 4, uncertainty: 5 };

test("a study of challenges runs from the command line on its shape's own loss, or is refused with the cause", async () => {
  const { api, client, clock, closeAt, deps, directory, ledger, publish } = await challengeBench();
  await using server = await startModelServer(({ prompt }) => {
    const [bullish, bearish] = prompt.startsWith('What is your forecast') ? [0.8, 0] : [0.5, 0.3];
    const answer = { rationale: 'Up.', probabilities: { bullish, neutral: 0.2, bearish } };
    return JSON.stringify(prompt.includes('You review') ? { scores } : answer);
  });
  for (const name of ['heron', 'wren']) await client.forecasters.save({ name, settings: server.settings() });
  await addMatches(ledger, 3);
  closeAt(1400);
  const ids = [await publish({ title: 'One' }), await publish({ title: 'Two' })];
  await api.ask({ forecasters: ['heron'], modes: ['market'] });
  await drainRuns(deps);
  const number = await publish({ rule: { shape: 'number', scale: 1 } });
  clock.set(SETTLES);
  for (const id of [...ids, number]) await api.settle({ id });
  const study = (line: string) => runCli(directory, `study ${line} --forecaster heron --shape direction`.split(' '));

  const { stdout } = await study('elicitation');
  // Bullish came true: (0.25 + 0.04 + 0.09) / 3, and (0.04 + 0.04) / 3.
  expect(stdout).toMatch(/Brier by arm[^]*Reckoner challenge v1 +2 +0\.1267[^]*Plain challenge v1 +2 +0\.0267/);
  expect(stdout).toMatch(/Plain challenge v1 +Reckoner challenge v1 +2 +−0\.1000/);
  expect(stdout).not.toMatch(/market/);
  expect(server.calls).toHaveLength(2 + 2 * 3);
  expect((await study('judge --judge wren --json')).json().scores[0].overall).toMatchObject({ mean: 3, events: 2 });

  expect((await study('recall')).stderr).toMatch(/recall study .* cannot take direction challenges/);
  expect((await study('elicitation --votes 3')).stderr).toMatch(/Voting is for yes\/no markets/);
  expect((await study('context')).stderr).toContain('no settled direction challenges with recent values and sources');
  expect(server.calls).toHaveLength(10);
}, 120_000);

test('over a hundred entrants are all judged, and each is compared with the leader', async () => {
  const { client, clock, closeAt, deps, enter, publish } = await challengeBench();
  await using server = await startModelServer(({ prompt }) =>
    JSON.stringify({ scores: { ...scores, sources: prompt.includes('Thorough.') ? 5 : 1 } }),
  );
  await client.forecasters.save({ name: 'wren', settings: server.settings() });
  closeAt(1400);
  const id = await publish({ title: 'One' });
  const forecasters = Array.from({ length: 101 }, (_, at) => `entrant ${at}`);
  for (const name of forecasters) {
    const rationale = name === 'entrant 57' ? 'Thorough.' : 'Up.';
    await enter(name, id, BULLISH, { rationale });
  }
  clock.set(SETTLES);
  const definition = { kind: 'judge', judge: 'wren', shape: 'direction', forecasters } as const;
  const { name } = await client.studies.save({ definition });
  await client.studies.start({ name });
  await drainRuns(deps, { kinds: JOB_KINDS });

  const differences = (await client.studies.results({ name })).differences.filter(({ category }) => !category);
  expect(differences).toHaveLength(100);
  for (const one of differences) {
    expect(one).toMatchObject({ second: 'entrant 57', tries: 5050 });
    expect(one.difference.mean).toBeCloseTo(-0.8);
  }
});
