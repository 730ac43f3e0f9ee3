import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { unguarded } from '../../shared/presentation/csv.ts';
import { follow } from '../../shared/contract/progress.ts';
import { hardCases, tablesOf } from '../integration/tables/setup.ts';
import { pythonWith } from '../support/python.ts';
import { testWorkspace } from '../support/workspace.ts';

const python = pythonWith('tables', ['pandas', 'pyarrow', 'duckdb']);

const MANUAL = readFileSync(join(import.meta.dirname, '../../docs/reference/tables.md'), 'utf8');
const [PANDAS, SQL, FROM_CSV] = Array.from(MANUAL.matchAll(/```(?:python|sql)\n([^]*?)```/g), ([, lines]) => lines!);

function run(directory: string, script: string) {
  const options = { cwd: dirname(directory), input: script, encoding: 'utf8', maxBuffer: 2 ** 26 } as const;
  return JSON.parse(execFileSync(python, ['-'], options));
}

/** What each program makes of the manual's lines, with only the file's and the score's names changed. */
function leaderboards(
  directory: string,
  format: 'parquet' | 'csv',
  table: string,
  score: string,
): [string, string, string, number][][] {
  const named = (lines: string) => lines.replaceAll('tables/scores.', `tables/${table}.`).replaceAll('brier', score);
  const pandas = format === 'csv' ? PANDAS!.replace(/^scores = .*\n/m, FROM_CSV!) : PANDAS!;
  const sql = SQL!.replace('.parquet', `.${format}`);
  return run(
    directory,
    `${named(pandas)}
import duckdb, json
print(json.dumps([[[*key, value] for key, value in leaderboard.items()], duckdb.sql(${JSON.stringify(named(sql))}).fetchall()]))`,
  );
}

const near = (value: number) => ({ asymmetricMatch: (found: number) => Math.abs(found - value) <= 1e-9 });

test.each(['parquet', 'csv'] as const)(
  'from %s, the manual’s lines give the leaderboard in pandas and DuckDB',
  async (format) => {
    const { client, board, send } = await hardCases();
    const path = await send();
    for (const request of [{}, { path }, { settings: { weights: 'equal', minLeadHours: 0, common: true } }] as const) {
      const { directory, settings } = await tablesOf(client, { format, ...request });
      const rows = (await board(settings)).rows.filter(({ brier }) => brier !== null);
      expect(rows.map(({ label }) => label)).toEqual(
        expect.arrayContaining(['NA', '007', 'owl (model)', 'owl (imported)']),
      );
      for (const table of ['scores', 'market_scores']) {
        const own = rows.filter(({ forecasterId }) => (forecasterId === 'market') === (table !== 'scores'));
        for (const found of leaderboards(directory, format, table, 'brier')) {
          expect(
            Object.fromEntries(
              found.map(([provenance, label, row, brier]) => [row, [provenance, unguarded(label), brier]]),
            ),
          ).toEqual(
            Object.fromEntries(
              own.map(({ row, provenance, label, brier }) => [row, [provenance, label, near(brier!)]]),
            ),
          );
        }
      }
    }
  },
);

test.each(['parquet', 'csv'] as const)('from %s, they give the track records on challenges', async (format) => {
  const { client } = await hardCases();
  for (const [shape, field, column] of [
    ['binary', 'brier', 'brier'],
    ['number', 'scaledCrps', 'scaled_crps'],
  ] as const) {
    const settings = { filter: { shape } };
    const { directory } = await tablesOf(client, { format, settings });
    const { records } = await client.challenges.leaderboard(settings);
    expect(records).toHaveLength(2);
    for (const found of leaderboards(directory, format, 'scores', column))
      expect(Object.fromEntries(found.map(([, label, , mean]) => [label, mean]))).toEqual(
        Object.fromEntries(records.map((record) => [record.forecaster.name, near(record[field]!.mean)])),
      );
  }
});

test('every cell of every table is the same in both formats and both programs, and has its type in Parquet', async () => {
  const demo = testWorkspace();
  await follow(demo.client.workspace.simulate({}));
  for (const { client } of [await hardCases(), demo]) {
    const { directory } = await tablesOf(client);
    const { files } = await tablesOf(client, { directory, format: 'csv' });
    const found = run(directory, readFileSync(join(import.meta.dirname, 'cells.py'), 'utf8'));
    expect(found.rows).toEqual(Object.fromEntries(files.map(({ name, rows }) => [name, rows])));
    expect(found.types).toMatchObject({
      as_of: 'timestamp[ms, tz=UTC]',
      counts: 'bool',
      forecast: 'int32',
      outcome: 'int32',
      input_tokens: 'int64',
      brier: 'double',
      left_out: 'string',
    });
  }
});
