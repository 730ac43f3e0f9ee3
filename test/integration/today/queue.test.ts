import { expect, test } from 'vitest';
import { wasSeen } from '../../../electron/ledger/seen.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { DAY, HOUR, MINUTE } from '../../../shared/model/time.ts';
import { runCli } from '../../support/cli.ts';
import { addEvent } from '../../support/forecasting.ts';
import { saved } from '../../support/imports.ts';
import { morning } from './setup.ts';

test('a market moves from 52% to 94% against a forecast of 40%, and Today says so', async () => {
  const { client, following, syncAfter, queue, forecast } = await morning();
  const ferry = await following('Will the ferry run?');
  const calm = await following('Calm');
  expect(await queue()).toEqual([]);
  ferry.setPrice('Yes', 0.94);
  calm.setPrice('Yes', 0.61);
  await syncAfter();
  expect((await client.today.queue({})).items).toMatchObject([
    {
      key: ferry.key,
      reasons: [{ kind: 'moved', text: 'The market went from 52.0% to 94.0%. You say 40.0%.' }],
      markets: [{ yours: 0.4, price: expect.closeTo(0.94) }],
    },
  ]);
  await client.today.configure({ movePoints: 5 });
  expect(await queue()).toEqual(['Will the ferry run?: moved', 'Calm: moved']);

  await forecast(ferry.key, { [ferry.market('Yes').id]: 0.9 });
  expect(await queue()).toEqual(['Calm: moved']);
});

test('each reason lists its event, the most pressing first, until it is reaffirmed', async () => {
  const { client, clock, following, syncAfter, queue, askModel, reaffirm } = await morning();
  await following('stale');
  clock.advance(13 * DAY);
  const closing = { close: clock.now() + 4 * DAY };
  const [settled, models] = [await following('settled'), await following('models')];
  await following('not forecast', null, closing);
  await following('closing', 0.4, closing);
  await client.questions.add({ title: 'due', by: 'tomorrow', timeZone: 'UTC', probability: 0.8 });
  const [rule, moved, postponed] = [await following('rule'), await following('moved'), await following('postponed')];
  await askModel(models.key);
  settled.settle('Yes');
  rule.editRule('The jury decides.');
  moved.setPrice('Yes', 0.2);
  postponed.moveClose(clock.now() + 90 * DAY);
  await syncAfter(2 * DAY + HOUR);
  const kinds = ['moved', 'rule', 'due', 'closing', 'models', 'stale', 'settled'];
  expect(await queue()).toEqual([...kinds.map((kind) => `${kind}: ${kind}`), 'not forecast: closing']);
  const { items } = await client.today.queue({});
  expect(items[4]!.reasons[0]!.text).toBe('A model says 90.0%. You say 40.0%.');
  expect(items[6]!.reasons[0]!.text).toBe('Yes. You last said 40.0%.');
  expect(items[2]).toMatchObject({ resolves: 'yes-no' });
  expect(await client.today.queue({ limit: 2 })).toMatchObject({ total: 8, items: { length: 2 } });

  for (const { key } of items) await reaffirm(key);
  expect(await queue()).toEqual([]);
  await client.today.restore({ events: [{ event: rule.key }] });
  moved.setPrice('Yes', 0.35);
  settled.settle();
  await syncAfter(DAY);
  expect(await queue()).toEqual(['moved: moved', 'rule: rule', 'due: due', 'settled: settled']);
});

test('a rule that changed after the queue was read cannot be reaffirmed unread', async () => {
  const { client, clock, following, syncAfter } = await morning();
  const event = await following('One');
  await syncAfter(15 * DAY);
  const { state } = (await client.today.queue({})).items[0]!;
  const reaffirm = () => client.today.dismiss({ events: [{ event: event.key, state }] });
  event.moveClose(clock.now() + 90 * DAY);
  await syncAfter();
  await reaffirm();
  event.editRule('The jury decides.');
  await syncAfter();
  await expect(reaffirm()).rejects.toThrow('has just changed');
});

test('reaffirming every day leaves every score as it was', async () => {
  async function scores(reaffirms: boolean) {
    const { client, following, syncAfter, reaffirm } = await morning();
    const event = await following('One');
    for (const price of [0.4, 0.6, 0.94]) {
      event.setPrice('Yes', price);
      await syncAfter(DAY);
      if (reaffirms) await reaffirm(event.key);
    }
    event.settle('Yes');
    await syncAfter(60 * DAY);
    await client.questions.add({ title: 'Later', by: 'tomorrow' });
    const { rows } = await client.scores.leaderboard({});
    return rows.map((row) => ({ ...row, signer: '', forecasterId: '', row: '' }));
  }
  const once = await scores(false);
  expect(once).toContainEqual(expect.objectContaining({ label: 'Me', brier: 0.36 }));
  expect(await scores(true)).toEqual(once);
});

test('an update needs a reason only as a quick repeat on the same evidence', async () => {
  const { clock, following, forecast } = await morning();
  const event = await following('One');
  const update = (own?: object) => forecast(event.key, { [event.market('Yes').id]: 0.5 }, own);
  clock.advance(MINUTE);
  await expect(update()).rejects.toThrow('give a reason');
  await update({ reason: 'A slip' });
  clock.advance(10 * MINUTE);
  expect(await update()).toMatchObject({ standing: 'live' });
});

test('in blind mode the queue and its order are the same whatever the prices and models say', async () => {
  async function queueAt(prices: number[], asks: boolean) {
    const { client, ledger, clock, following, syncAfter, askModel } = await morning();
    await client.workspace.setBlindMode({ on: true });
    const events = [await following('A'), await following('B'), await following('C')];
    clock.set('2026-03-16T00:00:00Z');
    if (asks) await askModel(events[2]!.key);
    events.forEach((event, at) => event.setPrice('Yes', prices[at]!));
    await syncAfter();
    clock.set('2026-03-17T00:00:00Z');
    const { items, total } = await client.today.queue({});
    expect(events.filter(({ key }) => wasSeen(ledger.db, key))).toEqual([]);
    await client.events.reveal({ event: events[1]!.key });
    const [first] = (await client.today.queue({})).items;
    return { blind: { total, items: items.map((item) => ({ ...item, version: '' })) }, first };
  }
  const [calm, wild] = [await queueAt([0.52, 0.52, 0.52], false), await queueAt([0.52, 0.94, 0.05], true)];
  expect(wild.blind).toEqual(calm.blind);
  expect(calm.blind.items).toMatchObject(
    ['A', 'B', 'C'].map((title) => ({ title, hidden: true, markets: [{ price: null }] })),
  );
  expect(wild.first).toMatchObject({ title: 'B', reasons: [{ kind: 'moved' }, { kind: 'stale' }] });
});

test('a move counts from the last prices that you could have answered', async () => {
  const { client, venues, following, syncAfter, forecast, reaffirm } = await morning();
  const moves = async () =>
    (await client.today.queue({})).items.flatMap(({ title, reasons }) =>
      reasons.map(({ text }) => `${title}: ${text}`),
    );
  const [outage, undone] = [await following('Outage'), await following('Undone')];
  await client.workspace.setBlindMode({ on: true });
  await client.events.reveal({ event: undone.key });
  const blind = await following('Blind');
  for (const event of [outage, undone, blind]) event.setPrice('Yes', 0.7);
  await syncAfter();
  for (const event of [undone, blind]) await reaffirm(event.key);
  await client.workspace.setBlindMode({ on: false });
  venues.fail({ status: 500 });
  await forecast(outage.key, { [outage.market('Yes').id]: 0.75 });
  venues.recover();
  undone.setPrice('Yes', 0.85);
  await syncAfter();
  await reaffirm(undone.key);
  await client.today.restore({ events: [{ event: undone.key }] });
  expect(await moves()).toEqual([
    'Blind: The market went from 52.0% to 70.0%. You say 40.0%.',
    'Undone: The market went from 70.0% to 85.0%. You say 40.0%.',
  ]);
});

test('with blind mode off, Today costs no first forecast its blindness, and a price that it shows counts as seen', async () => {
  const { client, ledger, clock, following } = await morning();
  const soon = { close: clock.now() + DAY };
  const [unread, own] = [await following('Unread', null, soon), await following('Own', 0.4, soon)];
  await ledger.write((tx) => tx.run('DELETE FROM seen'));
  const { items } = await client.today.queue({});
  expect(items.map(({ markets }) => markets[0]!.price)).toEqual([expect.closeTo(0.52), null]);
  expect([own, unread].map(({ key }) => wasSeen(ledger.db, key))).toEqual([true, false]);
});

test('the undated results of an imported table are no news', async () => {
  const { client, queue } = await morning();
  await follow(client.imports.run({ path: saved('event,probability,outcome\nAn old race,0.7,yes\n') }));
  expect(await client.workspace.info()).toMatchObject({ events: 1 });
  expect(await queue()).toEqual([]);
});

test('each person has a queue of their own', async () => {
  const { client, following, forecast, syncAfter, queue } = await morning();
  const event = await following('One', null);
  await forecast(event.key, { [event.market('Yes').id]: 0.3 }, { name: 'Second' });
  event.setPrice('Yes', 0.8);
  await syncAfter();
  expect([await queue(), await queue('second'), await queue('Me')]).toEqual([['One: moved'], ['One: moved'], []]);
  await client.today.dismiss({ name: 'Me', events: [{ event: event.key }] });
  expect(await queue('Second')).toEqual(['One: moved']);
});

test('a stopped run needs you until it goes on, a failure for a week, and an outage is one line', async () => {
  const { client, clock, venues, following, syncAfter, askModel } = await morning(() => ({ status: 422, body: {} }));
  const events = [];
  for (const title of ['A', 'B', 'C', 'D']) events.push(await following(title, null));
  const chores = async () => (await client.today.queue({})).chores.map(({ state, title }) => `${state}: ${title}`);
  await askModel(events[0]!.key);
  const { run } = await client.runs.start({ forecasters: ['model'], events: [events[1]!.key], maxCostUsd: 100 });
  await client.runs.pause({ id: run!.id });
  expect(await chores()).toEqual(['Run paused: B', 'Run with failures: A']);
  clock.advance(8 * DAY);
  venues.fail({ status: 503 });
  await syncAfter();
  expect(await chores()).toEqual(['Run paused: B', 'Sync failing: 4 tracked events']);
});

test('the middle of a wide book is no move, until the books lie apart', async () => {
  const { ledger, clock, forecast, queue } = await morning();
  const { key, question } = await addEvent(ledger, 'thin', { labels: ['Yes'] });
  await forecast(key, { m0: 0.4 });
  async function quoted(yesAsk: number, noAsk: number) {
    clock.advance(HOUR);
    const takenAt = new Date(clock.now()).toISOString();
    await ledger.write((tx) => tx.append('round', { question, takenAt, quotes: [{ market: 'm0', yesAsk, noAsk }] }));
    return queue();
  }
  expect(await quoted(0.99, 0.65)).toEqual([]);
  expect(await quoted(0.99, 0.3)).toEqual(['Who wins match thin?: moved']);
});

test('the command line prints the queue, reaffirms and sets thresholds', async () => {
  const { directory, clock, following, syncAfter } = await morning();
  clock.set(new Date(Date.now() - DAY).toISOString());
  const ferry = await following('Will the ferry run?');
  ferry.setPrice('Yes', 0.94);
  ferry.editRule('The jury decides.');
  await syncAfter();
  const reckoner = (...args: string[]) => runCli(directory, args);
  expect((await reckoner('today')).stdout).toContain(
    `Will the ferry run?  (${ferry.key})\n  Moved. The market went from 52.0% to 94.0%. You say 40.0%.
  Rule changed. Its wording has changed since you forecast it.
    criteria
    - The official result decides.
    + The jury decides.
  Prices: 23 hours ago.`,
  );
  const settings = await reckoner(
    'alerts',
    '--stale-days',
    '0.5',
    '--move-points',
    '50',
    '--on',
    'due, stale',
    '--json',
  );
  expect(settings.json()).toMatchObject({ movePoints: 50, modelPoints: 20, alerts: ['due', 'stale'] });
  expect((await reckoner('today', '--json')).json().items).toMatchObject([
    { reasons: [{ kind: 'rule' }, { kind: 'stale' }] },
  ]);
  await reckoner('today', 'reaffirm', ferry.key);
  expect((await reckoner('today')).stdout).toBe('Nothing needs you.\n');
});

test.each([false, true])(
  'a forecast is scored against the last prices known, with the venue out: %s',
  async (isOut) => {
    const { client, venues, following, syncAfter, forecast, clock } = await morning();
    const event = await following('Ferry', null, { close: clock.now() + 2 * DAY });
    event.setPrice('Yes', 0.94);
    await syncAfter(2 * MINUTE);
    if (isOut) venues.fail({ status: 403 });
    await forecast(event.key, { [event.market('Yes').id]: 0.94 });
    venues.recover();
    clock.advance(2 * DAY);
    event.settle('Yes');
    await syncAfter();
    const { rows } = await client.scores.leaderboard({});
    expect(rows.find(({ forecaster }) => forecaster === 'Me')).toMatchObject({ brierVsMarket: expect.closeTo(0) });
  },
);
