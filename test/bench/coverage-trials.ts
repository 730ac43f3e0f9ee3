import { totalsOf } from '../../electron/scoring/table/totals.ts';
import { scoredForecast } from '../../electron/scoring/table/rows.ts';
import type { ScoredEvent } from '../../electron/scoring/table/table.ts';
import { pValueOf } from '../../shared/scoring/significance.ts';
import { meanWithError } from '../../shared/scoring/estimate.ts';
import { testGap } from '../../shared/scoring/verdict.ts';
import { type Random, seededRandom, simulateBelief, simulateEvent } from '../../electron/demo/world.ts';
import { emptyColumns } from '../../electron/scoring/table/columns.ts';
import type { ScoringEvent, ScoringRound } from '../../electron/scoring/table/load.ts';
import { pairEvents, pairRounds } from '../../electron/scoring/table/pairing.ts';
import type { Row, ScoredForecast } from '../../electron/scoring/table/rows.ts';
import { scoreForecast } from '../../electron/scoring/table/score-forecast.ts';
import type { Estimate } from '../../shared/scoring/estimate.ts';
import { estimateMean, NOT_NEGATIVE, UNIT } from '../../shared/scoring/estimate.ts';
import { farReach, restsOnLongShots } from '../../shared/scoring/long-shots.ts';
import { marketProbability } from '../../shared/scoring/price.ts';
import { SAME_SCORE, SIGNIFICANCE } from '../../shared/scoring/significance.ts';

/** The share of events that list only outsiders from a large field. */
export const WORLDS = { moderate: 0, 'long shots': 0.5 };
export type World = keyof typeof WORLDS;

const ROUNDS = 2;
const FIELD = 25;
const MARKET = { noise: 0.5, boldness: 1 };
/** The first two are equally good, and the third is worse. */
const FORECASTERS = [0.35, 0.35, 0.8].map((noise) => ({ noise, boldness: 1 }));

/** One event, whose markets hang together and whose rounds share an outcome. */
function drawEvent(random: Random, world: World, cluster: string) {
  const isLongShot = random.uniform() < WORLDS[world];
  const structure = isLongShot ? 'exclusive' : random.pick(['exclusive', 'nested'] as const);
  const listed = random.pick(isLongShot || structure === 'nested' ? [1, 2, 3] : [2, 3, 4]);
  const { truths, outcomes } = simulateEvent(random, structure, isLongShot ? FIELD : listed, ROUNDS);
  const happened = Float64Array.from(outcomes.slice(0, listed), Number);
  const event = { cluster, outcomes: happened, finalAt: new Float64Array(0) } as ScoringEvent;
  return truths.map((whole) => {
    const truth = whole.slice(0, listed);
    const believe = (temperament: typeof MARKET) =>
      Float64Array.from(simulateBelief(random, isLongShot ? 'independent' : structure, truth, temperament));
    const cents = believe(MARKET).map((price) => Math.min(98, Math.max(1, Math.round(price * 100))));
    const yesAsks = cents.map((price) => (price + 1) / 100);
    const noAsks = cents.map((price) => (101 - price) / 100);
    const prices = yesAsks.map((yes, slot) => marketProbability(yes, noAsks[slot]!, 'normalized'));
    const round = {
      event,
      yesAsks,
      noAsks,
      prices,
      baselines: { normalized: prices, mid: prices, ask: yesAsks },
    } as ScoringRound;
    const answers = FORECASTERS.map((one) => ({ probabilities: believe(one) }));
    return { round, truth, answers };
  });
}

/**
 * The scores that endless events would give. Each outcome is replaced by its true probability, which leaves far less
 * noise than drawing it, and the sums are written out here so that they do not lean on the code under test.
 */
export function findTruth(world: World, events: number) {
  const random = seededRandom(0);
  const truth = { brier: 0, gapToMarket: 0, gap: 0, payout: 0 };
  for (let index = 0; index < events; index++) {
    for (const { round, truth: chances, answers } of drawEvent(random, world, '')) {
      const weight = 1 / (events * ROUNDS * chances.length);
      chances.forEach((chance, slot) => {
        const expected = (said: number) => chance * (1 - said) ** 2 + (1 - chance) * said ** 2;
        const [said, yes, no] = [answers[0]!.probabilities[slot]!, round.yesAsks[slot]!, round.noAsks[slot]!];
        truth.brier += weight * expected(said);
        truth.gapToMarket += weight * (expected(said) - expected(round.prices[slot]!));
        truth.gap += weight * (expected(said) - expected(answers[2]!.probabilities[slot]!));
        truth.payout += weight * (said * no >= (1 - said) * yes - 1e-9 ? chance / yes : (1 - chance) / no);
      });
    }
  }
  return truth;
}

function expectNoVector(): never {
  throw new Error('Every forecast here is whole, so the table alone pairs them.');
}

/** Each forecaster's rows of a table of these events. Rounds are numbered by their place. */
function scoreAll(events: ReturnType<typeof drawEvent>[]): ScoredForecast[][] {
  const columns = emptyColumns(events.length * ROUNDS * FORECASTERS.length, false);
  const sides = FORECASTERS.map((): ScoredForecast[] => []);
  let at = 0;
  for (const rounds of events) {
    const event = { cluster: rounds[0]!.round.event.cluster } as ScoredEvent;
    for (const { round, answers } of rounds) {
      for (const [side, answer] of answers.entries()) {
        columns.round[at] = Math.floor(at / FORECASTERS.length);
        scoreForecast(columns, at, round, answer);
        sides[side]!.push({
          ...scoredForecast({ variant: null } as Row, event, at, 0, columns),
          loss: columns.loss[at++]!,
        });
      }
    }
  }
  return sides;
}

/** The share of trials in which each thing happened. The seed follows from the number of events. */
export function measureCoverage(world: World, truth: ReturnType<typeof findTruth>, events: number, trials: number) {
  const random = seededRandom(events);
  const covers = (estimate: Estimate | null, value: number) =>
    estimate!.interval![0] - SAME_SCORE <= value && value <= estimate!.interval![1] + SAME_SCORE;
  const results = Array.from({ length: trials }, () => {
    const [own, ...others] = scoreAll(
      Array.from({ length: events }, (_, index) => drawEvent(random, world, String(index))),
    );
    const [equals, unequals] = others.map((other) => pairEvents(pairRounds(own!, other, expectNoVector)));
    const totals = totalsOf(own!);
    const payout = totals.estimate('payout', NOT_NEGATIVE, farReach);
    return {
      brier: covers(totals.estimate('brier', UNIT), truth.brier),
      gapToMarket: covers(totals.estimate('gap'), truth.gapToMarket),
      gap: covers(estimateMean(unequals!), truth.gap),
      payout: covers(payout, truth.payout),
      calledDifferent: ['better', 'worse'].includes(testGap(equals!, { tries: 1, isSequential: false }).finding),
      testRejects: pValueOf(meanWithError(equals!)) < SIGNIFICANCE,
      warned: restsOnLongShots(payout!.values),
    };
  });
  const share = (name: keyof (typeof results)[number]) => results.filter((result) => result[name]).length / trials;
  return {
    brier: share('brier'),
    gapToMarket: share('gapToMarket'),
    gap: share('gap'),
    payout: share('payout'),
    calledDifferent: share('calledDifferent'),
    testRejects: share('testRejects'),
    warned: share('warned'),
  };
}

/** What is promised from 30 events on. `slack` widens each bound, for a run of fewer trials. */
export function missedBounds(world: World, measured: ReturnType<typeof measureCoverage>, slack = 0) {
  const coverage = [0.94, world === 'moderate' ? 0.97 : 1] as const;
  const bounds = {
    brier: coverage,
    gapToMarket: coverage,
    gap: coverage,
    payout: [0.94, 1],
    calledDifferent: [0, 0.06],
  } as const;
  return Object.entries(bounds).flatMap(([name, [low, high]]) => {
    const share = measured[name as keyof typeof bounds];
    return share >= low - slack && share <= high + slack ? [] : [`${name} is ${share}, outside ${low} to ${high}`];
  });
}
