import { cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { localClient } from '../../electron/api/router.ts';
import { readEntry } from '../../electron/ledger/entries.ts';
import type { Ledger } from '../../electron/ledger/ledger.ts';
import { workerRunner } from '../../electron/platform/workers/pool.ts';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { SCORES_FILE } from '../../electron/scoring/table/store.ts';
import { type Line, median, ROOT, reckoner } from './measure.ts';

const RUNS = 9;
/** About what a run of 16 calls at a time writes between two refreshes. */
const FORECASTS_A_REFRESH = 16;

/** Answers anew the rounds of as many different events, each of which must then be scored again. */
function writeForecasts(ledger: Ledger, run: number) {
  const sql = 'SELECT min(seq) AS seq FROM forecasts GROUP BY event LIMIT ? OFFSET ?';
  const earlier = ledger.db.all<{ seq: number }>(sql, FORECASTS_A_REFRESH, run * FORECASTS_A_REFRESH);
  return ledger.write((tx) => {
    const forecaster = tx.append('forecaster', { name: 'Newcomer', type: 'imported' }).id;
    for (const { seq } of earlier) {
      const { round, probabilities } = readEntry(tx, seq, 'forecast').body;
      tx.append('forecast', { forecaster, round, probabilities });
    }
  });
}

async function timed(work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function line(work: string, times: number[], limit?: number): Line {
  const result = `${median(times).toFixed(0)} ms (slowest ${Math.max(...times).toFixed(0)} ms)`;
  return { work, result, target: limit ? `${limit} ms` : 'none', isMet: median(times) <= (limit ?? Infinity) };
}

/** From request to reply through the built worker, on a copy. A first visit starts a worker and reads the stored table. */
export async function* measureTable(original: string, scratch: string, isTenfold = false): AsyncGenerator<Line> {
  const workspace = join(scratch, 'table');
  rmSync(workspace, { recursive: true, force: true });
  cpSync(original, workspace, { recursive: true, filter: (path) => !path.endsWith(SCORES_FILE) });
  const { seconds, megabytes } = reckoner(workspace, 'score');
  const stored = (statSync(join(workspace, SCORES_FILE)).size / 2 ** 20).toFixed(0);
  const result = `${seconds.toFixed(1)} s, ${megabytes} MB; the file takes ${stored} MB`;
  yield { work: 'score, with no table yet', result, target: 'none', isMet: true };

  const deps = openWorkspace(workspace);
  const newClient = () =>
    localClient({ current: () => deps, runTask: workerRunner(pathToFileURL(join(ROOT, 'dist/main/worker.js'))) });
  const client = newClient();
  const first = isTenfold ? 1500 : undefined;
  yield line('first leaderboard', [await timed(() => client.scores.leaderboard({}))], first);
  yield line(
    'first binned calibration',
    [await timed(() => newClient().analysis.calibration({ settings: {} }))],
    first,
  );
  const repeated = async (work: () => Promise<unknown>, before?: (run: number) => Promise<unknown>) => {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      await before?.(run);
      times.push(await timed(work));
    }
    return times;
  };
  yield line('another baseline, to the reply', await repeated(() => client.scores.leaderboard({ baseline: 'mid' })));
  const refreshes = await repeated(
    () => client.scores.leaderboard({}),
    (run) => writeForecasts(deps.ledger, run),
  );
  yield line('refresh while a run writes', refreshes, isTenfold ? undefined : 100);
  yield line('every pair', [await timed(() => client.compare.matrix({}))]);
  deps.ledger.close();
}
