import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyLedger } from '../../../electron/ledger/verify.ts';
import { runServices } from '../../../electron/platform/scheduler/scheduler.ts';
import { challengeService } from '../../../electron/questions/challenges/service.ts';
import { settleDue } from '../../../electron/questions/challenges/settle.ts';
import { DAY, HOUR, MINUTE } from '../../../shared/model/time.ts';
import type { Rule } from '../../../shared/shapes/index.ts';
import { FRED_KEY } from '../../support/feed-server.ts';
import { BULLISH, challengeBench, DEADLINE, MANUAL, SETTLES, WINDOW_END } from './setup.ts';

const band = (boundary: 'neutral' | 'move'): Rule => ({
  shape: 'direction',
  reference: { value: '1300' },
  bandPercent: '0.30',
  boundary,
});
const above = (boundary: 'yes' | 'no'): Rule => ({ shape: 'binary', threshold: { value: '1303.90', boundary } });
const cut = (boundary: 'lower' | 'upper'): Rule => ({
  shape: 'category',
  categories: ['low', 'mid', 'high'],
  ordered: true,
  cuts: { values: ['1300', '1303.9'], boundary },
});
const YAHOO = { fallbacks: [{ kind: 'yahoo' as const, series: 'BTC-USD' }] };

test.each([
  [1303.9, 'neutral', band('neutral')],
  [1303.9, 'bullish', band('move')],
  [1303.91, 'bullish', band('neutral')],
  [1296.1, 'neutral', band('neutral')],
  [1296.1, 'bearish', band('move')],
  [1303.9, 'yes', above('yes')],
  [1303.9, 'no', above('no')],
  [1303.9, 'high', cut('upper')],
  [1303.9, 'mid', cut('lower')],
  [1299, 'low', cut('upper')],
])('a close of %s settles as %s, with the boundary going to its owner', async (close, outcome, rule) => {
  const { publish, closeAt, settleAt } = await challengeBench();
  const id = await publish({ rule });
  closeAt(close);
  expect((await settleAt(SETTLES, id)).settlement).toMatchObject({ outcome, value: String(close), by: 'rule' });
});

test('a setting changed after publication touches neither the rule nor where it is read from', async () => {
  const { publish, api, client, env, feeds, closeAt, settleAt } = await challengeBench();
  const id = await publish({ retryHours: undefined });
  const before = await api.get({ id });
  delete env.RECKONER_COINBASE_URL;
  await client.services.setUrl({ id: 'coinbase', url: `${feeds.url}/yahoo` });
  await api.configure({ retryHours: 0 });
  expect(await api.get({ id })).toEqual({ ...before, retryHours: 72 });
  expect((await settleAt(SETTLES, id)).status).toBe('due');
  closeAt(1200);
  expect((await api.settle({ id })).settlement).toMatchObject({ outcome: 'bearish', reference: '1300' });
  expect(JSON.parse((await api.evidence({ id }))[0]!.text!)).toContainEqual([1772409600, 1, 2, 3, 1200, 4]);
});

test('nothing settles early, or on a bar that may still be forming', async () => {
  const { publish, feeds, settleAt, closeAt, api } = await challengeBench();
  const id = await publish();
  const gold = await publish({ source: { kind: 'yahoo', series: 'GC=F' }, retryHours: 0 });
  feeds.setCloses('coinbase', 'BTC-USD', { '2026-03-01': 1300, '2026-03-02': 1500 });
  feeds.setCloses('yahoo', 'GC=F', { '2026-03-01': 1300, '2026-03-02': 1303.9, '2026-03-03': 1 });
  await expect(settleAt(DEADLINE, id)).rejects.toThrow('settles from');
  expect((await settleAt(SETTLES, id)).waiting!.problem).toContain('may still be forming');
  // It is still 2 March in New York.
  expect(await api.settle({ id: gold })).toMatchObject({
    status: 'due',
    waiting: { problem: 'The bar of 2026-03-02 is not finished.' },
  });
  closeAt(1300);
  expect((await api.settle({ id })).settlement!.outcome).toBe('neutral');
  expect((await settleAt('2026-03-03T05:00:00Z', gold)).settlement).toMatchObject({
    value: '1303.9',
    outcome: 'neutral',
  });
});

test('missing data is retried, and the fallback is used only after the window, for the value and its reference', async () => {
  const { publish, feeds, clock, deps, api } = await challengeBench();
  const id = await publish(YAHOO);
  feeds.setCloses('coinbase', 'BTC-USD', { '2026-03-01': 1300, '2026-03-03': 1 });
  feeds.setCloses('yahoo', 'BTC-USD', { '2026-03-01': 1310, '2026-03-02': 1305.1, '2026-03-03': 1 });
  clock.set(SETTLES);
  for (const minutes of [1, 5, 0]) {
    expect(await settleDue(deps)).toEqual([]);
    clock.advance(minutes * MINUTE);
  }
  expect(feeds.requests.map(({ url }) => url.pathname.split('/')[1])).toEqual(['coinbase', 'coinbase']);
  clock.set(WINDOW_END);
  expect(await settleDue(deps)).toEqual([id]);
  expect((await api.get({ id })).settlement).toMatchObject({
    outcome: 'bearish',
    reference: '1310',
    value: '1305.1',
    how: expect.stringContaining('the fallback'),
  });
  expect((await api.evidence({ id })).map(({ problem }) => problem)).toEqual([
    null,
    'Coinbase has no close of BTC-USD for 2026-03-02.',
  ]);
});

test('with no value from any source, the challenge is cancelled unscored', async () => {
  const { publish, enter, feeds, settleAt, api, ledger } = await challengeBench();
  const id = await publish(YAHOO);
  await enter('ada', id, BULLISH);
  feeds.setCloses('coinbase', 'BTC-USD', {});
  feeds.setCloses('yahoo', 'BTC-USD', { '2026-03-01': 1310, '2026-03-02': null, '2026-03-03': 1 });
  expect((await settleAt('2026-03-04T00:14:59.999Z', id)).status).toBe('due');
  expect(await settleAt(WINDOW_END, id)).toMatchObject({ status: 'cancelled', submissions: [{ score: null }] });
  expect(await api.evidence({ id })).toHaveLength(2);
  expect((await api.records()).records).toMatchObject([{ cancelled: 1, settled: 0, accuracy: null }]);
  expect(verifyLedger(ledger, () => {}).problems).toEqual([]);
});

test('an error cancels only once it has lasted a whole window, and being offline never does', async () => {
  const { publish, feeds, settleAt, api, clock } = await challengeBench();
  const [failing, offline] = [await publish(), await publish({ title: 'Offline' })];
  feeds.answer('coinbase', { status: 500, body: {} });
  expect((await settleAt(WINDOW_END, failing)).status).toBe('due');
  await api.settle({ id: offline });
  clock.advance(DAY);
  expect((await api.settle({ id: failing })).status).toBe('cancelled');
  await feeds.close();
  expect((await api.settle({ id: offline })).waiting!.problem).toContain('could not be reached');
  expect((await api.cancel({ id: offline, reason: 'The feed is gone' })).settlement!.how).toBe('Cancelled by a person');
});

test('one error after downtime does not cancel a challenge whose source was only late', async () => {
  const { publish, feeds, settleAt } = await challengeBench();
  const id = await publish();
  feeds.setCloses('coinbase', 'BTC-USD', {});
  await settleAt(SETTLES, id);
  feeds.answer('coinbase', { status: 500, body: {} });
  expect((await settleAt(WINDOW_END, id)).status).toBe('due');
});

test('after downtime a failing source is retried for an hour before its fallback settles, or the owner cancels', async () => {
  const { publish, feeds, settleAt, api } = await challengeBench();
  const [id, dropped] = [await publish(YAHOO), await publish({ ...YAHOO, title: 'Going badly' })];
  feeds.answer('coinbase', { status: 500, body: {} });
  feeds.setCloses('yahoo', 'BTC-USD', { '2026-03-01': 1310, '2026-03-02': 1305.1, '2026-03-03': 1 });
  expect((await settleAt(WINDOW_END, id)).status).toBe('due');
  await expect(api.cancel({ id: dropped, reason: 'Oh no' })).rejects.toThrow('has been settled');
  expect((await settleAt('2026-03-04T01:16:00Z', id)).settlement!.how).toContain('the fallback');
});

test("one source's outage never counts against another", async () => {
  const { publish, feeds, settleAt, directory } = await challengeBench();
  const file = { kind: 'csv', file: 'prices.csv', series: 'close' } as const;
  const [id, third] = [await publish(YAHOO), await publish({ fallbacks: [...YAHOO.fallbacks, file] })];
  writeFileSync(join(directory, file.file), 'date,close\n2026-03-01,1300\n2026-03-02,1400\n');
  for (const feed of ['coinbase', 'yahoo'] as const) feeds.answer(feed, { status: 403, body: {} });
  for (const at of [SETTLES, WINDOW_END]) {
    for (const one of [id, third]) expect((await settleAt(at, one)).status).toBe('due');
  }
  expect((await settleAt('2026-03-04T01:15:00Z', third)).settlement!.how).toContain('prices.csv');
  expect((await settleAt('2026-03-05T00:14:00Z', id)).status).toBe('due');
  expect((await settleAt('2026-03-05T00:15:00Z', id)).status).toBe('cancelled');
});

test("a fallback's outage does not make the source give way at its own first error", async () => {
  const { publish, feeds, settleAt } = await challengeBench();
  const id = await publish(YAHOO);
  feeds.setCloses('coinbase', 'BTC-USD', {});
  feeds.answer('yahoo', { status: 403, body: {} });
  await settleAt(WINDOW_END, id);
  feeds.answer('coinbase', { status: 403, body: {} });
  expect((await settleAt('2026-03-06T00:00:00Z', id)).waiting).toMatchObject({
    tries: 2,
    problem: expect.not.stringContaining('Yahoo'),
  });
});

test('one bad answer after a whole window offline cancels nothing', async () => {
  const { publish, feeds, settleAt, deps, clock } = await challengeBench();
  const id = await publish();
  clock.set(SETTLES);
  await settleDue({ ...deps, fetch: () => Promise.reject(new TypeError('fetch failed')) });
  feeds.answer('coinbase', { body: '<html>Sign in to this network</html>' });
  expect(await settleAt('2026-03-06T00:00:00Z', id)).toMatchObject({ status: 'due', waiting: { tries: 2 } });
});

test('BLS is asked at most every three hours, as a fallback too', async () => {
  const { publish, feeds, deps, clock } = await challengeBench();
  await publish({
    period: '2026-02-01',
    rule: { shape: 'number', scale: 1 },
    source: { kind: 'fred', series: 'UNRATE' },
    fallbacks: [{ kind: 'bls', series: 'lns14000000' }],
  });
  feeds.answer('bls', { body: { status: 'REQUEST_NOT_PROCESSED' } });
  clock.set(WINDOW_END);
  for (let hour = 0; hour < 4; hour++, clock.advance(HOUR)) await settleDue(deps);
  const asked = feeds.requests.filter(({ url }) => url.pathname.startsWith('/bls'));
  expect(asked.map(({ body }) => JSON.parse(body).seriesid)).toEqual([['LNS14000000'], ['LNS14000000']]);
});

test('a reference that Coinbase could never give is refused at publication', async () => {
  const { publish } = await challengeBench();
  const rule = { ...band('neutral'), reference: { period: '2025-03-02' } } as Rule;
  await expect(publish({ rule })).rejects.toThrow('over 290 days earlier');
});

test('the owner cannot drop a challenge that is going badly', async () => {
  const { publish, clock, api, closeAt } = await challengeBench();
  const id = await publish();
  clock.set(DEADLINE);
  await expect(api.cancel({ id, reason: 'Oh no' })).rejects.toThrow('until its retry window ends');
  clock.set(WINDOW_END);
  await expect(api.settleByHand({ id, value: '1', reference: '1', evidence: 'Trust me' })).rejects.toThrow(
    'Only its feeds',
  );
  closeAt(1000);
  await expect(api.cancel({ id, reason: 'Oh no' })).rejects.toThrow('has been settled');
});

test('a revised release changes nothing: payrolls take both months from the first vintage', async () => {
  const { api, feeds, settleAt } = await challengeBench();
  const [payrolls, rate] = [
    await api.publish({ template: 'payrolls' }),
    await api.publish({ template: 'unemployment' }),
  ];
  feeds.release('PAYEMS', '2026-03-06', { '2026-02-01': '159000' });
  feeds.release('PAYEMS', '2026-04-03', { '2026-02-01': '158950', '2026-03-01': '159100' });
  feeds.release('PAYEMS', '2026-05-08', { '2026-02-01': '158900', '2026-03-01': '159300', '2026-04-01': '159400' });
  feeds.release('UNRATE', '2026-04-03', { '2026-03-01': '4.3' });
  feeds.release('UNRATE', '2026-05-08', { '2026-03-01': '4.5' });
  expect((await settleAt('2026-05-09T00:00:00Z', payrolls.id)).settlement!.value).toBe('150');
  expect((await api.settle({ id: rate.id })).settlement!.value).toBe('4.3');
  expect(JSON.stringify([await api.get({ id: rate.id }), await api.evidence({ id: rate.id })])).not.toContain(FRED_KEY);
});

test.each([
  // The first releases alone, 100 then 104, would say bullish.
  [undefined, '105', '104', 'bearish'],
  [true, '-5', '-1', 'bullish'],
] as const)(
  'a FRED direction takes its reference from the vintage of its value (change: %s)',
  async (change, reference, value, outcome) => {
    const { publish, feeds, settleAt } = await challengeBench();
    const id = await publish({
      period: '2026-02-01',
      rule: { ...band('neutral'), reference: { period: '2026-01-01' } } as Rule,
      source: { kind: 'fred', series: 'INDEX', change },
    });
    feeds.release('INDEX', '2026-02-06', { '2025-12-01': '110', '2026-01-01': '100' });
    feeds.release('INDEX', '2026-03-06', { '2026-01-01': '105', '2026-02-01': '104' });
    feeds.release('INDEX', '2026-04-03', { '2025-12-01': '1', '2026-01-01': '90', '2026-02-01': '120' });
    expect((await settleAt('2026-04-04T00:00:00Z', id)).settlement).toMatchObject({ reference, value, outcome });
  },
);

test('without a FRED key BLS settles a month while it is the latest, and never a revised one', async () => {
  const { api, env, feeds, settleAt } = await challengeBench();
  delete env.FRED_API_KEY;
  const [payrolls, rate] = [
    await api.publish({ template: 'payrolls' }),
    await api.publish({ template: 'unemployment' }),
  ];
  feeds.release('CES0000000001', '2026-04-03', { '2026-02-01': '158950', '2026-03-01': '158900' });
  expect((await settleAt('2026-04-03T13:00:00Z', payrolls.id)).settlement!.value).toBe('-50');
  feeds.release('LNS14000000', '2026-05-08', { '2026-03-01': '4.5', '2026-04-01': '4.6' });
  expect((await settleAt('2026-05-09T00:00:00Z', rate.id)).waiting!.problem).toMatch(
    /may have revised it.*FRED needs a free key/,
  );
  await api.setKey({ feed: 'fred', key: FRED_KEY });
  feeds.release('UNRATE', '2026-04-03', { '2026-03-01': '4.3' });
  expect((await api.settle({ id: rate.id })).settlement!.value).toBe('4.3');
});

test('a figure that was out before the deadline cancels the challenge', async () => {
  const { api, feeds, settleAt } = await challengeBench();
  const { id } = await api.publish({ template: 'unemployment', releaseDay: '2026-04-10' });
  feeds.release('UNRATE', '2026-04-03', { '2026-03-01': '4.3' });
  expect((await settleAt('2026-04-10T13:00:00Z', id)).settlement!.reason).toBe(
    'The value was public before the deadline.',
  );
});

test('a refusal never shows a key', async () => {
  const { api, env, feeds, settleAt } = await challengeBench();
  Object.assign(env, { FRED_API_KEY: 'wrong-fred-key', BLS_API_KEY: 'wrong-bls-key' });
  const { id } = await api.publish({ template: 'unemployment' });
  feeds.answer('bls', { body: { status: 'REQUEST_NOT_PROCESSED', message: ['The key wrong-bls-key is invalid.'] } });
  await settleAt('2026-04-30T22:00:00Z', id);
  expect((await settleAt('2026-05-01T00:00:00Z', id)).waiting!.problem).toBe(
    'FRED refused the request (HTTP 400: Bad key ….). BLS refused the request: The key … is invalid.',
  );
});

test('a local CSV settles offline, refuses a doubtful row, and shows only the rows that were read', async () => {
  const { publish, directory, settleAt, api } = await challengeBench();
  const id = await publish({ source: { kind: 'csv', file: 'prices.csv', series: 'gold' } });
  const problemWith = async (rows: string) => {
    writeFileSync(join(directory, 'prices.csv'), `\uFEFFDate,Gold\n2026-03-01,1300\n${rows}\n2026-03-09,9999\n`);
    return (await api.settle({ id })).waiting?.problem;
  };
  expect((await settleAt(SETTLES, id)).waiting!.problem).toContain('cannot be read');
  expect(await problemWith('2026-03-02,')).toContain('no value');
  expect(await problemWith('2026-03-02,1,303.9')).toContain('no plain number');
  expect(await problemWith('2026-03-02,1303.9\n2026-03-02,1400')).toContain('two values');
  await problemWith('2026-03-02,1303.9');
  expect((await api.get({ id })).settlement!.outcome).toBe('neutral');
  expect((await api.evidence({ id }))[0]!.text).toBe('Date,Gold\r\n2026-03-01,1300\r\n2026-03-02,1303.9');
});

test('a person settles a manual source with evidence, is labelled, and corrects only with a reason', async () => {
  const { publish, enter, clock, api, ledger } = await challengeBench();
  const id = await publish({ ...MANUAL, rule: { shape: 'binary' } });
  await enter('ada', id, { probability: 0.8 });
  const yes = { id, outcome: 'yes', evidence: 'The minutes' };
  await expect(api.settleByHand(yes)).rejects.toThrow('settles from');
  clock.set(SETTLES);
  await expect(api.settleByHand({ ...yes, evidence: ' ' })).rejects.toThrow('evidence');
  await expect(api.settleByHand({ ...yes, outcome: 'maybe' })).rejects.toThrow('one of yes, no');
  expect((await api.settleByHand(yes)).settlement!.how).toBe('Settled by a person, from The town clerk');
  await expect(api.settleByHand({ ...yes, outcome: 'no' })).rejects.toThrow('give a reason');
  expect(await api.settleByHand({ ...yes, outcome: 'no', reason: 'Misread' })).toMatchObject({
    settlement: { outcome: 'no', correction: 'Misread' },
    replaced: [{ outcome: 'yes' }],
  });
  expect((await api.records()).records).toMatchObject([
    { settled: 1, settledByHand: 1, brier: { mean: expect.closeTo(0.64) } },
  ]);
  expect(verifyLedger(ledger, () => {}).problems).toEqual([]);
});

test('the service publishes what recurs once a day, settles it and says so', async () => {
  const { api, deps, clock, closeAt } = await challengeBench();
  await expect(api.configure({ recurring: ['tulips'] })).rejects.toThrow('no template "tulips"');
  await api.configure({ recurring: ['btc'] });
  closeAt(1400);
  const stop = new AbortController();
  const notices: object[] = [];
  const hurried = { ...clock, sleep: (ms: number) => clock.sleep(ms * 360) };
  await runServices({ ...deps, clock: hurried }, [challengeService(deps)], {
    signal: stop.signal,
    notify: (notice) => notices.push(notice) && stop.abort(),
  });
  expect(notices).toEqual([
    {
      title: 'Settled: Bitcoin: up, flat or down on 2 Mar 2026?',
      body: 'bullish (1300 → 1400)',
      challenge: (await api.list({ statuses: ['settled'] })).challenges[0]!.id,
    },
  ]);
  expect((await api.list({})).challenges.map(({ period, status }) => `${period} ${status}`)).toEqual([
    '2026-03-03 locked',
    '2026-03-04 open',
    '2026-03-02 settled',
  ]);
});
