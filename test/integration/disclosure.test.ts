import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROCEDURES } from '../../electron/api/features.ts';
import { JOB_KINDS } from '../../electron/api/job-kinds.ts';
import { drainRuns } from '../../electron/forecasting/jobs/queue.ts';
import { wasSeen } from '../../electron/ledger/seen.ts';
import { follow } from '../../shared/contract/progress.ts';
import { HOUR, toInstant } from '../../shared/model/time.ts';
import { runCli } from '../support/cli.ts';
import { modelBench } from '../support/forecasting.ts';
import { tempDirectory } from '../support/workspace.ts';

/** The planted price, the planted probabilities in any spelling, and the planted rationale. */
const PLANTED = /0\.37\b|0\.35[89]|\b37%|8317|1683|planted/;

/** They take no input that could name a planted event, or change what the others would read. */
const WRITES =
  /\.(set[A-Z]\w+|configure|save|add|edit|remove|retire|activate|cancel|pause|resume|retryFailures|start|ask|test|open|simulate|rebuild|logFault|trustRoots|forgetRoot|decide|resolve|correctStructure|stateRule|download|drop|gather|forecast|submit|publish|settle|settleByHand|reissue|revoke|make|take|takePosition|changes)$|^(imports|markets\.(browse|lookUp|track|untrack|fetchHistory)|bundles\.(verify|merge|previewMerge|export)|challenges\.preview|studies\.(estimate|remaining|results|answers)|arenas\.get|forecastSets\.build|reports)/;

const routes = Object.entries(PROCEDURES).flatMap(([feature, procedures]) =>
  Object.entries(procedures).map(([key, procedure]) => ({
    feature,
    key,
    name: `${feature}.${key}`,
    ...procedure['~orpc'],
  })),
);

/** A model has forecast an open event beside its prices, and has answered a sealed challenge. */
async function planted() {
  const bench = await modelBench(({ prompt }) =>
    JSON.stringify(
      prompt.includes('bridge')
        ? { rationale: 'planted', probability: 0.8317 }
        : { rationale: 'planted', probabilities: { Reds: 0.8317, Blues: 0.1683 } },
    ),
  );
  const { client, ledger, clock } = bench;
  const { id } = await client.challenges.publish({
    draft: {
      title: 'Will the bridge open?',
      deadline: toInstant(clock.now() + HOUR),
      settlesAt: toInstant(clock.now() + 2 * HOUR),
      rule: { shape: 'binary' },
      source: { kind: 'manual', name: 'The harbour office' },
    },
  });
  for (const name of ['other', 'entrant']) await client.forecasters.save({ name, settings: bench.server.settings() });
  await client.challenges.ask({ challenges: [id], forecasters: ['entrant'] });
  await drainRuns(bench.deps, { kinds: JOB_KINDS });
  await bench.ask();
  await bench.ask({ forecasters: ['other'] });
  await client.derived.add({ name: 'Both', method: 'mean', members: ['model', 'other'] });
  const ids = ledger.db.all<{ id: string }>('SELECT id FROM entries').map((row) => row.id);
  const keys = ['league:1', `challenge:${id}`] as const;
  const common = { settings: {}, grouping: { by: 'category' }, forecasters: ['model'], shape: 'binary', row: 'market' };
  const pair = { first: 'model', second: 'other', part: { kind: 'all' } };
  const inputs = [
    undefined,
    {},
    { id },
    { challenges: [id], forecasters: ['model'] },
    { ...common, ...pair },
    ...[1, 2, 3].map((run) => ({ id: run })),
    ...['event', 'source', 'assumption'].map((by) => ({ by })),
    ...ids.flatMap((entry) => [{ id: entry }, { ...common, forecaster: entry }]),
    ...keys.flatMap((event) => [{ event }, ...ids.map((entry) => ({ event, id: entry }))]),
  ];
  return { ...bench, id, keys, inputs };
}

test('every route of the contract states what it discloses', () => {
  const silent = routes.filter(({ meta }) => !['nothing', 'events', 'hidden events'].includes(meta.discloses));
  expect(silent.map(({ name }) => name)).toEqual([]);
});

test.each([
  ['on', true],
  ['off', false],
])('with blind mode %s, no route shows a price or a forecast unless its event then counts as seen', async (_, on) => {
  const { client, ledger, keys, inputs } = await planted();
  await client.workspace.setBlindMode({ on });
  const [shown, uncalled, refused] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { feature, key, name, meta, inputSchema } of routes) {
    if (WRITES.test(name) || meta.discloses === 'hidden events') continue;
    const fitting = inputs.filter((input) => (inputSchema ? (inputSchema as any).safeParse(input).success : !input));
    const distinct = new Map(fitting.map((input) => [JSON.stringify((inputSchema as any)?.parse(input)), input]));
    if (distinct.size === 0) uncalled.add(name);
    for (const input of distinct.values()) {
      await ledger.write((tx) => tx.run('DELETE FROM seen'));
      const reply = await (client as any)[feature]
        [key](input)
        .then((output: any) => (output?.next ? follow(Promise.resolve(output)) : output))
        .catch((error: any) => {
          if (error.code === 'HIDDEN') refused.add(name);
          return error.message;
        });
      const isShown = PLANTED.test(JSON.stringify(reply ?? null).replace(/[0-9a-f]{12,}|[\w+/=-]{40,}/g, ''));
      if (isShown) shown.add(name);
      const seen = keys.filter((one) => wasSeen(ledger.db, one));
      const about = `${name} ${JSON.stringify(input)}`;
      if (isShown) expect(seen, about).toEqual([keys[0]]);
      expect(seen, about).not.toContain(keys[1]);
      if (on) expect(seen, about).toEqual([]);
    }
  }
  expect([...uncalled], 'Give these an input above, or list them as writes').toEqual([]);
  const raw = ['events.entry', 'runs.attempt'];
  expect([...refused]).toEqual(expect.arrayContaining(on ? [...raw, 'prompts.preview'] : raw));
  const showing = [...raw, 'events.list', 'events.get', 'events.derived', 'prompts.preview', 'claims.list'];
  expect([...shown]).toEqual(on ? [] : expect.arrayContaining(showing));
});

test('a sealed raw reply is refused until the user unseals it', async () => {
  const { client, ledger, directory, keys } = await planted();
  const { id } = (await client.events.trail({ event: keys[1] })).find(({ kind }) => kind === 'attempt')!;
  await expect(client.runs.attempt({ id })).rejects.toMatchObject({
    message: 'The answers to "Will the bridge open?" are sealed until its deadline. Unseal it to see this.',
    data: { event: keys[1], isSealed: true },
  });
  await client.events.reveal({ event: keys[1] });
  expect((await client.runs.attempt({ id })).reply).toContain('0.8317');

  await client.workspace.setBlindMode({ on: true });
  const call = (await client.events.trail({ event: keys[0] })).find(({ kind }) => kind === 'attempt')!;
  const command = ['runs', 'attempt', call.id];
  expect(await runCli(directory, command)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('--reveal'),
  });
  expect((await runCli(directory, [...command, '--reveal'])).stdout).toContain('0.8317');
  expect(wasSeen(ledger.db, keys[0])).toBe(true);
});

test('an export unseals a challenge only if it is asked to include it', async () => {
  const { client, ledger, keys } = await planted();
  for (const includeOpenChallenges of [false, true]) {
    await follow(client.bundles.export({ path: join(tempDirectory(), 'a.reckoner'), includeOpenChallenges }));
    expect(wasSeen(ledger.db, keys[1])).toBe(includeOpenChallenges);
  }
});
