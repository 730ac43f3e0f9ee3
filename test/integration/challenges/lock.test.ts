import { expect, test } from 'vitest';
import { verifyLedger } from '../../../electron/ledger/verify.ts';
import { readChallenge } from '../../../electron/questions/challenges/read.ts';
import { submit } from '../../../electron/questions/challenges/submit.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { BULLISH, challengeBench, DEADLINE, MANUAL, SETTLES } from './setup.ts';

const BEARISH = { direction: 'bearish', confidence: 0.6 } as const;

test("the deadline's last millisecond counts, and the first one after is kept and unscored", async () => {
  const { publish, enter, clock, closeAt, settleAt, api, ledger } = await challengeBench();
  const id = await publish();
  await enter('ada', id, BEARISH);
  clock.set('2026-03-01T23:59:59.999Z');
  expect(await enter('ada', id, BULLISH, { reason: 'News' })).toMatchObject({
    late: false,
    at: '2026-03-01T23:59:59.999Z',
  });
  clock.advance(1);
  expect(await enter('ada', id, BEARISH, { sources: [{ title: 'The tape' }] })).toMatchObject({
    late: true,
    at: DEADLINE,
  });
  await enter('bo', id, BULLISH);
  closeAt(1400);
  const { submissions } = await settleAt(SETTLES, id);
  expect(submissions.map(({ status, score }) => [status, score?.points])).toEqual([
    ['revised', undefined],
    ['counts', 90],
    ['late', undefined],
    ['late', undefined],
  ]);
  expect(submissions[1]!.revises).toEqual({ id: submissions[0]!.id, reason: 'News' });
  expect((await api.records()).records).toMatchObject([
    { forecaster: { name: 'ada' }, settled: 1, late: 1, accuracy: 1 },
    { forecaster: { name: 'bo' }, settled: 0, late: 1, accuracy: null, points: null },
  ]);
  expect(verifyLedger(ledger, () => {}).problems).toEqual([]);
});

test('a submission keeps the time at which it arrived, however long it waits to be written', async () => {
  const { publish, ledger, clock, api } = await challengeBench();
  const challenge = await publish();
  const first = ledger.stamp();
  clock.advance(5);
  const second = ledger.stamp();
  clock.set(SETTLES);
  const ada = { name: 'ada', type: 'agent' } as const;
  await submit(ledger, ada, { challenge, answer: BULLISH }, second);
  await submit(ledger, ada, { challenge, answer: BEARISH, reason: 'Slow' }, first);
  expect((await api.get({ id: challenge })).submissions).toMatchObject([
    { answer: BEARISH, status: 'revised' },
    { answer: BULLISH, status: 'counts' },
  ]);
});

test('an agent reads only its own answer until settlement, and a consensus only after the deadline from three', async () => {
  const { publish, enter, ledger, clock, closeAt, settleAt, api } = await challengeBench();
  const [id, thin] = [await publish(), await publish({ title: 'Two entrants' })];
  for (const name of ['ada', 'bo'])
    for (const one of [id, thin]) await enter(name, one, BULLISH, { rationale: `${name} thinks` });
  await enter('cy', id, BEARISH);
  await api.unseal({ id });
  const ada = { role: 'entrant', forecaster: (await api.get({ id })).submissions[0]!.forecaster.id } as const;
  expect(readChallenge(ledger, id, ada)).toMatchObject({
    submissions: [{ rationale: 'ada thinks' }],
    sealed: 2,
    consensus: null,
  });

  clock.set(DEADLINE);
  await enter('cy', thin, BEARISH);
  const locked = readChallenge(ledger, id, ada);
  expect(JSON.stringify(locked)).not.toContain('bo thinks');
  expect(locked.consensus!.probabilities.map(({ probability }) => probability.toFixed(4))).toEqual([
    '0.6000',
    '0.1333',
    '0.2667',
  ]);
  expect(readChallenge(ledger, thin, ada).consensus).toBeNull();
  expect(readChallenge(ledger, id, { role: 'public' }).submissions).toEqual([]);

  closeAt(1400);
  await settleAt(SETTLES, id);
  expect(readChallenge(ledger, id, { role: 'public' }).submissions).toHaveLength(3);
});

test('cancelling early shows no answer, and takes no more', async () => {
  const { publish, enter, ledger, api } = await challengeBench();
  const id = await publish();
  await enter('ada', id, BULLISH);
  await api.cancel({ id, reason: 'A typo' });
  expect(readChallenge(ledger, id, { role: 'public' })).toMatchObject({ status: 'cancelled', submissions: [] });
  await expect(enter('bo', id, BULLISH)).rejects.toMatchObject({ code: 'cancelled' });
});

test("a person's answer is blind until they unseal the others", async () => {
  const { publish, enter, api } = await challengeBench();
  const challenge = await publish();
  await enter('ada', challenge, BULLISH);
  const notes = {
    rationale: 'Why',
    sources: [{ title: 'A note' }],
    baseRate: { probability: 0.4, referenceClass: 'Mondays' },
    assumptions: ['No shock'],
  };
  await api.submit({ challenge, name: 'Me', answer: BEARISH, ...notes });
  expect(await api.get({ id: challenge })).toMatchObject({ sealed: 1, submissions: [{ blind: true, ...notes }] });
  await api.unseal({ id: challenge });
  await api.submit({ challenge, name: 'Me', answer: BULLISH, reason: 'Persuaded' });
  expect((await api.get({ id: challenge })).submissions.map(({ blind }) => blind)).toEqual([false, true, false]);
});

test('an idempotency key replays the first reply, even past the deadline, and conflicts with another body', async () => {
  const { publish, enter, clock, api } = await challengeBench();
  const id = await publish();
  const key = { idempotencyKey: 'k' };
  const [first, twin] = await Promise.all([enter('ada', id, BULLISH, key), enter('ada', id, BULLISH, key)]);
  clock.set(DEADLINE);
  expect([twin, await enter('ada', id, { confidence: 0.8, direction: 'bullish' }, key)]).toEqual([first, first]);
  await expect(enter('ada', id, BEARISH, key)).rejects.toMatchObject({ code: 'conflict' });
  expect((await enter('bo', id, BEARISH, key)).id).not.toBe(first.id);
  expect((await api.get({ id })).submissions).toHaveLength(2);
});

test('a silent retry is refused within its window, unless it is a revision or rests on other sources', async () => {
  const { publish, enter, clock, api } = await challengeBench();
  const id = await publish();
  const sources = [{ title: 'a' }, { title: 'b' }];
  await enter('ada', id, BULLISH, { sources });
  clock.advance(10 * MINUTE - 1);
  await expect(enter('ada', id, BEARISH, { sources: sources.toReversed() })).rejects.toMatchObject({
    code: 'duplicate',
  });
  clock.advance(1);
  await enter('ada', id, BEARISH, { sources });
  await enter('ada', id, BULLISH, { sources, reason: 'Second thoughts' });
  await enter('ada', id, BULLISH, { sources: [{ title: 'c' }] });
  await api.configure({ duplicateMinutes: 60 });
  clock.advance(30 * MINUTE);
  await expect(enter('ada', id, BULLISH, { sources })).rejects.toThrow('within 60 minutes');
  expect((await api.get({ id })).sealed).toBe(4);
});

test.each([
  [{ probability: 0.5 }, 'answered with {direction, confidence}'],
  [{ probabilities: { bullish: 0.5, neutral: 0.5 } }, '"bearish" has no probability'],
  [{ probabilities: { bullish: 0.5, neutral: 0.2, down: 0.3 } }, '"down" is not one of'],
  [{ probabilities: { bullish: 0.6, neutral: 0.3, bearish: 0.2 } }, 'add up to 110%'],
  [{ probabilities: { bullish: 0.4, neutral: 0.2, bearish: 0.4 } }, 'no call'],
  [{ direction: 'bullish', confidence: 80 }, 'confidence'],
])('the answer %j is refused, and nothing is written', async (answer: any, message) => {
  const { publish, api, client } = await challengeBench();
  const challenge = await publish();
  await expect(api.submit({ challenge, name: 'Me', answer })).rejects.toThrow(message);
  expect((await client.workspace.info()).entries).toBe(1);
});

test.each([
  [{ deadline: '2026-03-01T12:00:00Z' }, 'already passed'],
  [{ settlesAt: '2026-03-01T18:00:00Z' }, 'before its deadline'],
  [{ settlesAt: '2026-03-02T23:59:00Z' }, 'not finished until'],
  [{ deadline: SETTLES }, 'known before the deadline'],
  [{ period: undefined }, 'Name the day'],
  [{ rule: { shape: 'binary' } }, 'needs a threshold'],
  [{ rule: { shape: 'number', scale: 0 } }, 'scale'],
  [
    {
      rule: {
        shape: 'category',
        categories: ['a', 'b', 'c'],
        ordered: true,
        cuts: { values: ['2', '2.0'], boundary: 'upper' },
      },
    },
    'above the one before',
  ],
  [{ ...MANUAL, rule: { shape: 'category', categories: ['a', 'A'], ordered: false } }, 'must differ'],
  [{ ...MANUAL, source: { kind: 'manual', name: ' ' } }, 'Name the source'],
])('a rule that could not be settled is not published: %j', async (own: any, message) => {
  const { publish } = await challengeBench();
  await expect(publish(own)).rejects.toThrow(message);
});

test('publishing twice makes one challenge', async () => {
  const { publish } = await challengeBench();
  await publish();
  await expect(publish()).rejects.toThrow('already published');
});

test('answers to a withdrawn challenge stay sealed while its question is open again with a later deadline', async () => {
  const { enter, ledger, api, clock } = await challengeBench();
  const { id } = await api.publish({ template: 'payrolls' });
  for (const name of ['ada', 'bo', 'cy']) await enter(name, id, { mean: 150, deviation: 40 });
  await api.cancel({ id, reason: 'The release day is known' });
  const again = await api.publish({ template: 'payrolls', releaseDay: '2026-04-03' });
  clock.set('2026-04-02T12:00:00Z');
  expect((await api.get({ id: again.id })).status).toBe('open');
  expect(readChallenge(ledger, id, { role: 'public' })).toMatchObject({ submissions: [], sealed: 3, consensus: null });
  expect((await api.get({ id })).submissions).toHaveLength(3);
});

test('a sealed answer stays sealed in the audit trail, by whatever name its challenge is asked for', async () => {
  const { publish, enter, client } = await challengeBench();
  const challenge = await publish();
  const { id } = await enter('Heron', challenge, BULLISH);
  for (const event of [`challenge:${challenge}`, challenge, challenge.slice(0, 8)])
    await expect(client.events.entry({ event, id })).rejects.toThrow('sealed until its deadline');
});
