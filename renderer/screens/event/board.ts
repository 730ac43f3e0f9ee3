import type { EventDetail, ForecastView, MarketView, RoundView } from '../../../shared/contract/events.ts';
import { required } from '../../../shared/errors.ts';
import { type DotRow, dotPlot, type Scale } from '../../charts/dot-plot.ts';
import type { Figure } from '../../charts/figure.ts';
import type { Marker } from '../../charts/markers.ts';
import { probabilityScale } from '../../charts/scale.ts';
import { byLikelihood, priceFor } from './round.ts';

export type Order = 'listed' | 'price' | 'gap';

export interface BoardRow extends DotRow, MarketView {
  index: number;
  quote: RoundView['quotes'][number];
  /** The furthest that any forecaster stands from the price. */
  widestGap: number;
}

/** A row for each market, in the order asked for. */
export function boardRows(
  event: EventDetail,
  round: RoundView | undefined,
  forecasts: ForecastView[],
  order: Order,
  markerOf: (name: string) => Marker,
): BoardRow[] {
  const indexes = order === 'listed' ? [...event.markets.keys()] : byLikelihood(event, round, forecasts);
  const rows = indexes.map((index) => {
    const quote = round?.quotes[index] ?? null;
    const said = forecasts.flatMap((forecast) => {
      const value = forecast.probabilities[index] ?? null;
      return value === null ? [] : { forecast, value };
    });
    return {
      ...required(event.markets[index], 'market'),
      index,
      quote,
      band: quote && quote.bid !== null && quote.ask !== null ? ([quote.bid, quote.ask] as const) : null,
      tick: quote?.price ?? null,
      dots: said.map(({ forecast, value }) => ({
        id: forecast.id,
        name: forecast.label,
        marker: markerOf(forecast.forecaster),
        value,
      })),
      widestGap: Math.max(
        0,
        ...said.map(({ forecast, value }) => Math.abs(value - (priceFor(event, forecast, index) ?? value))),
      ),
    };
  });
  return order === 'gap' ? rows.sort((a, b) => b.widestGap - a.widestGap) : rows;
}

export function scaleFor(rows: BoardRow[]): Scale {
  const values = rows
    .flatMap(({ band, tick, dots }) => [band?.[1], tick, ...dots.map(({ value }) => value)])
    .filter((value) => typeof value === 'number');
  return probabilityScale(values.length === 0 || rows.length < 5 ? 1 : values.reduce((a, b) => Math.max(a, b)));
}

/** The picture shows the rows on screen; the table holds them all. */
export function boardFigure(title: string, shown: BoardRow[], all: BoardRow[], forecasts: ForecastView[]): Figure {
  const table: Figure['table'] = () => [
    ['market', 'bid', 'ask', 'price', ...forecasts.map(({ label }) => label), 'outcome'],
    ...all.map(({ label, quote, index, result }) => [
      label,
      quote?.bid ?? null,
      quote?.ask ?? null,
      quote?.price ?? null,
      ...forecasts.map(({ probabilities }) => probabilities[index] ?? null),
      result,
    ]),
  ];
  const rows = shown.map((row) => ({ ...row, label: row.result === 'yes' ? `${row.label} ✓` : row.label }));
  return dotPlot({ title, table }, rows, scaleFor(shown));
}
