import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measureArchive } from './archive.ts';
import { measureBundle } from './bundle.ts';
import { measureCalls, measureStart } from './calls.ts';
import { measureEntrants } from './entrants.ts';
import { against, floor, type Line, reckoner } from './measure.ts';
import { tableAsParquet } from './parquet.ts';
import { measureSite } from './site.ts';
import { measureSync } from './sync.ts';
import { measureTable } from './table.ts';
import { measureTables } from './tables.ts';
import { measureToday } from './today.ts';
import { measureWindow } from './window.ts';
import { writeTable, writeWideTable } from './workload.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { paper: { type: 'string' }, pages: { type: 'string', default: '1000000' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'reckoner-bench-'));
let made = values.paper;

/** The reference workspace, made on first use unless `--paper DIR` names one. */
function paper() {
  if (!made) reckoner((made = join(scratch, 'paper')), 'demo', '--size', 'paper');
  return made;
}

function table(seed = 1) {
  const path = join(scratch, 'table.csv');
  writeTable(path, seed);
  return path;
}

function command(name: 'score' | 'verify', ratio: number, megabytes = 250) {
  const workspace = paper();
  // Both are timed with the table of scores in place. The part `table` times making it.
  reckoner(workspace, 'score');
  return [
    against(
      name,
      () => reckoner(workspace, name),
      () => floor(name, join(workspace, 'ledger.sqlite')),
      5,
      { ratio, megabytes },
    ),
  ];
}

async function* tenTimes(): AsyncGenerator<Line> {
  const workspace = join(scratch, 'ten');
  const imports = [reckoner(workspace, 'import', table(1))];
  const once = { import: imports[0]!, score: reckoner(workspace, 'score'), verify: reckoner(workspace, 'verify') };
  for (let seed = 2; seed <= 10; seed++) imports.push(reckoner(workspace, 'import', table(seed)));
  const all = {
    seconds: imports.reduce((sum, one) => sum + one.seconds, 0),
    megabytes: Math.max(...imports.map((one) => one.megabytes)),
  };
  const tenfold = { import: all, score: reckoner(workspace, 'score'), verify: reckoner(workspace, 'verify') };
  yield* (['import', 'score', 'verify'] as const).map((work) => {
    const { seconds, megabytes } = tenfold[work];
    const ratio = seconds / once[work].seconds;
    return {
      work,
      result: `${ratio.toFixed(1)}× the time (${seconds.toFixed(1)} s), ${megabytes} MB`,
      target: '12×, 3,000 MB',
      isMet: ratio <= 12 && megabytes <= 3000,
    };
  });
  yield* measureTable(workspace, scratch, true);
  yield* measureWindow(workspace, scratch);
}

const PARTS: Record<string, () => Line[] | Promise<Line[]> | AsyncIterable<Line>> = {
  score: () => command('score', 1.2, 200),
  table: () => measureTable(paper(), scratch),
  verify: () => command('verify', 5),
  async *import() {
    const path = table();
    let run = 0;
    const importing =
      (...given: string[]) =>
      () =>
        reckoner(join(scratch, `imported-${run++}`), 'import', ...given);
    yield against('import', importing(path), () => floor('import', path), 3, { ratio: 0.5, megabytes: 500 });
    const byCpu =
      (...given: string[]) =>
      () => {
        const measured = importing(...given)();
        return { ...measured, seconds: measured.cpuSeconds };
      };
    const wide = join(scratch, 'wide.csv');
    const columns = ['--map', `probability=${writeWideTable(wide, 1).join('+')}`];
    yield against('wide against long, by CPU time', byCpu(wide, ...columns), byCpu(path), 3, {
      ratio: 1,
      megabytes: 500,
    });
    const parquet = await tableAsParquet(path, join(scratch, 'table.parquet'));
    yield against('Parquet against CSV, by CPU time', byCpu(parquet), byCpu(path), 3, { ratio: 1, megabytes: 500 });
  },
  bundle: () => measureBundle(paper(), scratch),
  tables: () => measureTables(paper(), scratch),
  calls: () => measureCalls(scratch, 1000, 16),
  cluster: () => measureCalls(scratch, 10_240, 256),
  sync: () => measureSync(scratch),
  today: () => measureToday(scratch),
  site: () => measureSite(scratch),
  entrants: () => measureEntrants(scratch),
  start: () => measureStart(scratch),
  window: () => measureWindow(paper(), scratch, table()),
  ten: tenTimes,
  archive: () => measureArchive(scratch, Number(values.pages)),
};

try {
  console.log(
    `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`,
  );
  for (const part of positionals.length > 0
    ? positionals
    : Object.keys(PARTS).filter((name) => !['ten', 'archive'].includes(name))) {
    if (!PARTS[part]) throw new Error(`No part "${part}". Choose from: ${Object.keys(PARTS).join(', ')}`);
    console.log(`\n${part}`);
    // Each line is printed as it comes, so that a later failure does not cost the minutes before it.
    for await (const { work, result, target, isMet } of await PARTS[part]())
      console.log(`  ${work.padEnd(38)} ${result.padEnd(42)} target ${target}${isMet ? '' : ' (missed)'}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
