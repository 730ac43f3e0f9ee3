import { rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { WORKER_FILE } from '../../electron/api/assets.ts';
import { localClient } from '../../electron/api/router.ts';
import { workerRunner } from '../../electron/platform/workers/pool.ts';
import { follow } from '../../shared/contract/progress.ts';
import { scoreSettings } from '../../shared/contract/scores.ts';
import { runCli } from '../support/cli.ts';
import { atHour, story } from '../support/ledger-story.ts';
import { testWorkspace } from '../support/workspace.ts';

const runTask = workerRunner(WORKER_FILE);
const inTurn: typeof runTask = (deps, name, input, options) =>
  runTask(deps, name, input, { ...options, isScoring: true });
const ALL = scoreSettings.parse({});

async function season(events: number, names = ['Ada', 'Bo']) {
  const told = story();
  const all = [];
  for (let index = 0; index < events; index++) {
    const one = await told.event(`e${index}`, 2, { category: index % 3 ? 'Sports' : 'Weather' });
    for (const hour of [0, 60, 90]) {
      const round = await one.round(hour, [{ yesAsk: 0.6, noAsk: 0.45 }, 0.3]);
      for (const [at, name] of names.entries()) await round.imported(name, [((index + at + hour) % 9) / 10, 0.2]);
    }
    await one.resolve({ a: index % 2 ? 'yes' : 'no', b: index % 5 ? 'no' : 'void' });
    all.push(one);
  }
  return { ...told, all, warm: localClient({ current: () => told.deps, runTask }) };
}

test('whatever was asked before, the warm worker gives what a fresh reading gives', async () => {
  const { warm, client } = await season(4);
  await client.derived.add({ name: 'Both', method: 'mean', members: ['Ada', 'Bo'] });
  for (const settings of [
    { filter: { forecasters: ['Ada'], categories: ['Weather'] } },
    {},
    { baseline: 'ask' as const },
    { seed: 2, minLeadHours: 24 },
    { common: true, filter: { from: atHour(50) } },
    { filter: { to: atHour(70) } },
    { filter: { horizons: ['6-12h' as const, '4d+' as const] } },
    {},
  ]) {
    const fresh = await client.scores.leaderboard(settings);
    expect(await warm.scores.leaderboard(settings)).toEqual(fresh);
  }
  const settings = { baseline: 'mid' as const };
  expect(await warm.compare.matrix(settings)).toEqual(await client.compare.matrix(settings));
  expect(await warm.analysis.skill({ settings })).toEqual(await client.analysis.skill({ settings }));
});

test('no kept score outlives a write by this process or another, a repair, or a move to another workspace', async () => {
  const { warm, client, all, directory } = await season(2);
  const seen = new Set<string>();
  async function expectNewScores() {
    const scores = await warm.scores.leaderboard({});
    expect(scores).toEqual(await client.scores.leaderboard({}));
    expect(seen).not.toContain(JSON.stringify(scores));
    seen.add(JSON.stringify(scores));
    return scores;
  }
  await expectNewScores();
  await (await all[0]!.round(50, [0.5, 0.5])).imported('Ada', [1, 1]);
  await expectNewScores();
  const derive = ['derive', 'add', 'Both', '--method', 'mean', '--of', 'Ada', 'Bo'];
  expect(await runCli(directory, derive)).toMatchObject({ code: 0 });
  const sound = await expectNewScores();

  // Neither the damage nor its repair adds an entry. The table is scored again from the damaged projection.
  new Database(join(directory, 'ledger.sqlite')).exec('UPDATE forecasts SET probabilities = zeroblob(16)').close();
  rmSync(join(directory, 'scores.sqlite'));
  await expectNewScores();
  await follow(client.workspace.rebuild());
  expect(await warm.scores.leaderboard({})).toEqual(sound);

  const [one, other] = [await season(1), await season(1, ['Cy', 'Di'])];
  expect(other.ledger.revision()).toBe(one.ledger.revision());
  await one.warm.scores.leaderboard({});
  expect(await other.warm.scores.leaderboard({})).toEqual(await other.board());
});

test('a request that is given up as it waits never starts, and one given up as it runs spoils no other', async () => {
  const { deps, board } = await season(2);
  const controller = new AbortController();
  const stages: string[] = [];
  const given = { signal: controller.signal, report: ({ stage }: { stage: string }) => void stages.push(stage) };
  const first = inTurn(deps, 'scores.leaderboard', { ...ALL, seed: 2 });
  const dropped = inTurn(deps, 'scores.leaderboard', { ...ALL, seed: 3 }, given).catch(String);
  const last = inTurn(deps, 'scores.leaderboard', ALL);
  controller.abort();
  expect(await first).toEqual(await board({ seed: 2 }));
  expect(await dropped).toMatch(/Cancelled/);
  expect(stages).toEqual([]);
  expect(await last).toEqual(await board());

  const running = new AbortController();
  const stopped = { signal: running.signal, report: () => running.abort() };
  await inTurn(deps, 'analysis.reliability', { settings: { ...ALL, baseline: 'mid' } }, stopped).catch(String);
  expect(await inTurn(deps, 'scores.leaderboard', { ...ALL, baseline: 'mid' })).toEqual(
    await board({ baseline: 'mid' }),
  );
});

test('the binned diagrams are those of the whole analysis', async () => {
  const { client } = await season(6);
  const { rows } = await client.analysis.calibration({ settings: {} });
  expect(rows).toHaveLength(3);
  expect((await client.analysis.reliability({ settings: {} })).rows).toMatchObject(rows);
});

test('the routes for first scores give the whole of them', async () => {
  const { client } = testWorkspace();
  await follow(client.imports.run({ path: join(import.meta.dirname, '../fixtures/imports/forecasts.csv') }));
  const board = await client.scores.leaderboard({});
  expect(board.rows).not.toEqual([]);
  expect(await client.scores.first({})).toEqual({ ...board, pending: false });
  const reliability = await client.analysis.reliability({ settings: {} });
  expect(await client.analysis.firstReliability({ settings: {} })).toEqual({ ...reliability, pending: false });
});
