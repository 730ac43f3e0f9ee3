import { expect, test, vi } from 'vitest';
import { runInline } from '../../electron/api/features.ts';
import { servicesOf } from '../../electron/api/services.ts';
import type { Fetch } from '../../electron/platform/dependencies.ts';
import type { Notify } from '../../electron/platform/scheduler/scheduler.ts';
import { follow } from '../../shared/contract/progress.ts';
import { isSimulated } from '../../shared/model/event-key.ts';
import { DAY } from '../../shared/model/time.ts';
import { DEMO } from '../../shared/presentation/demo.ts';
import { manualClock, testWorkspace } from '../support/workspace.ts';

test('the demo shows everything as simulated, by real verdicts and with no request, and still does a month later', async () => {
  const clock = manualClock();
  const fetch = vi.fn<Fetch>();
  const { client, ledger, deps } = testWorkspace({
    clock,
    fetch,
    env: { RECKONER_WEBHOOK_URL: 'http://127.0.0.1/hook' },
  });
  const notify = vi.fn<Notify>();
  const services = await servicesOf(deps, runInline);
  async function workInBackground() {
    for (const service of services) await service.pass({ signal: new AbortController().signal, notify });
  }
  await follow(client.workspace.simulate({}));
  expect(ledger.db.column<string>('SELECT key FROM events').filter((key) => !isSimulated(key))).toEqual([]);
  expect(ledger.db.column('SELECT DISTINCT standing FROM forecasts')).toEqual(['simulated']);
  expect(await client.forecasters.list(), 'nothing can be asked').toEqual([]);

  const verdicts = async () => {
    const { rows } = await client.scores.leaderboard({});
    const of = (name: string) => rows.find(({ label }) => label === name)!;
    expect(of('Sim Placebo').evidence?.gap).toBeLessThan(0);
    return ['Sim Sharp', 'Sim Placebo', 'Sim Noisy'].map((name) => of(name).verdict);
  };
  const reasons = async () => (await client.today.queue({})).items.map(({ reasons: [first] }) => first!.kind);
  expect(await verdicts()).toEqual(['better', 'unclear', 'worse']);
  expect(await reasons()).toEqual(['moved', 'rule', 'models', 'stale', 'settled', 'settled', 'closing']);
  expect(await client.studies.results({ name: DEMO.experiment })).toMatchObject({
    differences: expect.arrayContaining([expect.objectContaining({ category: null, verdict: 'better' })]),
  });
  const { records } = await client.challenges.records();
  expect(new Set(records.map(({ shape, settled }) => `${shape} ${settled}`))).toEqual(
    new Set(['direction 40', 'number 40']),
  );
  const [head] = await client.traces.list({ event: `simulated:${DEMO.tracedId}` });
  const { trials } = await client.traces.get({ id: head!.id });
  expect(trials[0]!.steps.map(({ tool }) => tool)).toEqual([null, 'search', null, 'read', null]);
  const { positions } = await client.claims.positions();
  expect(positions.map(({ status, mark }) => (mark ? 'marked' : status)).sort()).toEqual([
    'marked',
    'marked',
    'settled',
    'settled',
  ]);

  const { id: position } = positions.find(({ mark }) => mark)!;
  expect(await client.claims.exitPosition({ position, nonce: 'a'.repeat(32) })).toMatchObject({ status: 'sold' });
  await workInBackground();

  clock.advance(35 * DAY);
  await workInBackground();
  expect([fetch.mock.calls, notify.mock.calls]).toEqual([[], []]);
  expect(await verdicts()).toEqual(['better', 'unclear', 'worse']);
  expect(await reasons()).toEqual(['moved', 'rule', 'due', 'stale', 'stale']);
});
