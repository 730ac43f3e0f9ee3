import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntry, readVersion } from '../../../electron/ledger/entries.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { DAY, HOUR, MINUTE } from '../../../shared/model/time.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { startServer } from '../../support/http.ts';
import { answerFor, type ModelRequest, type Scripted } from '../../support/model-server.ts';
import { arenaBench, DOLLAR_A_CALL, hour, START } from './setup.ts';
import { scheduler } from './stepped.ts';

/** The scheduler wakes this often, in hours. Events close 40 minutes past an hour, so no round is due just then. */
const STEP = 4;
const LAST_HOUR = 30 * 24;
const MIN_GAP = 6;
/** Every call costs a dollar. On one day the user allows only two. */
const LEAN_DAY = 23;
const budgetOn = (day: number) => (day === LEAN_DAY ? 2 : 50);
const MODELS = { a: 'openai', b: 'anthropic', c: 'google' } as const;
const VENUES = ['kalshi', 'polymarket', 'manifold'] as const;

const VENUES_OUT = { from: 120, until: 128 };
const KILLED_IN_FLIGHT = 240;
const KILLED_SEARCHING = 432;
const DOWN_UNTIL = 492;

/** One event is listed at the start of each of the first 25 days. Times are in hours. */
const STORIES = Array.from({ length: 25 }, (_, day) => {
  const close = day * 24 + 50 + ((day * 7) % 5) * 13 + 2 / 3;
  const endsAt = { 3: 3 * 24 + 20, 8: 8 * 24 + 44 }[day] ?? Math.ceil(close / STEP) * STEP;
  return { day, listed: day * 24, close, endsAt, venue: VENUES[day % 3]!, isVoid: day === 8 };
});
const AMENDED = { day: 6, at: 6 * 24 + 8 };
const OVERTURNED = { day: 12, at: STORIES[12]!.endsAt + 24 };

const HOURS = Array.from({ length: LAST_HOUR / STEP + 1 }, (_, index) => index * STEP);
const isDown = (at: number) => at > KILLED_SEARCHING && at < DOWN_UNTIL;
const isOverBudget = (at: number) => at > LEAN_DAY * 24 && at < (LEAN_DAY + 1) * 24;
const isOut = (at: number) => at >= VENUES_OUT.from && at < VENUES_OUT.until;

/** The schedule in words: a round on listing, and then at the first chance past halfway, while the gap is wide enough. */
function expectedRounds({ listed, close, endsAt }: (typeof STORIES)[number]) {
  const rounds: number[] = [];
  for (const at of HOURS.filter((one) => one >= listed && one < Math.min(close, endsAt))) {
    if (isDown(at) || isOut(at) || isOverBudget(at)) continue;
    const last = rounds.at(-1);
    const gap = last === undefined ? 0 : (close - last) / 2;
    const isFirst = last === undefined && close - at > MIN_GAP;
    // The round that the second kill cut off is stale after the downtime, and is made up for.
    const wasCutOff = last === KILLED_SEARCHING;
    if (isFirst || wasCutOff || (gap >= MIN_GAP && at >= last! + gap)) rounds.push(at);
  }
  return rounds;
}

test('a 30-day arena of three models comes through faults, changes and two kills with nothing lost or doubled', async () => {
  let now = 0;
  const answered: { request: string; day: number }[] = [];
  const cutOff: number[] = [];
  const refused: number[] = [];
  const metTrouble = new Set<string>();
  function script(request: ModelRequest): Scripted {
    const key = `${request.model} ${request.prompt}`;
    const isDoomed = now === KILLED_IN_FLIGHT && watcher.deaths.length === 0;
    if (isDoomed && answered.at(-1)!.day * 24 === now) {
      if (cutOff.push(now) === 2) void killOnceStored();
      return undefined;
    }
    const status = now % 24 === 0 && now !== KILLED_IN_FLIGHT ? [429, 500, 0][(now / 24) % 3] : 0;
    if (status && !metTrouble.has(`${now} ${request.model}`)) {
      metTrouble.add(`${now} ${request.model}`);
      refused.push(status);
      return { status, headers: status === 429 ? { 'retry-after': '5' } : {}, body: { error: { message: 'Busy' } } };
    }
    answered.push({ request: key, day: Math.floor(now / 24) });
    return answerFor(request);
  }
  /** One model's answer is safe in the ledger, and two calls are still in flight. */
  async function killOnceStored() {
    const isStored = () => bench.forecasts().some(({ written }) => Date.parse(written!.at) >= hour(now));
    while (!isStored()) await new Promise((resolve) => setTimeout(resolve, 20));
    watcher.kill();
  }
  await using news = await startServer(() => {
    if (now === KILLED_SEARCHING) return watcher.kill();
    const article = {
      url: `https://news.example/${now}`,
      title: `Report of hour ${now}`,
      seendate: '20260228T090000Z',
    };
    return { body: { articles: [article] } };
  });
  const bench = await arenaBench({ script });
  const { client, venues, models, ledger } = bench;
  for (const [name, provider] of Object.entries(MODELS)) {
    const settings = models.settings(provider, { model: name, maxOutputTokens: 1000 });
    await client.forecasters.save({ name, settings, price: DOLLAR_A_CALL, keyEnv: 'MODEL_KEY', concurrency: 16 });
  }
  const arena = bench.settings({
    venues: [...VENUES],
    forecasters: Object.keys(MODELS),
    dailyBudgetUsd: budgetOn(0),
    eventsPerDay: 3,
    rounds: { kind: 'halfway', minGapHours: MIN_GAP },
    gatherNews: true,
  });
  await bench.add(arena);
  await bench.client.research.configure({ backEnds: ['gdelt'] });
  const env = { ...venues.env, RECKONER_GDELT_URL: news.url, MODEL_KEY: 'made-up-key' };
  const watcher = scheduler(join(import.meta.dirname, 'watcher.ts'), [bench.directory], { env });

  const events: ReturnType<typeof venues.addEvent>[] = [];
  for (now of HOURS) {
    bench.moveTo(now);
    for (const { day, listed, close, endsAt, venue, isVoid } of STORIES) {
      if (now === listed) events.push(venues.addEvent(venue, { close: Math.round(hour(close)) }));
      if (now === endsAt && isVoid) events[day]!.void();
      else if (now === endsAt) events[day]!.settle('Alpha');
    }
    if (now === AMENDED.at) events[AMENDED.day]!.editRule('Extra time counts.');
    if (now === OVERTURNED.at) events[OVERTURNED.day]!.settle('Beta');
    if (now === LEAN_DAY * 24 || now === (LEAN_DAY + 1) * 24) {
      await client.arenas.edit({ name: 'Main', settings: { ...arena, dailyBudgetUsd: budgetOn(now / 24) } });
    }
    venues.recover();
    if (isOut(now)) venues.fail({ status: 500 });
    else if (now % 28 === 0) venues.fail({ status: 429, retryAfter: 2, times: 2 });
    if (!isDown(now)) await watcher.runAt(hour(now));
    if (now === KILLED_IN_FLIGHT) await watcher.runAt(hour(now) + 5 * MINUTE);
  }
  expect(watcher.deaths).toEqual(['SIGKILL', 'SIGKILL']);
  expect(new Set(refused)).toEqual(new Set([429, 500]));

  const rounds = ledger.db.all<{ key: string; at: number; forecasts: number; variants: number; contexts: number }>(
    `SELECT key, taken_at AS at, count(forecasts.seq) AS forecasts, count(DISTINCT variant) AS variants,
       count(DISTINCT forecasts.context) AS contexts
     FROM rounds JOIN events ON events.seq = rounds.event LEFT JOIN forecasts ON forecasts.round = rounds.seq
     GROUP BY rounds.seq ORDER BY taken_at`,
  );
  const hourOf = (time: number) => Math.floor((time - START) / HOUR);
  const taken = events.map(({ key }) => rounds.filter((round) => round.key === key).map(({ at }) => hourOf(at)));
  expect(taken).toEqual(STORIES.map(expectedRounds));

  // Each model answered each round once, from one context. The second kill cut one round off, and the budget one call.
  const short = rounds.filter(({ forecasts }) => forecasts !== 3).map(({ at, forecasts }) => [hourOf(at), forecasts]);
  expect(short).toEqual([
    [KILLED_SEARCHING, 0],
    [LEAN_DAY * 24, 2],
  ]);
  for (const { forecasts, variants, contexts } of rounds)
    expect([variants, contexts]).toEqual([forecasts, Math.sign(forecasts)]);
  expect(bench.forecasts()).toHaveLength(rounds.length * 3 - 4);
  expect(ledger.db.all('SELECT DISTINCT standing FROM forecasts')).toEqual([{ standing: 'live' }]);
  expect(answered).toHaveLength(rounds.length * 3 - 4);
  expect(new Set(answered.map(({ request }) => request)).size).toBe(answered.length);

  // The server's own bill, with the calls that were cut off, is within what was booked, and that within the cap.
  const sql = 'SELECT total(usd) AS usd FROM calls WHERE sent_at >= ? AND sent_at < ?';
  for (let day = 0; day <= 30; day++) {
    const calls =
      answered.filter((call) => call.day === day).length + (day * 24 === KILLED_IN_FLIGHT ? cutOff.length : 0);
    const booked = ledger.db.get<{ usd: number }>(sql, START + day * DAY, START + (day + 1) * DAY)!.usd;
    expect(booked).toBeGreaterThanOrEqual(calls);
    expect(booked).toBeLessThanOrEqual(budgetOn(day));
  }

  const amended = events[AMENDED.day]!.key;
  expect(bodiesOf(ledger, 'amendment').map(({ event }) => event)).toEqual([amended]);
  const sawNewRule = bench
    .forecasts()
    .map(({ round }) => readVersion(ledger.db, readEntry(ledger.db, round, 'round').body.question))
    .filter(({ body }) => body.event === amended)
    .map(({ kind }) => kind === 'amendment');
  expect(sawNewRule).toEqual(taken[AMENDED.day]!.flatMap((at) => Array(3).fill(at >= AMENDED.at)));

  const results = new Map(
    bodiesOf(ledger, 'resolution').map(({ question, outcomes }) => [
      readVersion(ledger.db, question).body.event,
      outcomes.map(({ result }) => result).join(),
    ]),
  );
  const joined = STORIES.filter((story) => expectedRounds(story).length > 0);
  expect(joined.map(({ day }) => results.get(events[day]!.key))).toEqual(
    joined.map(({ day, isVoid }) => (isVoid ? 'void,void' : day === OVERTURNED.day ? 'no,yes' : 'yes,no')),
  );
  const told = (start: string) =>
    watcher.notices.filter(({ title }) => title.startsWith(start)).map(({ event }) => event);
  expect(told('Resolved').sort()).toEqual(joined.map(({ day }) => events[day]!.key).sort());
  expect(told('Result overturned')).toEqual([events[OVERTURNED.day]!.key]);
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true, problems: [] });
}, 240_000);
