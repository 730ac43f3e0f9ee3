import { type Random, seededRandom } from '../../electron/demo/world.ts';
import type { ScoreRow } from '../../shared/contract/scores.ts';
import { brier, gapDeviation } from '../../shared/scoring/brier.ts';
import type { Valued } from '../../shared/scoring/estimate.ts';
import { testGap } from '../../shared/scoring/verdict.ts';
import { believe, drawQuestion, NOISE, openRecord } from './placebo-world.ts';

// Each trial says whether its forecaster was told that it beats the market. None of these has any skill.

const anyBeats = ({ rows }: { rows: ScoreRow[] }) => rows.some(({ verdict }) => verdict === 'better');
const equal = (random: Random, chance: number) => believe(random, chance, NOISE.market);

async function manyTries(random: Random) {
  using record = openRecord('file');
  for (let index = 0; index < 300; index++) {
    const [event, { chance, price, happened }] = [await record.event(10), drawQuestion(random)];
    event.round(
      0,
      price,
      Object.fromEntries(Array.from({ length: 23 }, (_, one) => [`try ${one}`, equal(random, chance)])),
    );
    event.resolve(happened);
  }
  return anyBeats(await record.look());
}

/** Here it is also false to stand clear above the forecaster who has skill. */
async function easyQuestions(random: Random) {
  using record = openRecord('file');
  for (let index = 0; index < 300; index++) {
    const [event, { chance, price, happened }] = [await record.event(10), drawQuestion(random)];
    const copied = price < 0.12 || price > 0.88 ? { copier: price } : undefined;
    event.round(0, price, { skilled: believe(random, chance, NOISE.skilled), ...copied });
    event.resolve(happened);
  }
  const { row } = await record.look();
  return row('copier').verdict === 'better' || (row('copier').tiedAt ?? Infinity) < row('skilled').tiedAt!;
}

async function emptyBooks(random: Random) {
  using record = openRecord('file');
  for (let index = 0; index < 200; index++) {
    const [event, { price, happened }] = [await record.event(10), drawQuestion(random)];
    const isEmpty = index % 5 === 0;
    event.round(0, isEmpty ? { yesAsk: 0.99, noAsk: 0.99 } : price, { copier: isEmpty ? 0.1 : price });
    event.resolve(isEmpty ? random.uniform() < 0.1 : happened);
  }
  return anyBeats(await record.look());
}

/** It looks when only early results are in, and again at the close, with the rest not yet fetched. */
async function earlyYes(random: Random) {
  using record = openRecord('live');
  for (let index = 0; index < 400; index++) {
    const event = await record.event(300);
    event.round(0, 0.2, { halfway: 0.5 });
    if (random.uniform() < 0.1) event.resolve(true, 100);
  }
  (await record.event(301)).resolve(false);
  return anyBeats(await record.look(100)) || anyBeats(await record.look());
}

async function longShots(random: Random) {
  using record = openRecord('file');
  for (let index = 0; index < 30; index++) {
    const event = await record.event(10);
    event.round(0, 0.02, { never: 0 });
    event.resolve(random.uniform() < 0.02);
  }
  return anyBeats(await record.look());
}

/** A fair price at first, and a fair one again after news that is right four times in five. */
function drawNews(random: Random) {
  const first = 0.2 + 0.6 * random.uniform();
  const happened = random.uniform() < first;
  const odds = (first / (1 - first)) * (random.uniform() < 0.8 === happened ? 4 : 1 / 4);
  return { first, later: odds / (1 + odds), happened };
}

const oldPrices = (kind: 'live' | 'file') => async (random: Random) => {
  using record = openRecord(kind);
  for (let index = 0; index < 100; index++) {
    const [event, { first, later, happened }] = [await record.event(20), drawNews(random)];
    event.round(0, first, { copier: later }, 10);
    event.resolve(happened);
  }
  return anyBeats(await record.look());
};

/** It leans either way from the first price at random. Where the news goes against it, it adds copies of the new price. */
const dilution = (name: string) => async (random: Random) => {
  using record = openRecord('live');
  for (let index = 0; index < 150; index++) {
    const [event, { first, later, happened }] = [await record.event(20), drawNews(random)];
    const lean = random.pick([-0.05, 0.05]);
    event.round(0, first, { [name]: first + lean });
    if ((later - first) * lean < 0) for (const day of [10, 11, 12]) event.round(day, later, { [name]: later });
    event.resolve(happened);
  }
  return anyBeats(await record.look());
};

async function bestCategory(random: Random) {
  using record = openRecord('file');
  const categories = Array.from({ length: 8 }, (_, one) => `kind ${one}`);
  for (let index = 0; index < 240; index++) {
    const [event, { chance, price, happened }] = [await record.event(10, categories[index % 8]), drawQuestion(random)];
    event.round(0, price, { equal: equal(random, chance) });
    event.resolve(happened);
  }
  for (const only of [[], ...categories.map((one) => [one])])
    if (anyBeats(await record.look(Infinity, { filter: { categories: only } }))) return true;
  return false;
}

async function stoppingAhead(random: Random) {
  using record = openRecord('file');
  for (let index = 0; index < 300; index++) {
    const [event, { chance, price, happened }] = [await record.event(1 + Math.floor(index / 30)), drawQuestion(random)];
    event.round(0, price, { equal: equal(random, chance) });
    event.resolve(happened);
  }
  for (let day = 1; day <= 10; day++) {
    const sha256 = String(day % 10).repeat(64);
    await record.ledger.write((tx) => tx.append('import', { format: 'table', sha256, dataset: 'tables' }));
    if (anyBeats(await record.look(day))) return true;
  }
  return false;
}

/** It looks at each of twenty files of 15 events, and withdraws those that went badly. */
async function withdrawingUnlucky(random: Random) {
  using record = openRecord('file');
  const unlucky: number[] = [];
  for (let day = 1; day <= 20; day++) {
    const forecasts = Array.from({ length: 15 }, () => drawForecast(random, NOISE.market));
    record.beginFile(day);
    for (const { price, said, happened } of forecasts) {
      const event = await record.event(day + 1, undefined, day);
      event.round(day, price, { equal: said });
      event.resolve(happened, day, day + 1);
    }
    if (forecasts.map(gapOf).reduce((sum, { value }) => sum + value, 0) > 0) unlucky.push(day);
  }
  await record.look();
  for (const number of unlucky) await record.withdraw(number);
  return anyBeats(await record.look());
}

/** A file of forecasts, and then one of outcomes for every five events. It withdraws the outcomes that went badly. */
async function withdrawingOutcomes(random: Random) {
  using record = openRecord('file');
  const unlucky: number[] = [];
  record.beginFile(0);
  for (let day = 1; day <= 40; day++) {
    const forecasts = Array.from({ length: 5 }, () => drawForecast(random, NOISE.market));
    record.beginFile(day);
    for (const { price, said, happened } of forecasts) {
      // With no close, none is ever overdue.
      const event = await record.event(null);
      event.round(0, price, { equal: said });
      event.resolve(happened, day);
    }
    if (forecasts.map(gapOf).reduce((sum, { value }) => sum + value, 0) > 0) unlucky.push(day + 1);
  }
  await record.look();
  for (const number of unlucky) await record.withdraw(number);
  return anyBeats(await record.look());
}

export const PER_DAY = 20;

export function drawForecast(random: Random, noise: number) {
  const { chance, price, happened } = drawQuestion(random);
  return { price, happened, said: believe(random, chance, noise) };
}

export function gapOf({ price, happened, said }: ReturnType<typeof drawForecast>, index: number): Valued {
  const [own, market] = [brier(said, Number(happened)), brier(price, Number(happened))];
  return { cluster: String(index), value: own - market, deviation: gapDeviation(own, market) };
}

export const LIVE = { tries: 1, isSequential: true };
export const FILE = { tries: 1, isSequential: false };

/**
 * How many events a live record had when a daily look first said "beats", within a year. Records this long go straight to
 * the verdict's test, and a test holds a ledger to the same figures.
 */
export function eventsUntilBeats(random: Random, noise: number) {
  const gaps: Valued[] = [];
  let [sum, squares] = [0, 0];
  for (let day = 0; day < 365; day++) {
    for (let index = 0; index < PER_DAY; index++) {
      const gap = gapOf(drawForecast(random, noise), gaps.length);
      gaps.push(gap);
      [sum, squares] = [sum + gap.value, squares + gap.value ** 2];
    }
    // No test at 5% can pass on a gap of under one standard error, so those days are not worked out.
    if (sum < -Math.sqrt(squares) && testGap(gaps, LIVE).finding === 'better') return gaps.length;
  }
  return Infinity;
}

/** Two forecasters of a weekly series are equal, but nine tenths of a week's luck carries over to the next. */
function lastingLuck(random: Random) {
  let luck = random.normal();
  const gaps = Array.from({ length: 52 }, (_, week) => {
    luck = 0.9 * luck + Math.sqrt(1 - 0.9 ** 2) * random.normal();
    const cluster = String(Math.floor(week / 6));
    return Array.from({ length: 10 }, () => ({ cluster, week, value: luck + random.normal() }));
  });
  return testGap(gaps.flat(), FILE).finding === 'better';
}

export const PLACEBOS: Record<string, (random: Random) => boolean | Promise<boolean>> = {
  'Many tries': manyTries,
  'Daily looks': (random) => eventsUntilBeats(random, NOISE.market) < Infinity,
  'Easy questions': easyQuestions,
  'Empty books': emptyBooks,
  'Early YES': earlyYes,
  'Long shots': longShots,
  'Withdrawing unlucky files': withdrawingUnlucky,
  'Withdrawing outcomes': withdrawingOutcomes,
  'Old prices, in a file': oldPrices('file'),
  'Old prices, live': oldPrices('live'),
  'Dilution, by a person': dilution('person'),
  'Dilution, by asking a model again': dilution('model'),
  'Best category': bestCategory,
  'Importing until ahead': stoppingAhead,
  'Lasting luck': lastingLuck,
};

/** Trial n has seed n. */
export async function countBeats(name: string, trials: number) {
  let count = 0;
  for (let seed = 1; seed <= trials; seed++) count += Number(await PLACEBOS[name]!(seededRandom(seed)));
  return count;
}

export function measurePower(trials: number) {
  const randoms = () => Array.from({ length: trials }, (_, index) => seededRandom(index + 1));
  const live = randoms().map((random) => eventsUntilBeats(random, NOISE.skilled));
  const found = randoms().filter((random) => {
    const gaps = Array.from({ length: 1500 }, (_, index) => gapOf(drawForecast(random, NOISE.skilled), index));
    return testGap(gaps, FILE).finding === 'better';
  });
  return { medianLive: live.sort((a, b) => a - b)[Math.floor(trials / 2)]!, foundInFile: found.length / trials };
}

export const TARGETS = { falseBeats: 0.05, medianLive: 1200, foundInFile: 0.8 };
