import { expect, test } from 'vitest';
import { seededRandom } from '../../electron/demo/world.ts';
import type { Client } from '../../shared/contract/index.ts';
import { follow } from '../../shared/contract/progress.ts';
import { importingWorkspace } from '../support/imports.ts';
import { tempDirectory } from '../support/workspace.ts';
import { sharing } from './bundles/setup.ts';

const HUB = 'model_id,origin_date,target,target_end_date,location,output_type,output_type_id,value';
const hub = (model: string, value: number) =>
  `${HUB}\n${model},2026-01-10,cases,2026-01-17,AT,quantile,0.5,${value}
  ${model},2026-01-10,trend,2026-01-17,AT,pmf,up,0.${value}\n${model},2026-01-10,trend,2026-01-17,AT,pmf,down,0.${10 - value}`;
const FILES = [
  'event,title,close_time\nrain,Rain?,2026-01-20\nsnow,Snow?,2026-01-20',
  'event,forecaster,probability,forecast_time\nrain,ann,0.8,2026-01-10\nsnow,ann,0.3,2026-01-10\nrain,ann,0.6,2026-01-15',
  'event,forecaster,probability,market_probability,forecast_time\nrain,bob,0.7,0.5,2026-01-10\nrain,ann,0.8,0.5,2026-01-10',
  'event,outcome\nrain,yes\nsnow,no',
  'event,forecaster,probability,forecast_time,close_time,outcome\nrain,cat,0.9,2026-01-10,2026-01-20,yes',
  'event,market,forecaster,probability\ncup,Oslo,ann,0.4\ncup,Bern,ann,0.6',
  'event,winner\ncup,Bern',
  'event,market,forecaster,probability,outcome\ncup,Oslo,bob,0.1,no\ncup,Bern,bob,0.9,yes',
  'question,forecaster,p25,p75\nriders,ann,100,300',
  'question,forecaster,p25,p75,actual\nriders,bob,200,400,250',
  'question,actual\nriders,250',
  hub('north', 2),
  hub('south', 7),
  'target,target_end_date,location,output_type,output_type_id,oracle_value\ncases,2026-01-17,AT,quantile,,6\ntrend,2026-01-17,AT,pmf,up,1',
];

async function scoresIn(client: Client) {
  const { rows } = await client.scores.leaderboard({});
  const { records } = await client.challenges.leaderboard({ filter: { shape: 'number' } });
  return [
    ...rows.map(({ forecaster, events, brier, pairedEvents }) => [forecaster, events, brier?.toFixed(9), pairedEvents]),
    ...records.map(({ forecaster, settled, wis }) => [forecaster.name.split(' ')[0], settled, wis?.mean]),
  ]
    .map((row) => row.join())
    .sort();
}

test.each([18, 22])(
  'in any order of imports and withdrawals, the files that stand give the scores (%d)',
  async (seed) => {
    const random = seededRandom(seed);
    const pick = (count: number) => Math.floor(random.uniform() * count);
    const { run, client } = importingWorkspace();
    const standing = new Map<number, string>();
    let imports = 0;
    for (let step = 0; step < 30; step++) {
      const number = [...standing.keys()][pick(standing.size * 3)];
      if (number) {
        await follow(client.pastImports.withdraw({ number }));
        standing.delete(number);
        continue;
      }
      const file = FILES[pick(FILES.length)]!;
      if ([...standing.values()].includes(file)) continue;
      const { imported, counts } = await run(file);
      if (imported && counts.newEntries > 0) standing.set(++imports, file);
    }
    const [scores, clean, reader] = [await scoresIn(client), importingWorkspace(), importingWorkspace()];
    for (const file of standing.values()) await clean.run(file);
    expect(scores).toEqual(await scoresIn(clean.client));
    expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
    await follow(client.tables.write({ directory: tempDirectory() }));
    const merge = await sharing(reader.client).merge(await sharing(client).send());
    expect(merge.verification.ok).toBe(true);
    expect(await follow(client.workspace.rebuild())).toMatchObject({ ok: true });
    for (const other of [client, reader.client]) expect(await scoresIn(other)).toEqual(scores);
  },
);
