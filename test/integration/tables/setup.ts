import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { submit } from '../../../electron/questions/challenges/submit.ts';
import { seededRandom } from '../../../electron/demo/world.ts';
import type { Client } from '../../../shared/contract/index.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { atHour } from '../../support/ledger-story.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { team } from '../bundles/setup.ts';

type Request = Partial<Parameters<Client['tables']['write']>[0]>;

export async function readParquet(path: string): Promise<any[]> {
  return parquetReadObjects({ file: await asyncBufferFromFile(path), compressors });
}

export async function tablesOf(client: Client, request: Request = {}) {
  const written = await follow(client.tables.write({ directory: join(tempDirectory(), 'tables'), ...request }));
  const text = (name: string) => readFileSync(join(written.directory, name), 'utf8');
  return {
    ...written,
    text,
    csv: (table: string): any[] => parse(text(`${table}.csv`), { columns: true }),
    parquet: (table: string) => readParquet(join(written.directory, `${table}.parquet`)),
    lines: (side: string) =>
      text(`${side}.jsonl`)
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

/** Every way in which a plain mean of the scores would miss the leaderboard. */
export async function hardCases() {
  const bench = team();
  const { client, ledger, moveTo } = bench;
  const random = seededRandom(7);
  const chances = (markets: number) => Array.from({ length: markets }, () => 0.05 + 0.9 * random.uniform());
  const events = [];
  for (let index = 0; index < 6; index++) {
    const markets = 1 + (index % 3);
    const event = await bench.event(String(index), markets, { category: index < 4 ? 'Sport' : 'Weather' });
    events.push({ event, markets, index });
  }
  const firstRounds = [];
  for (const hour of [0, 20, 70, 99]) {
    moveTo(hour);
    for (const { event, markets, index } of events) {
      const round = await event.round(hour, index === 3 && hour === 20 ? [] : chances(markets));
      await round.asked('owl', chances(markets));
      if (hour === 0) await round.asked('owl', chances(markets));
      // A person's forecasts are weighed by time, and some of these leave a market unanswered.
      await round.asked(
        'NA',
        markets > 1 && hour === 20 ? [0.3, ...Array(markets - 1).fill(null)] : chances(markets),
        'person',
      );
      if (index !== 2) await round.imported('007', chances(markets));
      await round.imported('=SUM(A1), "quoted"', chances(markets), atHour(hour === 70 ? 120 : hour));
      const namesake = await bench.append('forecaster', { name: 'owl', type: 'imported' });
      await bench.append('forecast', {
        forecaster: namesake,
        round: round.id,
        probabilities: chances(markets),
        statedAt: atHour(hour),
      });
      if (hour === 70 && index === 0) await round.failed('crow');
      if (hour === 0) firstRounds.push({ round, markets });
    }
  }
  const challenges = [];
  for (const index of [1, 2, 3]) {
    const terms = {
      deadline: atHour(110),
      settlesAt: atHour(111),
      source: { kind: 'manual', name: 'The clerk' },
    } as const;
    const publish = async (title: string, rule: { shape: 'binary' } | { shape: 'number'; scale: number }) =>
      (await client.challenges.publish({ draft: { ...terms, title, rule } })).id;
    const binary = await publish(`Open ${index}?`, { shape: 'binary' });
    const number = await publish(`How cold on day ${index}?`, { shape: 'number', scale: 2 });
    for (const name of ['null', 'wren']) {
      const enter = (challenge: string, answer: any) =>
        submit(ledger, { name, type: 'agent' }, { challenge, answer }, ledger.stamp());
      await enter(binary, { probability: random.uniform() });
      await enter(number, { mean: -3 + random.normal(), deviation: 1 });
    }
    challenges.push({ binary, number, index });
  }
  for (const { event, markets, index } of events.slice(0, 5)) {
    const results = ['yes', index === 2 ? 'void' : 'no', 'no'] as const;
    await event.resolve(Object.fromEntries(results.slice(0, markets).map((result, at) => ['abc'[at]!, result])));
  }
  moveTo(112);
  for (const { round, markets } of firstRounds) await round.asked('heron', chances(markets));
  for (const { binary, number, index } of challenges) {
    await client.challenges.settleByHand({ id: binary, outcome: index === 2 ? 'no' : 'yes', evidence: 'Seen' });
    await client.challenges.settleByHand({ id: number, value: `-${index}.5`, evidence: 'Seen' });
  }
  await client.derived.add({ name: 'mix', method: 'mean', members: ['007', 'owl (imported)'] });
  return bench;
}
