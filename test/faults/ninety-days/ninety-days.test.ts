import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import type { Activity } from '../../../shared/contract/arenas.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { DAY, dayOf, HOUR } from '../../../shared/model/time.ts';
import { httpAgent } from '../../integration/agents/setup.ts';
import { arenaBench, DOLLAR_A_CALL, hour } from '../../integration/arena/setup.ts';
import { scheduler } from '../../integration/arena/stepped.ts';
import { startFeedServer } from '../../support/feed-server.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { startServer } from '../../support/http.ts';
import { answerFor, type ModelRequest, type Scripted } from '../../support/model-server.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { IS_LONG } from '../form.ts';
import { account, halfwaySlots, horizonSlots, type Tally, type Witnessed } from './oracle.ts';

const DAYS = 90;
/** The services wake this often, in hours. */
const STEP = 3;
const HORIZONS = [48, 24, 6];
const MIN_GAP = 4;
const COINS = { btc: 'Bitcoin', eth: 'Ether' };
const ENTRANTS = 5;
const ANSWER = '{"rationale": "Up.", "probabilities": {"bullish": 0.617, "neutral": 0.2, "bearish": 0.183}}';

/** Each spell is its first day, with fractions, and its length in hours. */
const SPELLS = {
  down: [
    [8.5, 9],
    [17.25, 80],
    [33.8, 7],
    [58.5, 55],
    [80.1, 3],
  ],
  venuesOut: [
    [4.2, 3],
    [12, 30],
    [66.3, 50],
  ],
  feedsOut: [
    [6.8, 8],
    [27, 40],
    [72, 30],
  ],
  modelsOut: [
    [14.5, 20],
    [52.8, 8],
  ],
  keyRefused: [
    [24, 30],
    [76.2, 6],
  ],
  leanBudget: [
    [30, 48],
    [63, 24],
  ],
  foldersGone: [[37.5, 40]],
  webhookOut: [[12.5, 30]],
} satisfies Record<string, [number, number][]>;
/** The first call or task from each of these hours on is fatal. No kill comes later, so one process lives for 50 days. */
const KILLS = [2 * 24, 8 * 24 + 9, 10 * 24 + 21, 17 * 24 + 3, 22 * 24 + 21, 33 * 24 + 17, 36 * 24];
const FATAL_TASKS = [
  [5 * 24, 'backup'],
  [13 * 24, 'site'],
  [28 * 24, 'site'],
] as const;

const during = (spell: keyof typeof SPELLS, at: number) =>
  SPELLS[spell].some(([day, hours]) => at >= day * 24 && at < day * 24 + hours);
const budgetAt = (at: number) => (during('leanBudget', at) ? 9 : 60);
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('in ninety days of kills and outages no round is missed silently', { skip: !IS_LONG, timeout: HOUR }, async () => {
  let now = 0;
  const [kills, fatalTasks] = [[...KILLS], [...FATAL_TASKS]];
  const calls: { title: string; model: string; at: number; end: 'answered' | 'refused' | 'cut off' }[] = [];
  function script(request: ModelRequest): Scripted {
    const title = /Event \d+\?|\w+: up, flat or down on [^?]+\?/.exec(request.prompt)![0];
    const note = (end: (typeof calls)[number]['end']) =>
      calls.push({ title, model: request.model!, at: hour(now), end });
    if (now >= kills[0]!) {
      kills.shift();
      note('cut off');
      return served.kill();
    }
    const status = during('modelsOut', now) ? 503 : during('keyRefused', now) && request.model === 'a' ? 401 : 0;
    note(status ? 'refused' : 'answered');
    if (status) return { status, body: { error: { message: `Request ${calls.length} failed` } } };
    return title.startsWith('Event') ? answerFor(request) : ANSWER;
  }
  const told: string[] = [];
  await using hook = await startServer(({ body }) => {
    if (during('webhookOut', now)) return { status: 500, body: {} };
    told.push(...JSON.parse(body).text.split('\n\n'));
    return { body: 'ok' };
  });
  await using feeds = await startFeedServer();
  await using feedFront = await startServer(async ({ url, headers }) => {
    if (during('feedsOut', now)) return { status: 503, body: {} };
    const reply = await fetch(feeds.url + url.pathname + url.search, {
      headers: { 'user-agent': headers['user-agent']! },
    });
    return { status: reply.status, body: await reply.text() };
  });
  const closes = Array.from({ length: DAYS + 9 }, (_, day) => [
    dayOf(hour(24 * (day - 3))),
    1000 + ((day * 37) % 11) * 5,
  ]);
  for (const coin of ['BTC-USD', 'ETH-USD']) feeds.setCloses('coinbase', coin, Object.fromEntries(closes));

  const bench = await arenaBench({ script });
  const { client, venues, models, ledger } = bench;
  for (const [name, provider] of [
    ['a', 'openai'],
    ['b', 'anthropic'],
    ['c', 'google'],
  ] as const) {
    const settings = models.settings(provider, { model: name, maxOutputTokens: 1000 });
    await client.forecasters.save({ name, settings, price: DOLLAR_A_CALL, keyEnv: 'MODEL_KEY', concurrency: 16 });
  }
  const main = (dailyBudgetUsd: number) =>
    bench.settings({
      venues: ['kalshi', 'polymarket'],
      templates: Object.keys(COINS),
      forecasters: ['a', 'b'],
      rounds: { kind: 'horizons', hoursBefore: HORIZONS },
      dailyBudgetUsd,
    });
  await bench.add(main(budgetAt(0)));
  await bench.add(
    { venues: ['manifold'], forecasters: ['c'], rounds: { kind: 'halfway', minGapHours: MIN_GAP } },
    'Play',
  );
  const tokens: string[] = [];
  for (let one = 0; one < ENTRANTS; one++) tokens.push((await client.agents.add({ name: `Entrant ${one}` })).token);

  const [site, backups] = [join(tempDirectory(), 'site'), join(tempDirectory(), 'backups')];
  const env = {
    ...venues.env,
    RECKONER_COINBASE_URL: `${feedFront.url}/coinbase`,
    RECKONER_YAHOO_URL: `${feedFront.url}/yahoo`,
    RECKONER_WEBHOOK_URL: hook.url,
    MODEL_KEY: 'made-up-key',
    NODE_COMPILE_CACHE: join(import.meta.dirname, '../../../.cache/compiled'),
  };
  const log: Activity[] = [];
  const served = scheduler(
    join(import.meta.dirname, 'served.ts'),
    [bench.directory, site, backups],
    { env, execArgv: ['--expose-gc'], stdio: ['ignore', 'pipe', 'inherit', 'ipc'] },
    ({ stdout }) => createInterface(stdout!).on('line', (line) => log.push(JSON.parse(line))),
  );

  const events: { title: string; close: number; end: number; at: ReturnType<typeof venues.addEvent> }[] = [];
  const steps: { at: number; state: string; heap: number; cpu: Record<string, number> }[] = [];
  let deadUntil = 0;
  const submitted: string[] = [];
  for (now = 0; now <= DAYS * 24; now += STEP) {
    bench.moveTo(now);
    for (const venue of now % 12 === 0 && now < (DAYS - 5) * 24
      ? (['kalshi', 'polymarket', 'manifold'] as const)
      : []) {
      const number = events.length;
      const close = Math.round(hour(now + 55 + ((number * 7) % 41) + 37 / 60));
      const title = `Event ${number}?`;
      // Every eleventh is decided early.
      const end = number % 11 === 5 ? hour(now + 39) : close;
      events.push({ title, close, end, at: venues.addEvent(venue, { title, close }) });
    }
    for (const { end, at } of events) if (end <= hour(now) && end > hour(now - STEP)) at.settle('Alpha');
    if (budgetAt(now) !== budgetAt(now - STEP))
      await client.arenas.edit({ name: 'Main', settings: main(budgetAt(now)) });
    if (during('foldersGone', now) !== during('foldersGone', now - STEP))
      for (const one of [site, backups]) swapForFile(one);
    venues.recover();
    if (during('venuesOut', now)) venues.fail({ status: 500 });
    if (during('down', now) || now < deadUntil) continue;

    const diesIn = now >= (fatalTasks[0]?.[0] ?? Infinity) && !(now >= kills[0]!) ? fatalTasks[0]![1] : undefined;
    const orders = { publishes: now % 12 === 0, weighs: now % 24 === 0, diesIn };
    let reply = await served.runAt(hour(now), orders);
    if (!reply && diesIn) fatalTasks.shift();
    // After every other kill nothing restarts it for a while, and its round goes stale.
    if (!reply && served.deaths.length % 2 === 0) deadUntil = now + 5;
    else reply ??= await served.runAt(hour(now), { ...orders, diesIn: undefined });
    if (!reply) continue;
    const { state } = await (await fetch(new URL('/health', reply.agentUrl))).json();
    steps.push({ at: now, state, ...reply });
    for (const token of now % 24 === 12 ? tokens : []) {
      const entrant = httpAgent(reply.agentUrl, token);
      for (const { id } of (await entrant.get('/challenges?status=open')).challenges) {
        const { status, body } = await entrant.submit(id, { direction: 'bullish', confidence: 0.5731 });
        expect(status, JSON.stringify(body)).toBe(201);
        submitted.push(body.id);
      }
    }
    for (const { requests } of [venues, models, feeds]) requests.length = 0;
    venues.answers.length = models.calls.length = 0;
  }
  expect.soft(served.deaths).toEqual(Array(KILLS.length + FATAL_TASKS.length).fill('SIGKILL'));

  const witnessed = (title: string): Witnessed => ({
    asked: calls.filter((call) => call.title === title).map(({ at }) => at),
    answered: calls.filter((call) => call.title === title && call.end === 'answered').map(({ at }) => at),
    lines: log.filter((line) => line.title === title),
  });
  /** The log has until the second step after a round could last be taken. */
  const withDeadline = <Slot extends { next: number }>(slot: Slot) => {
    const later = steps.filter(({ at }) => hour(at) >= slot.next);
    return { ...slot, until: hour(later[1]?.at ?? Infinity) };
  };
  const tally: Tally = { due: 0, taken: 0, reported: 0, silent: [] };
  let joinedEvents = 0;
  for (const { title, close, end, at } of events) {
    const seen = witnessed(title);
    const joined = seen.lines.find(({ kind }) => kind === 'added');
    if (!joined) continue;
    joinedEvents++;
    const slots =
      at.state.venue === 'manifold'
        ? halfwaySlots(MIN_GAP, Math.floor(Date.parse(joined.at) / HOUR) * HOUR, close, end, seen)
        : horizonSlots(HORIZONS, Date.parse(joined.at), close, end, seen);
    account(tally, title, slots.map(withDeadline), seen.lines);
  }
  for (const coin of Object.values(COINS)) {
    const slots = Array.from({ length: DAYS }, (_, day) => {
      const at = hour(24 * (day + 1));
      const date = new Date(at).toUTCString().slice(5, 16).replace(/^0/, '');
      return { at, next: at, isTaken: witnessed(`${coin}: up, flat or down on ${date}?`).answered.length > 0 };
    });
    const lines = log.filter(({ title, message }) => (title ?? message).startsWith(coin));
    account(tally, coin, slots.map(withDeadline), lines, 3 * HOUR);
  }

  const measured = (from: number) => {
    const own = steps.filter(({ at }) => at >= from * 24 && at < (from + 5) * 24);
    const each = (part: string) => mean(own.map(({ cpu }) => cpu[part]!));
    const daily = (part: string) => Math.round((each(part) * 24) / STEP);
    const heap = mean(own.filter(({ at }) => at % 24 === 0).map((step) => step.heap)) / 2 ** 20;
    return {
      days: `${from}–${from + 4}`,
      'heap MiB': Number(heap.toFixed(1)),
      'idle pass ms': Number(each('idle').toFixed(2)),
      'schedule ms a day': daily('schedule'),
      'publishing ms a day': daily('publishing'),
      'backup ms a day': daily('backups'),
    };
  };
  const figures = [41, 46, 53, 70, 75, 80].map(measured);
  console.table(figures);
  const counts = { events: joinedEvents, calls: calls.length, submissions: submitted.length, messages: told.length };
  console.log({ ...tally, ...counts, kills: served.deaths.length });
  expect.soft(tally.silent).toEqual([]);
  expect.soft(joinedEvents).toBeGreaterThan(0.9 * events.length);
  expect.soft(tally.taken).toBeGreaterThan(0.75 * tally.due);
  expect.soft(figures.at(-1)!['heap MiB']).toBeLessThan(1.1 * figures[1]!['heap MiB']);

  // The server's own bill, with the calls that were cut off. No forecast that it gave was asked for again.
  for (let day = 0; day < DAYS; day++) {
    const billed = calls.filter(
      ({ model, at, end }) => model !== 'c' && end !== 'refused' && dayOf(at) === dayOf(hour(day * 24)),
    );
    expect.soft(billed.length, `day ${day}`).toBeLessThanOrEqual(budgetAt(day * 24));
  }
  const stored = new Set(ledger.db.column<string>("SELECT id FROM entries WHERE kind = 'forecast'"));
  expect.soft(submitted.filter((id) => !stored.has(id))).toEqual([]);
  const unstored = calls.filter(({ end }) => end === 'answered').length + submitted.length - stored.size;
  expect.soft(unstored, 'replies that were lost to a kill').toBeLessThanOrEqual(4 * KILLS.length);
  expect.soft(bodiesOf(ledger, 'resolution').length).toBeGreaterThan(joinedEvents + 2 * (DAYS - 10));

  // Each cause is told, and then its end, by turns.
  const headings = told.map((text) => /^(Needs attention|Cleared): (.*?)(, as of .*)?\n/.exec(text)!);
  const causes = Map.groupBy(headings, (heading) => heading[2]!);
  console.table([...causes].map(([cause, { length }]) => ({ cause, times: length / 2 })));
  for (const [cause, own] of causes)
    expect.soft(own.map((heading) => heading[1]).join(), cause).toMatch(/^(Needs attention,Cleared,?)+$/);
  for (const words of [
    'Kalshi is out',
    'feed is out',
    'call to "a"',
    'budget',
    'overdue',
    'missed',
    'Backups',
    'Publishing',
  ])
    expect.soft([...causes.keys()].join()).toContain(words);
  expect.soft(JSON.stringify([told, log, served.notices])).not.toMatch(new RegExp(`0\\.617|5731|${tokens.join('|')}`));
  const stateOn = (day: number) => steps.find(({ at }) => at >= day * 24)!.state;
  expect.soft([1, 13.1, 39, 45, 68, DAYS].map(stateOn)).toEqual(['ok', 'failing', 'failing', 'ok', 'failing', 'ok']);

  expect.soft(readFileSync(join(site, 'scores.json'), 'utf8')).toContain('"a"');
  const kept = readdirSync(backups).sort();
  expect.soft(kept).toHaveLength(7);
  expect.soft(Date.parse(/\d{4}-\d\d-\d\d/.exec(kept.at(-1)!)![0])).toBeGreaterThanOrEqual(hour(DAYS * 24) - DAY);
  const restored = tempDirectory();
  cpSync(join(backups, kept.at(-1)!), restored, { recursive: true });
  for (const own of [client, testWorkspace({ clock: bench.clock }, restored).client])
    expect.soft(await follow(own.workspace.verify())).toMatchObject({ ok: true, problems: [] });
});

/** Puts a file where the folder is, or the folder back. */
function swapForFile(folder: string) {
  if (readdirSync(join(folder, '..')).length === 1) {
    renameSync(folder, `${folder}.away`);
    writeFileSync(folder, '');
  } else {
    rmSync(folder);
    renameSync(`${folder}.away`, folder);
  }
}
