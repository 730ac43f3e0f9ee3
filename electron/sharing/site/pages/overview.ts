import { countOf, formatPercent } from '../../../../shared/model/format.ts';
import type { Market } from '../../../../shared/model/question.ts';
import { formatUtc } from '../../../../shared/model/time.ts';
import { areRivals, leadMarket } from '../../../../shared/presentation/lead-market.ts';
import type { ForecastRow } from '../../../ledger/queries/forecasts.ts';
import { unpackVector, valueAt, VOID } from '../../../ledger/vectors.ts';
import type { ScoringEvent } from '../../../scoring/table/load.ts';
import { cut, LONGEST_LABEL, MOST_MARKETS } from '../../report/events.ts';
import { html, type Markup, named, type Series } from '../../report/parts/html.ts';
import { MARKET_COLOUR, renderGrid } from '../../report/parts/questions.ts';
import { columnOf, type ProvenPage, repeatOf, summaryOf } from '../proofs/markup.ts';

/** Of forecasters, the earliest to join, and of each one's points, the latest. */
const [MOST_LINES, MOST_POINTS] = [24, 60];

/** What the market or one forecaster said, oldest first. */
interface Line {
  series: Series;
  points: { time: number | null; values: Float64Array; forecast?: number }[];
}

function latestAt({ points }: Line, slot: number): number | null {
  const values = points.at(-1)?.values;
  return values ? valueAt(values, slot) : null;
}

function linesOf(event: ScoringEvent, forecasts: ForecastRow[], seriesOf: (forecast: ForecastRow) => Series): Line[] {
  const priced = [...event.rounds.values()].filter(({ prices }) => !prices.every(Number.isNaN));
  const market = {
    series: { name: 'Market', colour: MARKET_COLOUR },
    points: priced.map(({ takenAt, prices }) => ({ time: takenAt, values: prices })),
  };
  const inTime = forecasts.filter(({ standing }) => standing !== 'late').sort((a, b) => a.variant - b.variant);
  const lines = Array.from(
    Map.groupBy(inTime, ({ variant, standing }) => `${variant} ${standing}`).values(),
    (own) => ({
      series: seriesOf(own[0] as ForecastRow),
      points: own
        .map(({ seq, round, madeAt, standing, probabilities }) => ({
          forecast: seq,
          // A backtest answers for an earlier time.
          time: standing === 'live' ? madeAt : (event.rounds.get(round)?.takenAt ?? null),
          values: unpackVector(probabilities),
        }))
        .sort((a, b) => (a.time ?? 0) - (b.time ?? 0)),
    }),
  );
  return [market, ...lines].filter(({ points }) => points.length > 0);
}

function share(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** Positions are in percent, so the chart fills any width and its text keeps its size. */
function timeChart(lines: Line[], slot: number, label: string): Markup | null {
  const drawn = lines.map(({ series, points }) => ({
    series,
    points: points.slice(-MOST_POINTS).flatMap(({ time, values }) => {
      const value = valueAt(values, slot);
      return time === null || value === null ? [] : { time, value };
    }),
  }));
  const times = drawn.flatMap(({ points }) => points.map(({ time }) => time));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  if (first === last || drawn.every(({ points }) => points.length < 2)) return null;
  const marks = drawn.map(({ series: { name, colour }, points }) => {
    const placed = points.map(({ time, value }) => ({ value, x: (time - first) / (last - first), y: 1 - value }));
    const path = placed.map(({ x, y }) => `${(100 * x).toFixed(1)},${(100 * y).toFixed(1)}`).join(' ');
    const dots = placed.map(
      ({ x, y, value }) =>
        html`<circle cx="${share(x)}" cy="${share(y)}" r="3"><title>${name}: ${formatPercent(value)}</title></circle>`,
    );
    return html`<g class="${colour}"><svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline class="ink" points="${path}"/></svg>${dots}</g>`;
  });
  const grid = [0, 0.5, 1].map(
    (tick) =>
      html`<line class="grid" x2="100%" y1="${share(1 - tick)}" y2="${share(1 - tick)}"/><text class="end" x="-8" y="${share(1 - tick)}" dy="4">${100 * tick}%</text>`,
  );
  return html`<figure class="card over-time"><figcaption><b><bdi>${label}</bdi></b> <span class="muted">over time</span></figcaption><svg role="img" aria-label="The probability of ${label} over time">${grid}${marks}</svg><p class="muted"><span>${formatUtc(first)}</span><span>${formatUtc(last)}</span></p></figure>`;
}

const OUTCOMES = new Map([
  [1, html`<b>Yes</b>`],
  [0, html`No`],
  [VOID, html`Void`],
]);

/** Everyone's latest forecast beside the market, and the leading market over time. */
export function overviewOf(
  page: ProvenPage,
  event: ScoringEvent,
  { markets, structure }: { markets: Market[]; structure?: string | undefined },
  forecasts: ForecastRow[],
  seriesOf: (forecast: ForecastRow) => Series,
): Markup | null {
  const all = linesOf(event, forecasts, seriesOf);
  const lines = all.slice(0, MOST_LINES);
  if (!lines[0] || markets.length === 0) return null;
  const outcomes = unpackVector(event.row.outcomes);
  const beliefs = markets.map((_, slot) => latestAt(lines[0] as Line, slot));
  const isRace = areRivals(structure, beliefs);
  // Of rivals the winner and the favourites, and of a ladder the rungs that were in doubt.
  const weights = beliefs.map((belief, slot) =>
    isRace
      ? Number(outcomes[slot] === 1) * 2 + Math.max(...lines.map((line) => latestAt(line, slot) ?? 0))
      : -Math.abs((belief ?? 2) - 0.5),
  );
  const slots = [...markets.keys()]
    .sort((a, b) => (weights[b] ?? 0) - (weights[a] ?? 0))
    .slice(0, MOST_MARKETS)
    .sort((a, b) => a - b);
  const labelAt = (slot: number): string => cut(markets[slot]?.label ?? '', LONGEST_LABEL);
  const decided = slots.map((slot) => OUTCOMES.get(outcomes[slot] ?? Number.NaN) ?? '');
  const headOf = ({ series, points }: Line): Markup => {
    const forecast = points.at(-1)?.forecast;
    return forecast === undefined ? named(series) : repeatOf(page, forecast, named(series));
  };
  const grid = renderGrid(
    ['Latest', ...slots.map((slot) => columnOf(markets[slot]?.id ?? '', labelAt(slot)))],
    [
      ...(decided.some(Boolean) ? [['Outcome', ...decided]] : []),
      ...lines.map((line) => [headOf(line), ...slots.map((slot) => formatPercent(latestAt(line, slot)))]),
    ],
  );
  const others = [
    markets.length > slots.length && countOf(markets.length - slots.length, 'more market'),
    all.length > lines.length && countOf(all.length - lines.length, 'more forecaster'),
  ].filter(Boolean);
  const lead =
    slots[
      leadMarket(
        structure,
        slots.map((slot) => beliefs[slot] ?? null),
      )
    ] ?? 0;
  const table = lines.at(-1)?.series.colour === MARKET_COLOUR ? html`<div class="card">${grid}</div>` : summaryOf(grid);
  return html`<div class="overview">${table}${timeChart(lines, lead, labelAt(lead))}</div>${others.length > 0 && html`<p class="notes">Not in this table: ${others.join(' and ')}.</p>`}`;
}
