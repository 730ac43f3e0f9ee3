import { required } from '../../../shared/model/errors.ts';
import type { SharedEvent } from '../../../shared/scoring/difficulty.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { atLevels, type Distribution, comparedLevelsOf, sharedLevels } from '../../../shared/shapes/distribution.ts';
import { lossOf, scoreAnswer } from '../../../shared/shapes/index.ts';
import { LEVELS } from '../../../shared/shapes/quantiles.ts';
import { shapeScore } from './means.ts';
import { roundOf, type ScoredForecast } from './rows.ts';
import type { VectorOf } from './vectors.ts';

// A score of quantiles depends on their levels: the outer ones alone cost next to nothing. So answers are only ever set
// against each other at the same levels, as probabilities are on the same markets.

const levelsCell = shapeScore('levels');

/** The same for two answers at the same levels. 0 for a point forecast, and for any answer that is not in quantiles. */
export function levelsKey(forecast: ScoredForecast): number {
  return levelsCell(forecast) || 0;
}

/** Only numbers are answered in quantiles, so only their answers come here. */
function distributionOf(forecast: ScoredForecast, vectorOf: VectorOf): Distribution {
  return vectorOf(forecast).answer() as Distribution;
}

/** NaN if it lacks one of them, or has more and these do not reach both quartiles: they would leave its spread untested. */
function lossAt(forecast: ScoredForecast, levels: number[], vectorOf: VectorOf): number {
  const answer = distributionOf(forecast, vectorOf);
  const own = comparedLevelsOf(answer);
  if (levels.length === 0 || sharedLevels([levels, own])?.length !== levels.length) return Number.NaN;
  if (own?.length === levels.length) return forecast.loss;
  if (Math.min(...levels) > 0.25 || Math.max(...levels) < 0.75) return Number.NaN;
  const { rule, observed } = required(vectorOf(forecast).round.event.settlement, 'settlement');
  return lossOf(rule.shape).of(scoreAnswer(rule, atLevels(answer, levels), observed)) ?? Number.NaN;
}

/** Each one's loss at the levels that both gave. NaN if there is none. */
export function lossesAtSharedLevels(pair: ScoredForecast[], vectorOf: VectorOf): number[] {
  const levels = sharedLevels(pair.map((one) => comparedLevelsOf(distributionOf(one, vectorOf)))) ?? [];
  return pair.map((one) => lossAt(one, levels, vectorOf));
}

/** NaN for one that lacks them. Null stands for a whole distribution. */
function lossUnder(forecast: ScoredForecast, levels: number[] | null, vectorOf: VectorOf): number {
  return levels ? lossAt(forecast, levels, vectorOf) : levelsKey(forecast) === 0 ? forecast.loss : Number.NaN;
}

/**
 * Those that have 10%, 50% and 90% are scored once, at the levels that they all gave, so equal beliefs score the same in any
 * form. Gaps shrink at outer levels, so any other is placed by its gaps to those, and cannot change their order.
 * If one cannot be placed, the others also meet under each set of levels that one of them gave, and under those that all of them did.
 */
function lossesByLevels(forecasts: ScoredForecast[], vectorOf: VectorOf): number[][] {
  const kinds = new Map(forecasts.map((one) => [levelsKey(one), one]));
  if (kinds.size === 1) return [forecasts.map(({ loss }) => loss)];
  const given = new Map(Array.from(kinds, ([key, one]) => [key, comparedLevelsOf(distributionOf(one, vectorOf))]));
  const isUsual = (levels: number[] | null = null): boolean =>
    LEVELS.fewest.every((level) => levels?.includes(level) ?? true);
  const common = sharedLevels([...given.values()].filter(isUsual));
  const usual = new Map(
    forecasts.filter((one) => isUsual(given.get(levelsKey(one)))).map((one) => [one, lossUnder(one, common, vectorOf)]),
  );
  function placed(one: ScoredForecast): number {
    const places = Array.from(usual, ([other, loss]) => {
      const [own = Number.NaN, theirs = Number.NaN] = lossesAtSharedLevels([one, other], vectorOf);
      return loss + own - theirs;
    }).filter((place) => !Number.isNaN(place));
    return sumOf(places) / places.length;
  }
  const together = forecasts.map((one) => usual.get(one) ?? placed(one));
  if (!together.some(Number.isNaN)) return [together];
  const others = [...given.values()].filter((levels) => !isUsual(levels));
  const sets = new Map([...others, sharedLevels(others)].map((levels) => [levels?.join(), levels]));
  return [
    together,
    ...Array.from(sets.values(), (levels) =>
      forecasts.map((one) => (usual.has(one) ? Number.NaN : lossUnder(one, levels, vectorOf))),
    ),
  ].filter((losses) => !losses.every(Number.isNaN));
}

/**
 * One question's forecasts, in groups whose losses are like for like: of one round, unless they are weighed by time, and at
 * the same levels.
 */
export function likeForLike(forecasts: ScoredForecast[], vectorOf: VectorOf): SharedEvent[] {
  const { event } = required(forecasts[0], 'forecast');
  const { cluster } = event;
  const isTimed = forecasts.some((one) => one.isTimed || one.event !== event);
  const groups = [...Map.groupBy(forecasts, (one) => (isTimed ? 0 : roundOf(one))).values()];
  return groups.flatMap((group) =>
    lossesByLevels(group, vectorOf).map((losses) => {
      const sums = new Map<string, { total: number; weights: number }>();
      for (const [at, { row, weight }] of group.entries()) {
        const { total = 0, weights = 0 } = sums.get(row.identity.row) ?? {};
        const loss = losses[at] ?? Number.NaN;
        if (weight > 0 && !Number.isNaN(loss))
          sums.set(row.identity.row, { total: total + weight * loss, weights: weights + weight });
      }
      return { cluster, scores: new Map(Array.from(sums, ([row, { total, weights }]) => [row, total / weights])) };
    }),
  );
}
