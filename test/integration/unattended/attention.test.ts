import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runInline } from '../../../electron/api/features.ts';
import { serveHttp } from '../../../electron/api/http.ts';
import { type Service, takePass } from '../../../electron/platform/scheduler/scheduler.ts';
import { tendAlerts } from '../../../electron/today/alerts/service.ts';
import { healthOf } from '../../../electron/today/attention/health.ts';
import { attentionService } from '../../../electron/today/attention/service.ts';
import { startServer } from '../../support/http.ts';
import { answerFor, type Script } from '../../support/model-server.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { arenaBench, DOLLAR_A_CALL, hour } from '../arena/setup.ts';
import { commandSettings } from '../commands/setup.ts';

async function bench(script?: Script) {
  const hook = await startServer(() => ({ body: 'ok' }));
  onTestFinished(hook.close);
  const arena = await arenaBench({ script, env: { RECKONER_WEBHOOK_URL: hook.url } });
  const context = { ...arena.options, signal: new AbortController().signal };
  const service = attentionService(arena.deps);
  return {
    ...arena,
    context,
    service,
    /** Looks at each of these hours, and gives the headings that reached the webhook meanwhile. */
    async look(hours: number[], deps = arena.deps, own = service) {
      for (const one of hours) {
        arena.moveTo(one);
        await own.pass(context);
        await tendAlerts(deps, context).catch(() => {});
      }
      const texts = hook.requests.splice(0).flatMap(({ body }) => JSON.parse(body).text.split('\n\n'));
      return texts.map((text: string) => text.split('\n')[0]);
    },
    missed: async () =>
      (await arena.show()).activity.flatMap(({ kind, message }) => (kind === 'dropped' ? message : [])),
  };
}

test('a missing key is told once, through restarts and beside a process that has the key, and so is its end', async () => {
  const { add, client, deps, models, look } = await bench();
  await client.forecasters.save({ name: 'A. B', settings: models.settings(), price: DOLLAR_A_CALL, keyEnv: 'KEY' });
  await add({ forecasters: ['model', 'A. B'] });
  expect(await look([0, 0.1])).toEqual(['Needs attention: Main: "A. B" has no key']);
  expect(healthOf(deps).state).toBe('attention');
  const withKey = { ...deps, env: { ...deps.env, KEY: 'made-up' } };
  const other = attentionService(withKey);
  expect(await look([0.2], withKey, other)).toEqual([]);
  expect(await look([5], deps, attentionService(deps))).toEqual([]);
  expect(await look([5.1, 5.2, 6], withKey, other)).toEqual(['Cleared: Main: "A. B" has no key']);
});

test('an arena whose only model refuses is failing until a call gets through', async () => {
  let refusals = 0;
  let isRefusing = true;
  const { add, venues, runAt, look, deps } = await bench((request) =>
    isRefusing ? { status: 401, body: { error: { message: `Bad key, request ${++refusals}` } } } : answerFor(request),
  );
  for (const close of [20, 200]) venues.addEvent('kalshi', { close: hour(close) });
  await add();
  await runAt(0);
  expect(await look([0.1])).toEqual([
    'Needs attention: Main: The last call to "model" failed',
    'Needs attention: Main: A round or challenge was missed in the last day',
  ]);
  await runAt(11);
  expect([await look([11.1]), healthOf(deps).state]).toEqual([[], 'failing']);
  isRefusing = false;
  await runAt(16);
  expect([await look([16.1]), healthOf(deps).state]).toEqual([
    ['Cleared: Main: The last call to "model" failed'],
    'attention',
  ]);
});

test('an arena whose rounds all come to nothing is failing', async () => {
  const { add, venues, runAt, look, deps } = await bench(() => 'No idea.');
  for (const close of [20, 21, 22]) venues.addEvent('kalshi', { close: hour(close) });
  await add();
  await runAt(0);
  expect(await look([0.1])).toContain('Needs attention: Main: Nobody gives a forecast');
  expect(healthOf(deps).state).toBe('failing');
});

test('a short outage is not told, and one that lasts until rounds are overdue is failing', async () => {
  const { add, venues, runAt, look, deps } = await bench();
  venues.addEvent('kalshi', { close: hour(40) });
  await add({ venues: ['kalshi'] });
  await runAt(0);
  venues.fail({ status: 500 });
  await runAt(20.1);
  expect(await look([20.2, 20.4])).toEqual([]);
  expect(await look([20.8])).toEqual(['Needs attention: Main: Kalshi is out']);
  expect(await look([21.1, 21.4])).toEqual(['Needs attention: Main: Rounds are overdue']);
  expect(healthOf(deps).state).toBe('failing');
  venues.recover();
  await runAt(22);
  expect([(await look([22.1])).length, healthOf(deps).state]).toEqual([2, 'ok']);
});

test('rounds that wait for a spent budget are not overdue', async () => {
  const { add, venues, runAt, look, deps } = await bench();
  for (const close of [100, 101, 102]) venues.addEvent('kalshi', { close: hour(close) });
  venues.addEvent('kalshi', { close: hour(10) });
  await add({ dailyBudgetUsd: 2 });
  await runAt(0);
  expect(await look([0.5])).toEqual(["Needs attention: Main: Today's budget is spent"]);
  await runAt(2, 6);
  await look([7, 8]);
  expect(healthOf(deps).state).toBe('attention');
});

test('rounds and challenges that fell in downtime are noted as missed, once', async () => {
  const { add, venues, runAt, missed } = await bench();
  for (const close of [60, 100]) venues.addEvent('kalshi', { close: hour(close) });
  const rounds = { kind: 'horizons' as const, hoursBefore: [48, 24, 6] };
  await add({ rounds, templates: ['btc'] });
  await runAt(0, 80, 81);
  expect((await missed()).reverse()).toEqual([
    'Its deadline passed before the arena could ask.',
    'Missed 3 rounds, due from 2026-03-01 12:00 UTC to 2026-03-03 06:00 UTC.',
    'Bitcoin: Missed 2 challenges, due from 2026-03-03 00:00 UTC to 2026-03-04 00:00 UTC.',
    'Missed 1 round, due at 2026-03-03 04:00 UTC.',
  ]);
  await runAt(82);
  expect(await missed()).toHaveLength(4);
});

test('an event that was decided early in downtime missed no round after that', async () => {
  const { add, venues, runAt, moveTo, missed } = await bench();
  const event = venues.addEvent('kalshi', { close: hour(60) });
  await add();
  await runAt(0);
  moveTo(35);
  event.settle('Alpha');
  venues.fail({ status: 500 });
  await runAt(70);
  venues.recover();
  await runAt(71);
  expect(await missed()).toEqual([expect.stringMatching(/^Missed 1 round, due at 2026-03-02 06:00/)]);
});

test('a ledger that takes no write is told without it, once', async () => {
  const { add, look, deps, venues, runAt } = await bench();
  venues.addEvent('kalshi');
  await add();
  await runAt(0);
  // A clock that is a century ahead stops all writing.
  expect(await look([876_000, 876_001])).toEqual(['Needs attention: Nothing can be recorded']);
  expect(healthOf(deps).state).toBe('failing');
  expect(await look([1, 1.5])).toEqual(['Cleared: Nothing can be recorded']);
  expect(healthOf(deps).state).toBe('ok');
});

test('a sandbox that does not work is told', { skip: process.platform !== 'linux' }, async () => {
  const { add, client, look, models } = await bench();
  const folder = tempDirectory();
  writeFileSync(join(folder, 'agent.mjs'), '');
  await client.forecasters.save({
    name: 'own',
    settings: commandSettings(),
    launch: { folder, path: '' },
    price: DOLLAR_A_CALL,
  });
  await add({ forecasters: ['own'] });
  expect([await look([0]), models.calls]).toEqual([
    ['Needs attention: Main: Command agents run outside their sandbox'],
    [],
  ]);
});

test('/health gives anyone the state, and the owner the causes', async () => {
  const { deps, context, service, client } = await bench();
  const server = await serveHttp({ current: () => deps, runTask: runInline }, 0);
  onTestFinished(server.close);
  async function ask(token = '') {
    const response = await fetch(new URL('/health', server.url), { headers: { authorization: `Bearer ${token}` } });
    return [response.status, await response.json()];
  }
  expect(await ask()).toEqual([503, { state: 'starting' }]);
  await service.pass(context);
  expect(await ask()).toEqual([200, { state: 'ok' }]);

  const ended = Promise.withResolvers<void>();
  const slow: Service = { heldUp: 'It is held up', everyMs: 1, longestPassMs: 0, pass: () => ended.promise };
  const pass = takePass(deps, slow, context);
  await service.pass(context);
  expect(await ask((await client.agents.add({ name: 'Entrant' })).token)).toEqual([503, { state: 'failing' }]);
  expect(await ask(server.token)).toMatchObject([503, { causes: [{ body: expect.stringContaining('stuck') }] }]);
  ended.resolve();
  await pass;
  await service.pass(context);
  expect(await ask(server.token)).toEqual([200, { state: 'ok', causes: [] }]);
});
