import { required } from '../../shared/model/errors.ts';
import { meanOf } from '../../shared/scoring/mean.ts';
import { PLACEBO } from './cast.ts';
import type { PlayedEvent } from './season.ts';
import { type Random, simulateBelief } from './world.ts';

/** No more than the demo has forecasters, since a verdict allows for that many tries. */
const TRIES = 8;
const EVENTS = 40;

/** Its answers to each round of each event, and their Brier. */
function tryLuck(random: Random, events: PlayedEvent[]): { answers: number[][][]; brier: number } {
  const answers = events.map(({ structure, labels, rounds }) => {
    // It leans the same way in every round of an event, or its luck would average out.
    const leanings = Array.from({ length: labels.length + 1 }, () => random.normal());
    return rounds.map(({ cents }) => {
      const draws = leanings.values();
      const prices = cents.map((price) => price / 100);
      return simulateBelief({ normal: () => required(draws.next().value, 'draw') }, structure, prices, PLACEBO);
    });
  });
  const losses = events.map(({ outcomes }, at) =>
    meanOf((answers[at] ?? []).flatMap((answer) => answer.map((one, slot) => (one - Number(outcomes[slot])) ** 2))),
  );
  return { answers, brier: meanOf(losses) };
}

/** Adds to the latest events a forecaster with no skill that looks as if it had some. */
export function addPlacebo(random: Random, season: PlayedEvent[]): void {
  const events = season.slice(-EVENTS);
  const { answers } = Array.from({ length: TRIES }, () => tryLuck(random, events)).reduce((best, one) =>
    one.brier < best.brier ? one : best,
  );
  for (const [at, { rounds }] of events.entries())
    for (const [place, { forecasts }] of rounds.entries())
      forecasts.push({ member: PLACEBO, probabilities: required(answers[at]?.[place], 'answer') });
}
