import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mcpServer } from '../../../electron/api/agents/mcp.ts';
import { type Procedure, runInline } from '../../../electron/api/features.ts';
import { serveHttp } from '../../../electron/api/http.ts';
import { openLog } from '../../../electron/api/log.ts';
import { localClient } from '../../../electron/api/router.ts';
import { loadProgram } from '../../../electron/cli/program.ts';
import { readBlob } from '../../../electron/ledger/blobs.ts';
import { valuesAt } from '../../../electron/ledger/fields.ts';
import { wasSeen } from '../../../electron/ledger/seen.ts';
import { TEXT_FIELDS } from '../../../electron/sharing/bundles/exporting/text-fields.ts';
import { agentApi } from '../../../shared/contract/agent-api.ts';
import { ARENA_DEFAULTS } from '../../../shared/contract/arenas.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { contract } from '../../support/contract.ts';
import type { Kind } from '../../../shared/model/entry.ts';
import { runCli } from '../../support/cli.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { story } from '../../support/ledger-story.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { httpAgent } from '../agents/setup.ts';
import { sharing, unzip } from '../bundles/setup.ts';
import { bridge, KEY, planted, plantedIn } from './planted.ts';

/** They change what the others would read, or reach another service. */
const WRITES =
  /\.(set[A-Z]\w+|configure|save|add|edit|remove|retire|activate|cancel|pause|resume|retryFailures|start|ask|test|open|simulate|rebuild|logFault|trustRoots|forgetRoot|decide|amend|resolve|correctStructure|stateRule|download|drop|gather|forecast|submit|publish|settle|settleByHand|reissue|revoke|make|take|takePosition|exitPosition|orderBook|confirmClock|recoverFromClock|changes|dismiss|restore|testWebhook)$|^(experiments\.write|imports|pastImports\.withdraw|doctor|markets\.(browse|lookUp|track|untrack|fetchHistory|planReplay|replay)|bundles\.merge$)/;

const routes = Object.entries<Record<string, Procedure>>(contract).flatMap(([feature, procedures]) =>
  Object.entries(procedures).map(([key, procedure]) => ({
    feature,
    key,
    name: `${feature}.${key}`,
    ...procedure['~orpc'],
  })),
);

type Planted = Awaited<ReturnType<typeof planted>>;

/** Each route is given every one of these that fits it. */
function inputsFor({ id, ids, keys, bundle, clock, server }: Planted, report: string) {
  const common = { settings: {}, grouping: { by: 'category' }, forecasters: ['model'], shape: 'binary', row: 'market' };
  const pair = { first: 'model', second: 'other', part: { kind: 'all' } };
  const study = { name: 'trial', label: 'model', provenance: 'live', category: null };
  return [
    undefined,
    {},
    { id },
    { challenges: [id], forecasters: ['model'] },
    { ...common, ...pair },
    { ...study, definition: { kind: 'judge', forecasters: ['model'], judge: 'other' } },
    { name: 'new', definition: { kind: 'context', forecasters: ['model'], status: 'open' } },
    { name: 'model', settings: server.settings(undefined, { temperature: 1 }) },
    { settings: { ...ARENA_DEFAULTS, forecasters: ['model'], dailyBudgetUsd: 0 } },
    { path: null, text: 'name: new\nforecasters: [model]\nevents: { status: open }' },
    { filter: { shape: 'binary' } },
    { sort: 'gap' },
    { line: 'Will it rain by Friday? 80%' },
    { draft: bridge(clock) },
    { query: 'planted', url: 'https://news.example/planted' },
    { event: keys[0], sameAs: keys[1] },
    { path: bundle },
    { path: report },
    { directory: `${report}-tables` },
    ...[1, 2, 3, 4, 5].map((run) => ({ id: run })),
    ...['event', 'source', 'assumption'].map((by) => ({ by })),
    ...ids.flatMap((entry) => [{ id: entry }, { ...common, forecaster: entry }]),
    ...keys.flatMap((event) => [{ event }, ...ids.map((entry) => ({ event, id: entry }))]),
  ];
}

test('every route of the contract states what it discloses', () => {
  const silent = routes.filter(({ meta }) => !['nothing', 'events', 'hidden events'].includes(meta.discloses));
  expect(silent.map(({ name }) => name)).toEqual([]);
});

/** Their texts tell nothing of what anyone thinks of an open question. */
const NEVER_HIDDEN = ['context', 'page', 'resolution', 'decision', 'experiment'];
/** Nor does a passage of a page, which is marked only once the outcome is known. */
const PASSAGE = 'marks.*.passage';

test('a marker is in every text that may be hidden, and a key is in no file of the workspace or bundle', async () => {
  const { ledger, directory, client, token } = await planted();
  const textOf = (value: string) => (/^[0-9a-f]{64}$/.test(value) ? readBlob(ledger.db, value) : value);
  const unmarked = [...TEXT_FIELDS].flatMap(([kind, fields]) =>
    fields
      .filter(({ textClass }) => textClass !== 'public' && textClass !== 'addresses')
      .filter(({ name }) => !NEVER_HIDDEN.includes(kind) && name !== PASSAGE)
      .filter(
        ({ path }) =>
          plantedIn(valuesAt<string>(bodiesOf(ledger, kind as Kind), ['*', ...path]).map(textOf)).length === 0,
      )
      .map(({ name }) => `${kind} ${name}`),
  );
  expect(unmarked, 'Plant a marker in these').toEqual([]);

  const texts = ledger.db.column<string>('SELECT hash FROM blobs').map(textOf).join();
  expect(texts).toContain('Bad request with [key]');
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile() && file.name !== 'ledger.sqlite-shm')
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'));
  const bundle = Object.values(unzip(await sharing(client).send({ includeOpenChallenges: true })));
  expect([texts, ...files, ...bundle].filter((text) => text.includes(KEY) || text.includes(token))).toEqual([]);
});

test.each([
  ['on', true],
  ['off', false],
])(
  'with blind mode %s, no route shows a price or a forecast unless its event then counts as seen',
  async (_, on) => {
    const bench = await planted();
    const { deps, ledger, keys, token } = bench;
    const log = openLog(tempDirectory());
    const client = localClient({ current: () => deps, runTask: runInline, log });
    const report = join(tempDirectory(), 'report.html');
    const inputs = inputsFor(bench, report);
    await client.workspace.setBlindMode({ on });
    const [shown, uncalled, refused, leaks] = [
      new Set<string>(),
      new Set<string>(),
      new Set<string>(),
      new Set<string>(),
    ];
    for (const { feature, key, name, meta, inputSchema } of routes) {
      if (WRITES.test(name) || meta.discloses === 'hidden events') continue;
      const fitting = inputs.filter((input) => (inputSchema ? (inputSchema as any).safeParse(input).success : !input));
      const distinct = new Map(fitting.map((input) => [JSON.stringify((inputSchema as any)?.parse(input)), input]));
      uncalled.add(name);
      for (const input of distinct.values()) {
        await ledger.write((tx) => tx.run('DELETE FROM seen'));
        const reply = await (client as any)[feature]
          [key](input)
          .then((output: any) => (output?.next ? follow(Promise.resolve(output)) : output))
          .then(
            (output: unknown) => {
              uncalled.delete(name);
              return output;
            },
            (error: any) => {
              if (error.code === 'HIDDEN') refused.add(name);
              return error.message;
            },
          );
        // With nothing hidden, a failed job may say which market a reply made up. That is no forecast.
        const found = plantedIn(reply).filter((one) => on || name !== 'runs.get' || one !== 'planted-label');
        if (found.length > 0) shown.add(name);
        const seen = keys.filter((one) => wasSeen(ledger.db, one));
        const about = `${name} ${JSON.stringify(input)}`;
        if (found.length > 0 && !seen.includes(keys[0])) leaks.add(`${name}: ${found.join(' ')}`);
        expect(seen, about).not.toContain(keys[1]);
        if (on) expect(seen, about).toEqual([]);
        for (const secret of [KEY, token]) expect(JSON.stringify(reply ?? null), about).not.toContain(secret);
      }
    }
    expect([...leaks]).toEqual([]);
    expect([...uncalled.difference(refused)], 'Give these an input that they accept, or list them as writes').toEqual(
      [],
    );
    const raw = ['events.entry', 'runs.attempt', 'traces.list', 'traces.get', 'traces.step'];
    expect([...refused]).toEqual(expect.arrayContaining(on ? [...raw, 'prompts.preview'] : raw));
    const showing = [
      ...raw.filter((name) => name !== 'traces.list'),
      'events.list',
      'events.get',
      'events.derived',
      'prompts.preview',
      'claims.list',
    ];
    expect([...shown]).toEqual(on ? [] : expect.arrayContaining(showing));
    const logged = readFileSync(log.file, 'utf8');
    expect([plantedIn(logged.replace(/:\d+/g, '')), logged.includes(KEY)]).toEqual([[], false]);
    expect(readFileSync(report, 'utf8')).not.toMatch(/planted|8317|83\.2%/);
  },
  60_000,
);

test("no route of /v1 and no MCP tool shows an agent another's forecast, or a key", async () => {
  const { deps, id, keys, token, clock } = await planted();
  const server = await serveHttp({ current: () => deps, runTask: runInline }, 0);
  onTestFinished(() => server.close());
  const mcp = new Client({ name: 'test', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([mcpServer(deps, token, runInline).connect(far), mcp.connect(near)]);
  onTestFinished(() => mcp.close());
  const inputs = [
    {},
    { id },
    ...keys.map((key) => ({ key })),
    { challenge: id, answer: { probability: 0.5 }, reason: 'Again' },
    { event: keys[0], probabilities: { m0: 0.5 }, reason: 'Again' },
    { claim: `${id}:m0`, side: 'yes', stakeUsd: 1 },
    { position: id },
  ];
  const failed = new Set(Object.keys(agentApi));
  for (const [name, { '~orpc': procedure }] of Object.entries(agentApi)) {
    for (const input of inputs.filter((one) => procedure.inputSchema!.safeParse(one).success)) {
      clock.advance(1000);
      const path = procedure.route.path!.replace(/\{(\w+)\}/, (_, part) => encodeURIComponent(input[part]));
      const sent = await httpAgent(server.agentUrl, token).send(
        path,
        procedure.route.method === 'GET' ? undefined : input,
      );
      const used = await mcp.callTool({ name, arguments: input });
      if (sent.status < 300 && !used.isError) failed.delete(name);
      // An agent is given the market's prices.
      expect(
        plantedIn([sent.body, used]).filter((found) => !/^0\.3|37%/.test(found)),
        name,
      ).toEqual([]);
      expect(JSON.stringify([sent.body, used]), name).not.toContain(KEY);
    }
  }
  // No market is tracked here, so a trade is only ever refused.
  expect([...failed], 'Give these an input above').toEqual(['take_position', 'close_position']);
});

/** They change the workspace, run until they are stopped, or reach another service. */
const NOT_PRINTING =
  /^(demo|serve|import|download|sync|watch|mcp|backup|doctor|archive show|experiment (new|schema)|clock.*|markets (search|replay)|study (context|elicitation|recall|judge|leak))$| (add|amend|forecast|resolve|edit|reaffirm|remove|track|untrack|tag|untag|gather|drop|price|test|retire|pause|resume|cancel|retry|cap|publish|submit|ask|settle|reissue|revoke|role|listen|reading|joining|run|take|exit|rule|write|withdraw)$/;

function argumentsFor({ id, keys, ledger, bundle }: Planted, folder: string): Record<string, string[][]> {
  const attempts = ledger.db.column<string>(
    'SELECT min(id) FROM attempts JOIN entries USING (seq) GROUP BY round, error IS NULL',
  );
  const idsOf = (kind: Kind) => ledger.db.column<string>('SELECT id FROM entries WHERE kind = ?', kind);
  const plain = `markets,markets list,sources setup,forecasters,forecasters list,runs list,arenas list,challenges list
    challenges records,challenges templates,challenges settings,agents list,agents openapi,score,derive list,study list
    claims,claims drift,claims positions,checkpoint,checkpoint list,checkpoint roots,forecast-sets list,models list`;
  return {
    ...Object.fromEntries(plain.split(/,|\n */).map((name) => [name, [[]]])),
    'sources list': [[keys[0]]],
    'events list': [[], ['--sort', 'gap'], ['--sort', 'move']],
    'events tags': [[]],
    'archive list': [[]],
    'today list': [[]],
    'alerts settings': [[]],
    'links suggest': [[]],
    'links list': [[]],
    'imports list': [[]],
    'team list': [[]],
    'invitations list': [[]],
    'public show': [[]],
    'questions list': [[]],
    'archive search': [['planted']],
    forecast: [['--forecaster', 'entrant', '--dry-run']],
    'runs show': ['1', '2', '3', '4', '5'].map((run) => [run]),
    'runs attempt': attempts.map((attempt) => [attempt]),
    'traces list': keys.map((key) => [key]),
    'traces show': attempts.map((attempt) => [attempt]),
    'traces step': idsOf('step').map((step) => [step]),
    'traces page': idsOf('page').map((page) => [page]),
    'arenas show': [['trial']],
    'challenges show': [[id]],
    'challenges evidence': [[id]],
    compare: [[], ['model', 'other']],
    analyse: [['calibration'], ['consistency'], ['conservatism'], ['bets']],
    'study show': [['trial']],
    'experiment show': [['trial']],
    'experiment report': [['trial']],
    'experiment list': [[]],
    'claims exposure': ['source', 'assumption', 'event'].map((by) => ['--by', by]),
    report: [[join(folder, 'a.html')]],
    export: [[join(folder, 'a.reckoner'), '--dry-run']],
    publish: [[join(folder, 'site')], [join(folder, 'site'), '--dry-run']],
    tables: [[join(folder, 'tables')]],
    verify: [[], [bundle]],
  };
}

/** Those that do something, and are not only a group of others. */
function commandsUnder(command: any, path: string[] = []): string[] {
  const own = path.length > 0 && command._actionHandler ? [path.join(' ')] : [];
  return [...own, ...command.commands.flatMap((child: any) => commandsUnder(child, [...path, child.name()]))];
}

test('in blind mode, no command prints a price, a forecast or a key', async () => {
  const bench = await planted();
  await bench.client.workspace.setBlindMode({ on: true });
  const given = argumentsFor(bench, tempDirectory());
  const commands = commandsUnder(await loadProgram()).filter((name) => !NOT_PRINTING.test(name));
  expect(
    commands.filter((name) => !given[name]),
    'Give these arguments above, or list them as not printing',
  ).toEqual([]);
  let output = '';
  const capture = (text: unknown, done?: unknown) => {
    output += String(text);
    if (typeof done === 'function') done();
    return true;
  };
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockImplementation(capture));
  vi.stubEnv('RECKONER_HOME', tempDirectory());
  vi.stubEnv('BRAVE_API_KEY', KEY);
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
    process.exitCode = undefined;
  });
  const [leaks, failures] = [new Set<string>(), new Set<string>()];
  for (const name of commands) {
    for (const args of given[name]!.flatMap((one) => [one, [...one, '--json']])) {
      output = '';
      const words = [...name.split(' '), ...args, '--workspace', bench.directory];
      const error = await (await loadProgram(words[0])).parseAsync(words, { from: 'user' }).then(
        () => '',
        (thrown: Error) => thrown.message,
      );
      const printed = output + error;
      if (error && !/--reveal/.test(error)) failures.add(`${name}: ${printed}`);
      for (const found of [...plantedIn(printed), ...[KEY, bench.token].filter((key) => printed.includes(key))])
        leaks.add(`${name}: ${found}`);
    }
  }
  expect([[...leaks], [...failures]]).toEqual([[], []]);
}, 120_000);

test('a report holds no rationale on a hidden event that is resolved in part', async () => {
  const { client, ledger, event, append } = story();
  const race = await event('race', 2);
  const { id: round } = await race.round(0, [0.4, 0.6]);
  const forecaster = await append('forecaster', { name: 'owl', type: 'agent' });
  const rationale = await ledger.write((tx) => tx.putBlob('planted', 'private'));
  await append('forecast', { forecaster, round, probabilities: [0.1, 0.8317], rationale, written: ledger.stamp() });
  await race.resolve({ a: 'no' }, 50, { closedAt: undefined });
  await client.workspace.setBlindMode({ on: true });
  const { path } = await client.reports.write({ path: join(tempDirectory(), 'report.html') });
  expect(readFileSync(path, 'utf8')).not.toMatch(/planted|83\.2%/);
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
