import type { CalibrationRow } from '../../../../shared/contract/scores.ts';
import { countOf, formatFixed, formatInterval, formatPercent } from '../../../../shared/model/format.ts';
import { type Column, cellText } from '../../../../shared/presentation/tables.ts';
import { html, type Markup, named, type Series } from './html.ts';

// The app's chart library is not used here: a page is checked byte for byte, which no upgrade of it could promise.

/** Round values that span these, and the decimals that they need. */
function ticksOver(values: number[]): { ticks: number[]; digits: number } {
  const low = Math.min(...values);
  const span = Math.max(Math.max(...values) - low, 0.001);
  const unit = 10 ** Math.floor(Math.log10(span / 3));
  const step = unit * ([1, 2, 5].find((times) => span / (times * unit) <= 3) ?? 10);
  const first = Math.floor(low / step);
  const ticks = Array.from({ length: Math.ceil((low + span) / step) - first + 1 }, (_, at) => (first + at) * step);
  return { ticks, digits: Math.max(0, -Math.floor(Math.log10(step))) };
}

/** A column of a table, as a chart. */
export interface Plot<Row> {
  column: Column<Row>;
  hint: string;
  /** A value to judge the others against. */
  guide?: number;
  /** How many events lie behind a row's value. */
  events: (row: Row) => number;
}

/** A line for each row that has a value, with its interval. Null if none has. */
export function intervalChart<Row>(plot: Plot<Row>, rows: Row[], seriesOf: (row: Row) => Series): Markup | null {
  const { column, hint, guide } = plot;
  const points = rows.flatMap((row) => {
    const value = column.value(row);
    return typeof value === 'number' ? { row, value, interval: column.interval?.(row) } : [];
  });
  if (points.length === 0) return null;
  const { ticks, digits } = ticksOver(
    points.flatMap(({ value, interval }) => [value, guide ?? value, ...(interval ?? [])]),
  );
  const [first = 0, last = 1] = [ticks[0], ticks.at(-1)];
  const x = (value: number): string => `${((100 * (value - first)) / (last - first)).toFixed(1)}%`;
  const upright = (kind: string, at: number): Markup =>
    html`<line class="${kind}" x1="${x(at)}" x2="${x(at)}" y2="100%"/>`;
  const grid = html`${ticks.map((tick) => upright('grid', tick))}${guide !== undefined && upright('guide', guide)}`;
  const lines = points.map(({ row, value, interval }) => {
    const [series, text] = [seriesOf(row), cellText(value, column)];
    const range = interval ? ` (95%: ${formatInterval(interval, 3)})` : '';
    const words = `${series.name}: ${column.header} ${text}${range}, ${countOf(plot.events(row), 'event')}`;
    const bar = interval
      ? html`<line class="ink" x1="${x(interval[0])}" x2="${x(interval[1])}" y1="50%" y2="50%"/>`
      : null;
    return html`${named(series)}<svg class="${series.colour}" role="img"><title>${words}</title>${grid}${bar}<circle cx="${x(value)}" cy="50%" r="4"/></svg><span>${text}</span>\n`;
  });
  const labels = ticks.map((tick) => html`<text x="${x(tick)}" y="15">${formatFixed(tick, digits)}</text>`);
  return html`<figure class="card"><figcaption><b>${column.header}</b> <span class="muted">${hint}</span></figcaption>
<div class="intervals">${lines}<svg class="axis" aria-hidden="true">${labels}</svg></div></figure>`;
}

/** Stated probability against how often it happened, with each bin's 95% band. */
export function reliabilityChart(series: Series, points: CalibrationRow['points']): Markup {
  const x = (value: number): string => (46 + 160 * value).toFixed(1);
  const y = (value: number): string => (168 - 160 * value).toFixed(1);
  const line = (kind: string, [x1, y1]: [number, number], [x2, y2]: [number, number]): Markup =>
    html`<line class="${kind}" x1="${x(x1)}" y1="${y(y1)}" x2="${x(x2)}" y2="${y(y2)}"/>`;
  const axes = [0, 0.5, 1].map(
    (tick) =>
      html`${line('grid', [0, tick], [1, tick])}${line('grid', [tick, 0], [tick, 1])}<text x="${x(tick)}" y="183">${100 * tick}%</text><text class="end" x="41" y="${y(tick)}" dy="4">${100 * tick}%</text>`,
  );
  const marks = points.map(({ meanProbability: stated, frequency, band: [low, high], count, events }) => {
    const happened = `${formatPercent(frequency)} (${formatPercent(low)} to ${formatPercent(high)})`;
    const words = `Said ${formatPercent(stated)}, happened ${happened}: ${countOf(count, 'probability', 'probabilities')} in ${countOf(events, 'event')}`;
    return html`<g><title>${words}</title>${line('band', [stated, low], [stated, high])}<circle cx="${x(stated)}" cy="${y(frequency)}" r="3"/></g>`;
  });
  const path = points.map(({ meanProbability, frequency }) => `${x(meanProbability)},${y(frequency)}`).join(' ');
  return html`<figure class="card"><figcaption>${named(series)}</figcaption>
<svg class="${series.colour}" viewBox="0 0 224 202" role="group" aria-label="Calibration of ${series.name}">${axes}
<text x="${x(0.5)}" y="198">Stated probability</text><text transform="rotate(-90)" x="-88" y="10">Happened</text>
${line('guide', [0, 0], [1, 1])}<polyline class="ink" points="${path}"/>${marks}</svg></figure>`;
}
