import { type ReactElement, useState } from 'react';
import type { EventDetail, ForecastView, RoundView } from '../../../shared/contract/events.ts';
import { countOf, formatPercent, formatSigned, NO_VALUE } from '../../../shared/format.ts';
import { useMarkers } from '../../charts/markers.ts';
import { SaveFigure } from '../../charts/SaveFigure.tsx';
import { Strip, StripAxis } from '../../charts/Strip.tsx';
import { Explain } from '../../components/Explain.tsx';
import { SearchField, Select } from '../../components/Fields.tsx';
import { Forecaster, forecasterWidth } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { ResultBadge } from '../../components/Standing.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { formatMoment } from '../../components/Time.tsx';
import { type BoardRow, boardFigure, boardRows, type Order, scaleFor } from './board.ts';
import { priceFor } from './round.ts';

const FIRST_ROWS = 12;

interface Props {
  event: EventDetail;
  round: RoundView | undefined;
  forecasts: ForecastView[];
  onRound: (id: string) => void;
  onForecast: (id: string) => void;
}

function cents(price: number | null): string {
  return price === null ? NO_VALUE : String(Number((price * 100).toFixed(1)));
}

const PRICE_COLUMN: Column<BoardRow> = {
  id: 'price',
  header: (
    <Explain text="The market's probability in this round, by the baseline chosen on the Leaderboard. Under it, the bid and ask for YES in cents.">
      Price
    </Explain>
  ),
  right: true,
  width: 76,
  cell: ({ quote }) =>
    quote ? (
      <>
        {formatPercent(quote.price)}
        {quote.ask !== null && (
          <span className="below">
            {cents(quote.bid)}–{cents(quote.ask)}¢
          </span>
        )}
      </>
    ) : (
      <span className="muted small">no price</span>
    ),
};

function forecastColumn({ event, round, forecasts }: Props, forecast: ForecastView): Column<BoardRow> {
  const note = forecast.standing === 'late' ? 'late' : forecast.round !== round?.id && 'earlier round';
  return {
    id: forecast.id,
    header: (
      <span className="column-name">
        <Forecaster name={forecast.forecaster} label={forecast.label} />
        {note && <span className="below">{note}</span>}
      </span>
    ),
    right: true,
    width: forecasterWidth(forecasts.length),
    cell({ index }) {
      const probability = forecast.probabilities[index] ?? null;
      const price = priceFor(event, forecast, index);
      return (
        <>
          {formatPercent(probability)}
          {probability !== null && price !== null && (
            <span className="below">{formatSigned((probability - price) * 100, 1)}</span>
          )}
        </>
      );
    },
  };
}

export function MarketBoard(props: Props): ReactElement {
  const { event, round, forecasts, onRound, onForecast } = props;
  const isLong = event.markets.length > FIRST_ROWS + 3;
  const [order, setOrder] = useState<Order>(isLong && event.structure !== 'nested' ? 'price' : 'listed');
  const [search, setSearch] = useState('');
  const [showsAll, setShowsAll] = useState(false);
  const all = boardRows(event, round, forecasts, order, useMarkers());
  const matches = all.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));
  // However long the field, a lone winner is never below the fold.
  const winners = matches.filter(({ result }) => result === 'yes');
  const shown =
    !isLong || showsAll
      ? matches
      : matches.filter((row, place) => place < FIRST_ROWS || (winners.length <= 3 && winners.includes(row)));
  const scale = scaleFor(shown);

  const columns: Column<BoardRow>[] = [
    {
      id: 'Market',
      width: '17%',
      cell: ({ label, criteria }) => (
        <div className="clip words" title={criteria ?? label}>
          {label}
        </div>
      ),
    },
    {
      id: 'strip',
      header: <StripAxis scale={scale} label="Probability" />,
      cell: (row) => (
        <Strip
          row={row}
          scale={scale}
          describe={({ name, value }) => `${name}: ${formatPercent(value)}`}
          onDot={({ id }) => onForecast(id)}
        />
      ),
    },
    ...(event.markets.some(({ result }) => result)
      ? [{ id: 'Outcome', width: 72, cell: (row: BoardRow) => <ResultBadge {...row} /> }]
      : []),
    ...(event.hidden ? [] : [PRICE_COLUMN]),
    ...forecasts.map((forecast) => forecastColumn(props, forecast)),
  ];
  return (
    <Card
      flush
      title="Markets"
      about={
        event.structure === 'exclusive' ? `${event.markets.length}, of which at most one wins` : event.markets.length
      }
      actions={
        <>
          {isLong && <SearchField label="Find a market" width={170} value={search} onChange={setSearch} />}
          {event.markets.length > 2 && !event.hidden && (
            <Select<Order>
              label="Order"
              layout="hidden"
              value={order}
              onChange={setOrder}
              choices={[
                ['listed', 'As listed'],
                ['price', 'Likeliest first'],
                ['gap', 'Widest gap first'],
              ]}
            />
          )}
          {round && (
            <Select
              label="Round"
              layout="inline"
              value={round.id}
              onChange={onRound}
              choices={event.rounds.map(({ id, takenAt }) => [id, formatMoment(takenAt)] as const).reverse()}
            />
          )}
          <SaveFigure figure={boardFigure(event.title, shown, all, forecasts)} />
        </>
      }
      footer={
        <div className="row">
          <span className="key-band" /> bid to ask <span className="key-price" /> price
          <span className="grow">
            {forecasts.length > 0 &&
              '· A dot is a forecast. Under each number, its gap in points to the price of its own round.'}
          </span>
          {isLong && (showsAll || shown.length < matches.length) && (
            <button type="button" className="link" onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? 'Show fewer' : `Show all ${countOf(matches.length, 'market')}`}
            </button>
          )}
        </div>
      }
    >
      <div className="board">
        <Table
          label="Markets"
          columns={columns}
          rows={shown}
          keyOf={({ id }) => id}
          minWidth={480 + forecasts.length * forecasterWidth(forecasts.length)}
          maxHeight={showsAll ? '70vh' : undefined}
        />
      </div>
    </Card>
  );
}
