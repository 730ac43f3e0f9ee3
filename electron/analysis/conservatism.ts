import type { Analysed, ConservatismRow } from '../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../shared/contract/scores.ts';
import type { Resample } from '../../shared/scoring/bootstrap.ts';
import { conservatism, SAME_BOLDNESS } from '../../shared/scoring/conservatism.ts';
import type { Dependencies } from '../dependencies.ts';
import type { Answer } from '../evaluation/rows.ts';
import { isMarket, leaningOf, measureRows, selectRows } from './analyse.ts';
import { estimateOver, isPriced, meanOver, type Stated, statedIn, weighEvents } from './stated.ts';

/** Where a market that resolved YES lies on the chart, to a percent each way. Null for any other. */
export function cellOf(stated: Stated): number | null {
  if (!isPriced(stated) || stated.outcome !== 1) return null;
  return Math.round(stated.price * 100) * 1000 + Math.round(stated.probability * 100);
}

function hasLogOdds({ probability, price }: Stated): boolean {
  return Math.min(probability, price) > 0 && Math.max(probability, price) < 1;
}

function onYes(answers: Answer[], resample: Resample): Pick<ConservatismRow, 'onYes' | 'points'> {
  const events = weighEvents(answers, (stated) => cellOf(stated) !== null);
  const gap = estimateOver(events, ({ probability, price }) => probability - price, resample);
  const cells = Map.groupBy(
    events.flatMap(({ stated }) => stated),
    (stated) => Number(cellOf(stated)),
  );
  return {
    onYes: gap && {
      probability: meanOver(events, ({ probability }) => probability),
      price: meanOver(events, ({ price }) => price),
      gap,
    },
    points: [...cells].map(([cell, own]) => ({
      cell,
      price: own.reduce((total, { price }) => total + price, 0) / own.length,
      probability: own.reduce((total, { probability }) => total + probability, 0) / own.length,
      count: own.length,
    })),
  };
}

/** The fit takes markets of either outcome: choosing by outcome would bend it. */
export function analyseConservatism(
  { ledger }: Dependencies,
  { settings }: { settings: ScoreSettings },
): Analysed<ConservatismRow> {
  const selection = ledger.read((db) => selectRows(db, settings));
  return measureRows(selection, (row, resample) => {
    const priced = isMarket(row) ? [] : row.answers.flatMap(statedIn).filter(isPriced);
    if (priced.length === 0) return null;
    const events = weighEvents(row.answers, hasLogOdds);
    const fit = conservatism(
      events.flatMap(({ cluster, stated }) =>
        stated.map(({ probability, price, weight }) => ({ cluster, probability, price, weight })),
      ),
      resample,
    ) ?? { slope: null, slopeInterval: null, boldness: null, boldnessInterval: null };
    return {
      ...fit,
      ...onYes(row.answers, resample),
      events: events.length,
      certain: priced.filter((stated) => !hasLogOdds(stated)).length,
      leaning: leaningOf(fit.boldnessInterval, events.length, SAME_BOLDNESS),
    };
  });
}
