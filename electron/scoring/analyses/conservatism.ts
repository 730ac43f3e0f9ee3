import type { Analysed, ConservatismRow } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { resampler } from '../../../shared/scoring/bootstrap.ts';
import {
  addToMoments,
  conservatism,
  emptyMoments,
  type Moments,
  SAME_BOLDNESS,
} from '../../../shared/scoring/conservatism.ts';
import type { Source } from '../table/table.ts';
import type { ForecastVector } from '../table/vectors.ts';
import { isMarket, leaningOf, measureRows, selectRows } from './analyse.ts';
import {
  countStated,
  eachStated,
  estimateOver,
  isPriced,
  meanOver,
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
  return [...sums.values()].map(({ cell, price, probability, count }) => ({
    cell,
    price: price / count,
    probability: probability / count,
    count,
  }));
}

function momentsOf(events: WeighedEvent[]): Moments[] {
  return [...Map.groupBy(events, ({ cluster }) => cluster)].map(([cluster, own]) => {
    const moments = emptyMoments(cluster);
    for (const event of own) {
      eachStated(event, ({ probability, price }, weight) => addToMoments(moments, probability, price, weight));
    }
    return moments;
  });
}

function onYes(vectors: ForecastVector[]): Pick<ConservatismRow, 'onYes' | 'points'> {
  const events = weighEvents(vectors, (stated) => stated.outcome === 1 && isPriced(stated));
  const gap = estimateOver(events, ({ probability, price }) => probability - price, [-1, 1]);
  return {
    onYes: gap && {
      probability: meanOver(events, ({ probability }) => probability),
      price: meanOver(events, ({ price }) => price),
      gap,
    },
    points: pointsOf(events),
  };
}

/** The fit takes markets of either outcome: choosing by outcome would bend it. */
export function analyseConservatism(db: Source, { settings }: { settings: ScoreSettings }): Analysed<ConservatismRow> {
  const resample = resampler(settings.seed);
  return measureRows(db, selectRows(db, settings), (row, readVectors) => {
    const vectors = isMarket(row) ? [] : readVectors();
    const priced = countStated(weighEvents(vectors, isPriced));
    if (priced === 0) return null;
    const events = weighEvents(vectors, hasLogOdds);
    const fit = conservatism(momentsOf(events), resample) ?? {
      slope: null,
      slopeInterval: null,
      boldness: null,
      boldnessInterval: null,
    };
    return {
      ...fit,
      ...onYes(vectors),
      events: events.length,
      certain: priced - countStated(events),
      leaning: leaningOf(fit.boldnessInterval, events.length, SAME_BOLDNESS),
    };
  });
}
