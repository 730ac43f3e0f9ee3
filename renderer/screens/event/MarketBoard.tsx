import { type ReactElement, useDeferredValue, useState } from 'react';
import {
  atLatestPrice,
  boardFigure,
  boardRow,
  defaultOrder,
  firstRows,
  isLong,
  marketsInOrder,
  type Order,
  scaleFor,
} from '../../../shared/charts/event-board.ts';
import type { Marker } from '../../../shared/charts/markers.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { ageInWords, fromNow } from '../../../shared/presentation/age-words.ts';
import { defaultMarket, pricesSince, type Said } from '../../../shared/presentation/event-view.ts';
import { SaveFigure } from '../../charts/Chart.tsx';
import { choicesOf, SearchField, Select } from '../../components/Fields.tsx';
import { Card } from '../../components/Layout.tsx';
import { Table } from '../../components/Table.tsx';
import { formatMoment } from '../../components/Time.tsx';
import { useMarkers } from '../../state/markers.ts';
import { boardColumns, leastWidth } from './board.tsx';
import type { View } from './lens.ts';

const FIRST_COLUMNS = 13;

const ORDERS = choicesOf<Order>({ listed: 'As listed', price: 'Likeliest first', gap: 'Widest gap first' });

const STRUCTURES = { exclusive: ', of which at most one wins', nested: ', on a ladder', independent: '' };

function aboutBoard({ event, round, now }: View): string {
  const { markets, structure, status } = event;
  if (event.challenge) return '';
  const pricedAt = round?.quotes.some(Boolean) ? round.takenAt : null;
  const since = pricesSince(event, round);
  return [
    markets.length > 1 && `${formatCount(markets.length)}${STRUCTURES[structure ?? 'independent']}`,
    pricedAt &&
      `${since ? 'Round' : 'Prices'} from ${status === 'open' ? fromNow(pricedAt, now) : formatMoment(pricedAt)}`,
    since && `Latest prices from ${ageInWords(since.age, now)}`,
    round?.isReplayed && 'Replayed',
  ]
    .filter(Boolean)
    .join(' · ');
}

function Key({ view: { event, round, forecasts } }: { view: View }): ReactElement {
  const hasPrices = round?.quotes.some(Boolean);
  const hasEarlier = forecasts.some((forecast) => forecast.round !== round?.id);
  if (event.challenge) return <span className="grow">{event.challenge.ruleInWords[0]?.text}</span>;
  if (pricesSince(event, round)) {
    return (
      <span className="row wrap grow board-key">
        <span className="row">
          <span className="key-price" /> latest price
        </span>
        {forecasts.length > 0 && <span>Under each forecast, its gap in points to that price.</span>}
      </span>
    );
  }
  if (event.own)
    return (
      <span className="grow">
        {event.criteria ?? `${event.own.author === null ? 'Its author' : 'The workspace’s owner'} resolves it.`}
      </span>
    );
  return (
    <span className="row wrap grow board-key">
      {hasPrices && (
        <span className="row">
          <span className="key-band" /> bid to ask <span className="key-price" /> price
        </span>
      )}
      {!hasPrices && <span>{event.hidden ? 'Prices are hidden.' : 'This round has no prices.'}</span>}
      {hasPrices && forecasts.length > 0 && (
        <span>Under each forecast, its gap in points to the price{hasEarlier && ' of its own round'}.</span>
      )}
    </span>
  );
}

export function MarketBoard({ view }: { view: View }): ReactElement {
  const { event, market } = view;
  const [chosenOrder, setOrder] = useState<Order>();
  const [search, setSearch] = useState('');
  const [showsAll, setShowsAll] = useState(false);
  const markerOf = useMarkers();
  const markerFor = ({ forecaster, label }: Said): Marker => {
    const marker = markerOf(forecaster);
    return (view.pointed ?? label) === label ? marker : { ...marker, colour: `${marker.colour}2e` };
  };

  const order = chosenOrder ?? defaultOrder(view);
  const all = marketsInOrder(view, order);
  const matches = all.filter(({ label }) => label.toLowerCase().includes(search.trim().toLowerCase()));
  const lead = defaultMarket(event);
  const isCut = isLong(matches) && !showsAll;
  const shown = isCut ? firstRows(matches, order === 'listed' ? lead : null, [lead, market]) : matches;
  const rows = shown.map((one) => boardRow(view, one, markerFor));
  const latest = rows.map((row) => atLatestPrice(view, row));
  const columns = boardColumns(view, scaleFor(latest), markerFor);
  // Columns that lie beyond the window's edge are left for the second frame.
  const reach = useDeferredValue(Number.POSITIVE_INFINITY, FIRST_COLUMNS);
  const title = event.challenge ? 'Outcomes' : event.own ? 'Probabilities' : 'Markets';
  const isChoice = all.length > 1 && !event.hidden;
  const actions = (
    <>
      {isLong(all) && <SearchField label="Find a market" width={170} value={search} onChange={setSearch} />}
      {all.length > 2 && !event.hidden && (isLong(all) || !event.challenge) && (
        <Select label="Order" layout="hidden" value={order} onChange={setOrder} choices={ORDERS} />
      )}
      {!event.hidden && <SaveFigure figure={boardFigure(view, rows, all)} />}
    </>
  );
  const footer = (
    <div className="row">
      {matches.length > 0 ? <Key view={view} /> : <span>No market’s name holds “{search.trim()}”.</span>}
      {isLong(matches) && (
        <button type="button" className="link nowrap" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${countOf(matches.length, 'market')}`}
        </button>
      )}
    </div>
  );
  return (
    <Card flush title={title} about={aboutBoard(view)} actions={actions} footer={footer}>
      <div className="board pinned">
        <Table
          label={title}
          columns={columns.slice(0, reach)}
          rows={latest}
          keyOf={({ id }) => id}
          onOpen={({ index }) => view.chooseMarket(index)}
          isCurrent={({ index }) => isChoice && index === market}
          minWidth={leastWidth(columns.slice(0, reach))}
          maxHeight={showsAll ? '62vh' : undefined}
        />
      </div>
    </Card>
  );
}
