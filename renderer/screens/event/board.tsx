import type { Scale } from '../../../shared/charts/dot-plot.ts';
import type { BoardRow } from '../../../shared/charts/event-board.ts';
import type { Marker } from '../../../shared/charts/markers.ts';
import { formatPercent, formatPoints, NO_VALUE } from '../../../shared/model/format.ts';
import { ageInWords, isOld } from '../../../shared/presentation/age-words.ts';
import { gapOf, pricesSince, type Said } from '../../../shared/presentation/event-view.ts';
import { Strip, StripAxis } from '../../charts/Strip.tsx';
import { ResultBadge } from '../../components/Badge.tsx';
import { Swatch } from '../../components/Forecaster.tsx';
import { TitleButton } from '../../components/Links.tsx';
import type { Column } from '../../components/Table.tsx';
import { type Lens, pointingAt, type View, WIDE_GAP } from './lens.ts';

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

function nowColumn({ age, quotes, moves }: NonNullable<View['event']['current']>, now: number): Column<BoardRow> {
  return {
    header: isOld(age, now) ? 'Last' : 'Now',
    meaning: `The price at the latest sync, ${ageInWords(age, now)}. Under it, its move over 24 hours, in points.`,
    right: true,
    width: 96,
    cell: ({ index }) => <span className="strong">{formatPercent(quotes[index]?.price ?? null)}</span>,
    below({ index }) {
      const move = moves[index] ?? null;
      return move !== null && `${formatPoints(move)} in 24 h`;
    },
  };
}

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
  const longest = Math.max(...forecasts.map(({ label }) => label.length));
  return (
    Math.max(70, Math.min(116, 7 * longest, Math.floor(330 / forecasts.length))) +
    (forecast === forecasts.at(-1) ? 10 : 0)
  );
}

function forecastColumn(view: View, forecast: Said, marker: Marker): Column<BoardRow> {
  const { id, label, probabilities } = forecast;
  const since = pricesSince(view.event, view.round);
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
      const gap = gapOf(view.event, forecast, index, since);
      return (
        <>
          {formatPercent(probabilities[index] ?? null)}
          {gap !== null && (
            <span className={Math.abs(gap) >= WIDE_GAP ? 'below wide' : 'below'}>{formatPoints(gap)}</span>
          )}
        </>
      );
    },
  };
}

export function boardColumns(view: View, scale: Scale, markerFor: (forecast: Said) => Marker): Column<BoardRow>[] {
  const { event, round, forecasts } = view;
  const since = pricesSince(event, round);
  const longest = event.markets.reduce((most, { label }) => Math.max(most, label.length), 0);
  return [
    {
      header: event.challenge ? 'Outcome' : event.own ? 'Answer' : 'Market',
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
    ...(round && !event.hidden && !event.challenge && !event.own
      ? [{ ...PRICE_COLUMN, ...(since && { header: 'In round' }) }]
      : []),
    ...(since ? [nowColumn(since, view.now)] : []),
    ...forecasts.map((forecast) => forecastColumn(view, forecast, markerFor(forecast))),
  ];
}

/** The strip takes what the other columns leave, and needs more the more dots it holds. */
export function leastWidth(columns: Column<BoardRow>[]): number {
  return columns.reduce((sum, { width = 0 }) => sum + Number(width), columns.length > 10 ? 380 : 200);
}
