import type { MarketView, RoundView } from '../../../shared/contract/events.ts';
import { formatPercent, formatSigned, NO_VALUE } from '../../../shared/model/format.ts';
import { areRivals } from '../../../shared/presentation/lead-market.ts';
import { dotPlot, type DotRow, type Scale } from '../../charts/dot-plot.ts';
import type { Figure } from '../../charts/figure.ts';
import { probabilityScale, Strip, StripAxis } from '../../charts/Strip.tsx';
import { ResultBadge } from '../../components/Badge.tsx';
import { Swatch } from '../../components/Forecaster.tsx';
import { TitleButton } from '../../components/Links.tsx';
import type { Column } from '../../components/Table.tsx';
import type { Marker } from '../../state/markers.ts';
import { beliefsIn, gapOf, type Lens, pointingAt, type Said, type View, WIDE_GAP } from './lens.ts';

export type Order = 'listed' | 'price' | 'gap';

const FIRST_ROWS = 8;

interface BoardMarket extends MarketView {
  index: number;
}

interface BoardRow extends DotRow, BoardMarket {
  quote: RoundView['quotes'][number];
}

/** A list that is barely longer than its first rows is shown whole. */
export function isLong(markets: unknown[]): boolean {
  return markets.length > FIRST_ROWS + 4;
}

/** A ladder's likeliest rungs say least, so only a long field of rivals is put in order of price. */
export function defaultOrder({ event, round }: Lens): Order {
  return isLong(event.markets) && areRivals(event.structure, beliefsIn(event, round)) ? 'price' : 'listed';
}

export function marketsInOrder({ event, round, forecasts }: Lens, order: Order): BoardMarket[] {
  const markets = event.markets.map((market, index) => ({ ...market, index }));
  if (order === 'listed') return markets;
  const widestGap = ({ index }: BoardMarket): number =>
    Math.max(0, ...forecasts.map((forecast) => Math.abs(gapOf(event, forecast, index) ?? 0)));
  const merits = order === 'gap' ? markets.map(widestGap) : beliefsIn(event, round);
  return markets.sort((a, b) => (merits[b.index] ?? -1) - (merits[a.index] ?? -1));
}

/** The head of a sorted list, or a listed one's rows around `centre`. The markets to `keep` are among them anyway. */
export function firstRows(markets: BoardMarket[], centre: number | null, keep: number[]): BoardMarket[] {
  const middle = markets.findIndex(({ index }) => index === centre);
  const start = Math.max(0, Math.min(middle - FIRST_ROWS / 2, markets.length - FIRST_ROWS));
  return markets.filter(({ index }, place) => (place >= start && place < start + FIRST_ROWS) || keep.includes(index));
}

export function boardRow(lens: Lens, market: BoardMarket, markerFor: (forecast: Said) => Marker): BoardRow {
  const quote = lens.round?.quotes[market.index] ?? null;
  return {
    ...market,
    quote,
    band: quote && quote.bid !== null && quote.ask !== null ? [quote.bid, quote.ask] : null,
    tick: quote?.price ?? null,
    dots: lens.forecasts.flatMap((forecast) => {
      const value = forecast.probabilities[market.index] ?? null;
      return value === null ? [] : { id: forecast.id, name: forecast.label, marker: markerFor(forecast), value };
    }),
  };
}

export function scaleFor(rows: BoardRow[]): Scale {
  const values = rows
    .flatMap(({ band, tick, dots }) => [band?.[1], tick, ...dots.map(({ value }) => value)])
    .filter((value) => typeof value === 'number');
  return probabilityScale(values.length === 0 || rows.length < 5 ? 1 : values.reduce((a, b) => Math.max(a, b)));
}

/** The picture shows the rows on screen; the table holds them all. */
export function boardFigure({ event, round, forecasts }: Lens, shown: BoardRow[], all: BoardMarket[]): Figure {
  const table: Figure['table'] = () => [
    ['market', 'bid', 'ask', 'price', ...forecasts.map(({ label }) => label), 'outcome'],
    ...all.map(({ label, index, result }) => {
      const { bid = null, ask = null, price = null } = round?.quotes[index] ?? {};
      return [label, bid, ask, price, ...forecasts.map(({ probabilities }) => probabilities[index] ?? null), result];
    }),
  ];
  const rows = shown.map((row) => ({ ...row, label: row.result === 'yes' ? `${row.label} ✓` : row.label }));
  return dotPlot({ title: event.title, table }, rows, scaleFor(shown));
}

function cents(price: number | null): string {
  return price === null ? NO_VALUE : String(Number((price * 100).toFixed(1)));
}

const PRICE_COLUMN: Column<BoardRow> = {
  header: 'Price',
  meaning:
    "The market's probability in this round, by the baseline chosen on the Leaderboard. Under it, the bid and ask for YES in cents.",
  right: true,
  width: 80,
  cell: ({ quote }) => (quote ? formatPercent(quote.price) : <span className="muted small">no price</span>),
  below: ({ quote }) => quote && quote.ask !== null && `${cents(quote.bid)}–${cents(quote.ask)}¢`,
};

const OUTCOME_COLUMN: Column<BoardRow> = {
  header: 'Outcome',
  width: 62,
  cell: ({ result, payout }) => <ResultBadge result={result} payout={payout} />,
};

function noteOn({ round }: Lens, forecast: Said): string | null {
  if (forecast.standing === 'late') return 'late';
  return forecast.round === round?.id ? null : 'earlier';
}

/** Room for a whole name where there are few. The last column also holds the table's margin. */
function widthOf({ forecasts }: Lens, forecast: Said): number {
  return Math.max(70, Math.min(116, Math.floor(330 / forecasts.length))) + (forecast === forecasts.at(-1) ? 10 : 0);
}

function forecastColumn(view: View, forecast: Said, marker: Marker): Column<BoardRow> {
  const { id, label, probabilities } = forecast;
  return {
    header: (
      <button
        type="button"
        className="link inherit board-name stack"
        title={label}
        onClick={() => view.openForecast(id)}
        {...pointingAt(view, label)}
      >
        <span className="clip">{label}</span>
        <span className="note row row-actions">
          {noteOn(view, forecast)}
          <Swatch marker={marker} />
        </span>
      </button>
    ),
    right: true,
    width: widthOf(view, forecast),
    cell({ index }) {
      const gap = gapOf(view.event, forecast, index);
      return (
        <>
          {formatPercent(probabilities[index] ?? null)}
          {gap !== null && (
            <span className={Math.abs(gap) >= WIDE_GAP ? 'below wide' : 'below'}>{formatSigned(gap * 100, 1)}</span>
          )}
        </>
      );
    },
  };
}

export function boardColumns(view: View, scale: Scale, markerFor: (forecast: Said) => Marker): Column<BoardRow>[] {
  const { event, round, forecasts } = view;
  const longest = event.markets.reduce((most, { label }) => Math.max(most, label.length), 0);
  return [
    {
      header: event.challenge ? 'Outcome' : 'Market',
      width: Math.max(96, Math.min(forecasts.length > 3 ? 160 : 240, 38 + longest * 8)),
      cell: ({ label }) => <TitleButton title={label} />,
    },
    {
      header: <StripAxis scale={scale} label="Probability" />,
      cell: (row) => (
        <Strip
          row={row}
          scale={scale}
          describe={({ name, value }) => `${name}: ${formatPercent(value)}`}
          onDot={({ id }) => view.openForecast(id)}
        />
      ),
    },
    ...(event.markets.some(({ result }) => result)
      ? [{ ...OUTCOME_COLUMN, ...(event.challenge && { header: 'Result' }) }]
      : []),
    ...(round && !event.hidden && !event.challenge ? [PRICE_COLUMN] : []),
    ...forecasts.map((forecast) => forecastColumn(view, forecast, markerFor(forecast))),
  ];
}

/** The strip takes what the other columns leave, and needs more the more dots it holds. */
export function leastWidth(columns: Column<BoardRow>[]): number {
  return columns.reduce((sum, { width = 0 }) => sum + Number(width), columns.length > 10 ? 380 : 200);
}
