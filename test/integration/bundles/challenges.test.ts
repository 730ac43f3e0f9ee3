import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { challengeKey } from '../../../electron/ledger/projections/policy.ts';
import { questionOf } from '../../../shared/shapes/challenge.ts';
import { tellOwner, writerFor } from '../../fixtures/story.ts';
import { atHour } from '../../support/ledger-story.ts';
import { entriesIn, linesIn, notPassed, sender, signedAgain, team, unzip, zip } from './setup.ts';
import { verifyAsStranger } from './stranger.ts';

const rowsOf = (text: string) => parse<Record<string, string>>(text, { columns: true });

/** Every shape and every way of ending, as format 1 held them, passed on in format 2. */
async function passedOn() {
  const bench = team(200);
  await bench.merge(join(import.meta.dirname, '../../fixtures/format-1/challenges.reckoner'));
  return bench;
}

test('a bundle counts its challenges as events, and states the track records that the app shows', async () => {
  const { send, verify, client } = await passedOn();
  const path = await send();
  const [files, result] = [unzip(path), await verify(path)];
  const { records } = await client.challenges.records();
  expect(result).toMatchObject({ confirmed: true, trackRecords: records });
  expect(result.contents.events).toBe((await client.events.list({})).total);
  expect(verifyAsStranger(files)).toHaveLength(result.contents.entries);
  const stated = records.map(({ shape, forecaster, settled, brier, scaledCrps }) => ({
    shape,
    forecasterId: forecaster.id,
    settled,
    brier,
    scaledCrps,
  }));
  expect(JSON.parse(files['scores.json']!).trackRecords).toMatchObject(stated);
  expect(rowsOf(files['track-records.csv']!).map(({ shape, scaled_crps }) => [shape, scaled_crps])).toEqual(
    records.map(({ shape, scaledCrps }) => [shape, String(scaledCrps?.mean ?? '')]),
  );
  expect(files['report.html']!.match(/<h3>Track records on/g)).toHaveLength(4);
  expect(files['report.html']).toContain('Settled challenges');
});

test("a report of one shape shows that shape's records and challenges alone", async () => {
  const { client, directory } = await passedOn();
  const path = join(directory, 'numbers.html');
  await client.reports.write({ path, settings: { filter: { shape: 'number' } } });
  const page = readFileSync(path, 'utf8');
  expect(page.match(/Track records on \S+/g)).toEqual(['Track records on number', 'Track records on number']);
  expect(page.match(/<summary><bdi>/g)).toHaveLength(2);
});

test('a forged track record is caught in each file that states it', async () => {
  const { send, verify, ledger } = await passedOn();
  const files = unzip(await send());
  const after = async (name: string, from: RegExp, to: string) =>
    notPassed(await verify(zip(signedAgain({ ...files, [name]: files[name]!.replace(from, to) }, ledger))));
  expect(await after('scores.json', /"settled": \d+/, '"settled": 99')).toMatchObject({ scores: 'failed' });
  expect(await after('scores.json', /,\n {2}"trackRecords"[^]*\]/, '')).toMatchObject({ scores: 'failed' });
  expect(await after('track-records.csv', /,0\./, ',1.')).toMatchObject({ tables: 'failed' });
  expect(await after('report.html', /Result: <b>/, 'Result: <b>not ')).toMatchObject({ report: 'failed' });
});

/** Beside three market events, a number that two agents answer at hour 100, and that is due at hour 110. */
async function withNumber() {
  const bench = await sender();
  const { add, written, text } = writerFor(bench.ledger);
  const terms = questionOf({
    title: 'How cold will it be?',
    deadline: atHour(105),
    settlesAt: atHour(110),
    rule: { shape: 'number', scale: 2 },
    scoring: 'crps',
    source: { kind: 'manual', name: 'The thermometer' },
    fallbacks: [],
    retryHours: 0,
  });
  const published = { ...terms, written: written() };
  const event = challengeKey(published);
  const round = await add('question', { ...published, event });
  for (const [name, mean] of [
    ['kite', -3],
    ['gull', 4],
  ] as const) {
    const forecaster = await add('forecaster', { name, type: 'agent', written: written() });
    const seen = { url: `https://news.example/${name}`, seenAt: atHour(0), via: 'read' };
    const pages = [await add('page', { ...seen, text: await text(`A frost is coming, ${name}.`) })];
    const call = { forecaster, round, tool: 'search', pages };
    const first = await add('step', { ...call, input: await text(`frost ${name}`), written: written() });
    await add('step', { ...call, follows: first, input: await text('frost again'), written: written() });
    await add('forecast', {
      forecaster,
      round,
      probabilities: [],
      answer: { mean, deviation: 1 },
      steps: [first],
      written: written(),
    });
  }
  const context = await add('context', { round, sources: [{ title: 'Outlook', text: await text('Some frost.') }] });
  const settle = async () => {
    bench.moveTo(111);
    await add('resolution', { question: round, outcomes: [], by: 'person', value: '-2.5', written: written() });
  };
  return { ...bench, event, context, settle };
}

test('an open challenge stays out with its steps, pages and context, unless it is asked for', async () => {
  const { send, verify, context } = await withNumber();
  const path = await send();
  expect(Object.values(unzip(path)).join()).not.toMatch(/frost|cold|news\.example/i);
  expect(entriesIn(path).map(({ id }) => id)).not.toContain(context);
  expect(await verify(path)).toMatchObject({
    ok: true,
    trackRecords: [],
    contents: { events: 3, openChallengesLeftOut: 1 },
  });
  const asked = await verify(await send({ includeOpenChallenges: true }));
  expect(asked).toMatchObject({
    ok: true,
    contents: { complete: true, events: 4 },
    trackRecords: [{ open: 1 }, { open: 1 }],
  });
});

test("challenges are filtered like any event, and a number's answer and result are in forecasts.csv", async () => {
  const { send, verify, settle, event } = await withNumber();
  await settle();
  const contentsOf = async (filter: object) => (await verify(await send({ filter }))).contents;
  expect(await contentsOf({ venues: ['challenge'] })).toMatchObject({ events: 1, kinds: { forecast: 2, step: 4 } });
  expect(await contentsOf({ shape: 'number' })).toMatchObject({ complete: false, events: 1 });
  await expect(send({ filter: { shape: 'binary' } })).rejects.toThrow('nothing to export');
  expect(await contentsOf({ events: [event, 'one'] })).toMatchObject({ events: 2, kinds: { forecast: 5 } });
  expect((await contentsOf({ venues: ['made-up'] })).kinds).not.toHaveProperty('step');
  const path = await send({ filter: { forecasters: ['kite'] } });
  expect(await verify(path)).toMatchObject({
    ok: true,
    contents: { kinds: { step: 2, page: 1 } },
    trackRecords: [{ settled: 1 }],
  });
  expect(rowsOf(unzip(path)['forecasts.csv']!)).toMatchObject([
    { event, provenance: 'live', shape: 'number', answer: '{"deviation":1,"mean":-3}', result: '', value: '-2.5' },
  ]);
});

test('a private question stays out of a bundle and off a report, even when it is asked for', async () => {
  const { send, verify, ledger, client, directory } = await sender();
  const { add, written, text } = writerFor(ledger);
  const event = 'made-up:secret';
  const terms = {
    event,
    title: 'Will Sam quit?',
    markets: [{ id: 'a', label: 'A' }],
    policy: { private: true as const },
  };
  const question = await add('question', terms);
  const round = await add('round', { question, quotes: [] });
  const forecaster = await add('forecaster', { name: 'me', type: 'imported' });
  await add('forecast', { forecaster, round, probabilities: [0.9], rationale: await text('Sam is restless.') });
  await add('decision', {
    type: 'sameEvent',
    event: 'made-up:one',
    sameAs: event,
    reason: 'Sam again',
    written: written(),
  });
  await add('resolution', { question, outcomes: [{ market: 'a', result: 'yes' }] });
  const path = await send({ includeOpenChallenges: true });
  expect(Object.values(unzip(path)).join()).not.toMatch(/Sam\b|secret/);
  expect(await verify(path)).toMatchObject({ ok: true, contents: { complete: false, privateQuestionsLeftOut: 1 } });
  await expect(send({ filter: { events: [event], forecasters: ['me'] } }).then(entriesIn)).resolves.not.toContainEqual(
    expect.objectContaining({ kind: 'question' }),
  );
  expect(await client.reports.write({ path: join(directory, 'report.html') })).toMatchObject({ events: 3 });
});

test.each([
  ['sources', ['text', 'output']],
  ['replies', ['input', 'output']],
  ['notes', ['file']],
] as const)("withholding %s covers pages, tool calls and experiments' files", async (kind, fields) => {
  const { ledger, send, verify } = team();
  await tellOwner(ledger);
  const path = await send({ withhold: [kind] });
  const withheld = linesIn(unzip(path)['withheld.txt']!);
  const bodies = entriesIn(path).flatMap(({ kind, body }) =>
    ['page', 'step', 'experiment'].includes(kind) ? body : [],
  );
  const texts = Object.assign({}, ...bodies);
  expect(['text', 'input', 'output', 'file'].filter((field) => withheld.includes(texts[field]))).toEqual(fields);
  expect((await verify(path)).ok).toBe(true);
  expect(verifyAsStranger(unzip(path))).not.toHaveLength(0);
});
