import { describe, expect, test } from 'vitest';
import { readBlob } from '../../electron/ledger/blobs.ts';
import { runImport } from '../../electron/questions/imports/import-file.ts';
import { follow } from '../../shared/contract/progress.ts';
import { runCli } from '../support/cli.ts';
import { fixture, fixturePath, importingWorkspace, saved } from '../support/imports.ts';
import { hasRealData, realData } from '../support/real-data.ts';
import { tempDirectory } from '../support/workspace.ts';

const CLEAN = fixture('forecasts.csv');
const table = (...rows: string[]) =>
  ['event,market,forecaster,probability,market_probability,outcome,close_time,title', ...rows].join('\n');

describe('a forecast table', () => {
  test('the preview says what the import then does, shows no price, and writes nothing', async () => {
    const { preview, run, size } = importingWorkspace();
    const report = await preview(CLEAN);
    expect(size()).toBe(0);
    expect(report.counts).toMatchObject({
      rows: 7,
      markets: 4,
      probabilities: 7,
      events: { total: 3, added: 3 },
      forecasts: { added: 5 },
      outcomes: { added: 3 },
    });
    expect(JSON.stringify(report)).not.toMatch(/0\.55|0\.621|Strong form/);
    expect(await run(CLEAN)).toEqual({ ...report, imported: true });
    expect(size()).toBe(report.counts.newEntries);
  });

  test('rows of one event and time share a round, whose time the forecasts state', async () => {
    const { run, bodies } = importingWorkspace();
    await run(CLEAN);
    expect(bodies('round')[0]).toMatchObject({
      takenAt: '2026-01-14T09:30:00.000Z',
      quotes: [
        { market: 'Zürich', probability: 0.55 },
        { market: 'São Paulo', probability: 0.45 },
      ],
    });
    const [alpha, beta] = bodies('forecast');
    expect(beta).toMatchObject({ round: alpha!.round, statedAt: '2026-01-14T09:30:00.000Z' });
    expect(bodies('import')).toMatchObject([{ format: 'table', dataset: 'tables', mapping: { event: ['event'] } }]);
  });

  test('two columns are enough, and the file names the forecaster', async () => {
    const { run, bodies } = importingWorkspace();
    await run('question,prob\nWill it snow?,.62');
    expect(bodies('question')).toMatchObject([{ title: 'Will it snow?', markets: [{ label: 'Yes' }] }]);
    expect(bodies('forecaster')).toEqual([{ name: 'file', type: 'imported' }]);
    expect(bodies('forecast')[0]).toEqual({
      forecaster: expect.any(String),
      round: expect.any(String),
      probabilities: [0.62],
    });
  });

  test("each market's own rationale is kept", async () => {
    const { run, bodies, ledger } = importingWorkspace();
    await run('event,market,p,rationale\ne,A,0.5,"Fast.\nFit."\ne,B,0.4,Slow.\ne,C,0.1,');
    expect(readBlob(ledger.db, bodies('forecast')[0]!.rationale!)).toBe('A: Fast.\nFit.\n\nB: Slow.');
  });

  test('unknown headers are offered for mapping, and a respelled date in an id is the same event', async () => {
    const { run, preview } = importingWorkspace();
    const file = 'Games this year\n,day,home,away,chance\n0,2025-02-13,Owls,Foxes,0.3';
    const unmapped = await preview(file);
    expect(unmapped.columns[1]).toEqual({ name: 'home', examples: ['Owls'] });
    expect(unmapped.problems).toMatchObject([
      { field: 'event', option: 'mapping' },
      { field: 'probability', option: 'mapping' },
    ]);
    const mapping = { event: ['day', 'home', 'away'], probability: ['chance'] };
    expect((await run(file, { mapping })).sample).toMatchObject([{ title: '2025-02-13 · Owls · Foxes' }]);
    expect((await run(file.replace('2025-02-13', '2/13/2025'), { mapping })).counts.newEntries).toBe(0);
  });

  test('a close reaches the question only while it is still to come and nothing is decided', async () => {
    const { run, bodies, clock } = importingWorkspace();
    const file = table('past,A,f,0.5,,,2026-02-01,', 'decided,A,f,0.5,,1,2026-04-01,', 'open,A,f,0.5,,,2026-04-01,');
    await run(file);
    expect(bodies('question').map(({ scheduledClose }) => scheduledClose)).toEqual([
      undefined,
      undefined,
      '2026-04-01T23:59:59.999Z',
    ]);
    expect(bodies('resolution')[0]).toMatchObject({ outcomes: [], closedAt: '2026-02-01T23:59:59.999Z' });
    clock.set('2026-05-01T00:00:00Z');
    expect((await run(file)).counts.newEntries).toBe(0);
  });

  test('a market that closed ahead of its event keeps its own time', async () => {
    const { run, bodies } = importingWorkspace();
    await run(table('e,A,f,0.5,,0,2026-01-01T00:00Z,', 'e,B,f,0.5,,0.5,2026-02-01T00:00Z,'));
    expect(bodies('resolution')).toMatchObject([
      {
        closedAt: '2026-02-01T00:00:00.000Z',
        outcomes: [{ closedAt: '2026-01-01T00:00:00.000Z' }, { result: 'void', payout: 0.5 }],
      },
    ]);
  });

  test.each([
    ['x,A,f,1.2,,,,', 'probability'],
    ['x,A,f,-0.1,,,,', 'probability'],
    ['x,A,f,,,,,', 'probability'],
    ['x,A,Market,0.5,,,,', 'forecaster'],
    ['x,A,f,0.5,,maybe,,', 'outcome'],
    ['x,A,f,0.5,,,soon,', 'close_time'],
    ['x,A,f,0.5,,,,Rain, or snow?', null],
  ])('the bad row %s stops everything, or is skipped whole on request', async (row, column) => {
    const { run, size, bodies } = importingWorkspace();
    const file = table('a,A,f,0.5,,,,', row, 'b,A,f,0.4,,,,');
    expect(await run(file)).toMatchObject({ imported: false, problems: [{ row: 3, column, option: 'skipBadRows' }] });
    expect(size()).toBe(0);
    expect(await run(file, { skipBadRows: true })).toMatchObject({
      counts: { skippedRows: 1 },
      warnings: [{ row: 3, column }],
    });
    expect(bodies('question').map(({ title }) => title)).toEqual(['a', 'b']);
  });
});

describe('importing again', () => {
  test('the same rows add nothing, in any order and with fewer digits', async () => {
    const { run, size } = importingWorkspace();
    await run(CLEAN.replace('0.621', '0.6210000000000123'));
    const before = size();
    const [header, ...rows] = CLEAN.trim().split('\n');
    for (const file of [CLEAN, [header, ...rows.reverse()].join('\n')]) {
      expect(await run(file)).toMatchObject({ imported: true, counts: { events: { total: 3, added: 0 } } });
    }
    expect(size()).toBe(before);
  });

  test('a newer copy adds its outcomes, markets and answers, and the older one then adds nothing', async () => {
    const { run, bodies, client } = importingWorkspace();
    const older = table('e,A,f,0.6,0.5,0,2026-02-01,', 'e,B,f,0.3,,,2026-02-01,', 'e,A,g,0.7,0.5,0,2026-02-01,');
    await run(older);
    const { counts } = await run(
      table('e,C,f,0.1,0.2,0,2026-01-20,', 'e,B,f,0.3,0.4,1,2026-01-20,', 'e,A,g,0.7,0.5,0,2026-01-20,'),
    );
    expect(counts).toMatchObject({
      amendedEvents: 1,
      rounds: { added: 0 },
      forecasts: { added: 1 },
      outcomes: { added: 2 },
    });
    expect(bodies('amendment')[0]!.markets.map(({ id }) => id)).toEqual(['A', 'B', 'C']);
    expect(bodies('round')[1]!.quotes).toEqual([
      { market: 'C', probability: 0.2 },
      { market: 'B', probability: 0.4 },
    ]);
    expect(bodies('forecast')[2]).toMatchObject({ probabilities: [0.6, 0.3, 0.1], revises: expect.anything() });
    expect(bodies('resolution')[1]).toMatchObject({
      closedAt: '2026-01-20T23:59:59.999Z',
      replaces: expect.anything(),
      outcomes: [{ result: 'no' }, { result: 'yes' }, { result: 'no' }],
    });
    expect((await run(older)).counts.newEntries).toBe(0);
    expect((await follow(client.workspace.verify())).problems).toEqual([]);
  });

  test.each([
    ['e,A,g,0.6,0.5,1,,Snow?', /title/],
    ['e,A,g,0.6,0.5,0,,Rain?', /no here.* yes/],
    ['e,A,g,0.6,0.4,1,,Rain?', /price/],
    ['e,A,f,0.7,0.5,1,,Rain?', /probabilit/],
  ])('the clash %s stops the import, within a file or against the ledger', async (row, message) => {
    const { run, size } = importingWorkspace();
    const first = 'e,A,f,0.6,0.5,1,,Rain?';
    const stopped = { imported: false, problems: [{ row: 3, message: expect.stringMatching(message) }] };
    expect(await run(table(first, row), { skipBadRows: true })).toMatchObject(stopped);
    await run(table(first));
    const before = size();
    expect(await run(table('new,A,f,0.5,,,,', row), { skipBadRows: true })).toMatchObject(stopped);
    expect(size()).toBe(before);
    expect((await run(table(row), { dataset: 'other' })).counts.events.added).toBe(1);
  });

  test('of two clashing imports that are staged at once, only one is written', async () => {
    const { deps, ledger, bodies } = importingWorkspace();
    const staged = { count: 0, both: Promise.withResolvers<void>() };
    const write: typeof ledger.write = async (work) => {
      if (++staged.count === 2) staged.both.resolve();
      await staged.both.promise;
      return ledger.write(work);
    };
    const start = (row: string) =>
      runImport({ ...deps, ledger: { ...ledger, write } }, { path: saved(table(row)) }, () => {});
    const reports = await Promise.all([start('e,A,f,0.6,,1,,'), start('e,A,g,0.6,,0,,')]);
    expect(reports.filter(({ imported }) => imported)).toHaveLength(1);
    expect(bodies('resolution')).toHaveLength(1);
  });
});

describe('the command line', () => {
  test('a dry run writes nothing, and a later bad file leaves the earlier ones imported', async () => {
    const workspace = tempDirectory();
    const good = fixturePath('forecasts.csv');
    expect((await runCli(workspace, ['import', good, '--dry-run'])).stdout).toContain('Would add');
    const result = await runCli(workspace, ['import', good, saved('event,p\na,high', 'bad.csv'), '--json']);
    expect(result.code).toBe(1);
    expect(result.json().files).toMatchObject([
      { imported: true, counts: { events: { added: 3 } } },
      { imported: false },
    ]);
    expect(result.stderr).toContain('bad.csv, row 2, column p: "high" is not a number. (--skip-bad-rows)');
  });

  test('options settle a file, and a wrong one is bad usage', async () => {
    const file = saved('a,b,chance,timestamp\nx,y,0.5,03/04/2025');
    const flags = '--map event=a+b --map probability=chance --unit percent --date-order dmy --dataset mine --json';
    const [report] = (await runCli(tempDirectory(), ['import', file, ...flags.split(' ')])).json().files;
    expect(report).toMatchObject({ imported: true, dataset: 'mine', sample: [{ title: 'x · y' }] });
    expect(report.mapping[1]).toMatchObject({ columns: ['chance'], unit: 'percent' });
    expect((await runCli(tempDirectory(), ['import', file, '--map', 'odds=a'])).code).toBe(2);
  });
});

test.skipIf(!hasRealData)('real data: published tables import whole, with ties as void', async () => {
  const { client, bodies } = importingWorkspace();
  const mapping = { event: ['date', 'team1', 'team2'], probability: ['prob1'], outcome: ['prob1_outcome'] };
  const games = await follow(client.imports.run({ path: realData('tables/nfl_games.csv'), options: { mapping } }));
  expect(games.counts.forecasts.added).toBe(1889);
  expect(bodies('resolution').filter(({ outcomes }) => outcomes[0]!.result === 'void')).toHaveLength(7);
  const models = await follow(client.imports.run({ path: realData('tables/two-llms.csv') }));
  expect(models).toMatchObject({ warnings: [], counts: { probabilities: 700, events: { added: 140 } } });
});
