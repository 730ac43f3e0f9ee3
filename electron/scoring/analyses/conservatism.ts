import type { Analysed, ConservatismRow } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { resampler } from '../../../shared/scoring/bootstrap.ts';
import { addToMoments, conservatism, emptyMoments, SAME_BOLDNESS } from '../../../shared/scoring/conservatism.ts';
import type { Source } from '../table/table.ts';
import type { ForecastVector } from '../table/vectors.ts';
import { leaningOf, measureRows, selectRows } from './analyse.ts';
import {
  countStated,
  eachStated,
  estimateOver,
  isPriced,
  type Stated,
  type WeighedEvent,
  weighEvents,
} from './stated.ts';

/** Where a market that resolved YES lies on the chart, to a percent each way. Null for any other. */
export function cellOf(stated: Stated): number | null {
  if (!isPriced(stated) || stated.outcome !== 1) return null;
  return Math.round(stated.price * 100) * 1000 + Math.round(stated.probability * 100);
}

function hasLogOdds({ probability, price }: Stated): boolean {
  return Math.min(probability, price) > 0 && Math.max(probability, price) < 1;
}

function pointsOf(events: WeighedEvent[]): ConservatismRow['points'] {
  const sums = new Map<number, ConservatismRow['points'][number]>();
  const add = (stated: Stated): void => {
    const cell = Number(cellOf(stated));
    let sum = sums.get(cell);
    if (!sum) sums.set(cell, (sum = { cell, price: 0, probability: 0, count: 0 }));
    sum.price += stated.price;
    sum.probability += stated.probability;
    sum.count += 1;
  };
  for (const event of events) eachStated(event, add);
  return [...sums.values()].map((sum) => ({
    ...sum,
    price: sum.price / sum.count,
    probability: sum.probability / sum.count,
  }));
}

function onYes(vectors: ForecastVector[]): Pick<ConservatismRow, 'onYes' | 'points'> {
  const events = weighEvents(vectors, (stated) => stated.outcome === 1 && isPriced(stated));
  const gap = estimateOver(events, ({ probability, price }) => probability - price, [-1, 1]);
  const [said, price] = [estimateOver(events, (one) => one.probability), estimateOver(events, (one) => one.price)];
  const means = gap && said && price && { probability: said.mean, price: price.mean, gap };
  return { onYes: means, points: pointsOf(events) };
}

const NO_FIT = { slope: null, slopeInterval: null, boldness: null, boldnessInterval: null };

/** The fit takes markets of either outcome: choosing by outcome would bend it. */
export function analyseConservatism(db: Source, { settings }: { settings: ScoreSettings }): Analysed<ConservatismRow> {
  const resample = resampler(settings.seed);
  return measureRows(db, selectRows(db, settings), (row, readVectors) => {
    const vectors = row.variant ? readVectors() : [];
    const priced = countStated(weighEvents(vectors, isPriced));
    if (priced === 0) return null;
    const events = weighEvents(vectors, hasLogOdds);
    const moments = events.map((event) => {
      const own = emptyMoments(event.cluster);
      eachStated(event, ({ probability, price }, weight) => addToMoments(own, probability, price, weight));
      return own;
    });
    const fit = conservatism(moments, resample) ?? NO_FIT;
    return {
      ...fit,
      ...onYes(vectors),
      events: events.length,
      certain: priced - countStated(events),
      leaning: leaningOf(fit.boldnessInterval, events.length, SAME_BOLDNESS),
    };
  });
}
