import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { follow } from '../../shared/contract/progress.ts';
import { challengeBench } from '../integration/challenges/setup.ts';
import { addEvent, modelBench } from '../support/forecasting.ts';
import { saved } from '../support/imports.ts';
import { manualClock, tempDirectory, testWorkspace } from '../support/workspace.ts';
import { tableOf } from './inputs.ts';
import type { WorkName } from './work.ts';

async function withEvents(count: number) {
  const workspace = testWorkspace({ clock: manualClock() });
  for (let index = 0; index < count; index++) await addEvent(workspace.ledger, String(index));
  return workspace;
}

function closed({ ledger, directory }: ReturnType<typeof testWorkspace>) {
  ledger.close();
  return directory;
}

/** For each kind of work, makes the folder that it starts from. */
export const SCENES: Record<WorkName, () => Promise<string>> = {
  creation: async () => tempDirectory(),
  migration: async () => closed(await withEvents(20)),
  async import() {
    const directory = closed(await withEvents(2));
    writeFileSync(join(directory, 'table.csv'), tableOf(40));
    return directory;
  },
  async forecasting() {
    const bench = await modelBench(undefined, { events: 8, concurrency: 3 });
    await bench.start();
    return closed(bench);
  },
  async settlement() {
    const bench = await challengeBench();
    writeFileSync(join(bench.directory, 'prices.csv'), 'date,gold\n2026-03-01,1300\n2026-03-02,1400\n');
    for (let index = 0; index < 6; index++) {
      const source = { kind: 'csv', file: 'prices.csv', series: 'gold' } as const;
      const id = await bench.publish({ title: `Which way, ${index}?`, source });
      await bench.enter('ada', id, { direction: 'bullish', confidence: 0.8 });
    }
    return closed(bench);
  },
  async merge() {
    const directory = closed(await withEvents(2));
    const { client } = await withEvents(3);
    await follow(client.imports.run({ path: saved(tableOf(10)) }));
    await follow(client.bundles.export({ path: join(directory, 'sent.reckoner') }));
    return directory;
  },
};
