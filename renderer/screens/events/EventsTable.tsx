import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp, EyeOff } from 'lucide-react';
import { type PointerEvent, type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import type { EventQuery, EventSummary } from '../../../shared/contract/events.ts';
import { countOf, formatPercent, formatPoints, NO_VALUE } from '../../../shared/model/format.ts';
import { isOld } from '../../../shared/presentation/age-words.ts';
import { resultInWords, SHAPE_NAMES, valueInWords } from '../../../shared/presentation/challenge-words.ts';
import { ResultBadge, StatusBadge } from '../../components/Badge.tsx';
import { Forecaster, forecasterWidth } from '../../components/Forecaster.tsx';
import { EventLink } from '../../components/Links.tsx';
import { PriceAge } from '../../components/PriceAge.tsx';
import { type Column, TableHead, TableRow } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { sourceName } from '../../components/venues.ts';
import { api, queryClient } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { go } from '../../state/navigation.ts';
import { ChallengeBadge } from '../challenges/parts.tsx';
import { WIDE_GAP } from '../event/lens.ts';

const ROW_HEIGHT = 48;
const MOVE_WIDTH = 68;

type Sorting = (
  sort: EventQuery['sort'],
  title: ReactNode,
  forecaster?: string,
) => Pick<Column<EventSummary>, 'header' | 'sorted'>;

const LARGEST_FIRST: EventQuery['sort'][] = ['markets', 'gap', 'move'];

function useSorting(): Sorting {
  const { events: filter, setEvents } = useFilters();
  return (sort, title, forecaster) => {
    const isSorted = filter.sort === sort && filter.forecaster === forecaster;
    const isDescending = filter.reverse !== LARGEST_FIRST.includes(sort);
    return {
      sorted: isSorted ? (isDescending ? 'descending' : 'ascending') : undefined,
      header: (
        <button
          type="button"
          className="link inherit sort"
          onClick={() => setEvents({ sort, forecaster, reverse: isSorted && !filter.reverse })}
        >
          {title}
          {isSorted && (filter.reverse ? <ArrowUp aria-hidden /> : <ArrowDown aria-hidden />)}
        </button>
      ),
    };
  };
}

function Lead({ event: { lead, markets, hidden, challenge, shaped } }: { event: EventSummary }): ReactElement {
  const label = lead?.label ?? (challenge ? challenge.settlement?.value : shaped?.result) ?? NO_VALUE;
  const among =
    markets > 1 ? `of ${countOf(markets, 'market')}` : shaped && SHAPE_NAMES[shaped.rule.shape].toLowerCase();
  return (
    <div className="row">
      <div className="grow">
        {hidden && challenge?.entrants !== 0 ? (
          <span className="row muted">
            <EyeOff aria-hidden />
            {challenge ? 'Sealed' : 'Hidden'}
          </span>
        ) : (
          <div className="clip words" title={challenge?.settlement ? resultInWords(challenge.settlement) : label}>
            {label}
          </div>
        )}
        <span className="below">{challenge ? countOf(challenge.entrants, 'entrant') : !hidden && among}</span>
      </div>
      <ResultBadge result={lead?.result ?? null} />
    </div>
  );
}

function originOf({ category, venue, challenge, tags }: EventSummary): string {
  const isByHand = challenge?.status === 'settled' && challenge.settlement?.by === 'person';
  const kind = challenge ? SHAPE_NAMES[challenge.rule.shape] : category;
  const own = tags.flatMap(({ tag, isOwn }) => (isOwn ? `#${tag}` : [])).join(' ');
  return [own, kind, isByHand ? 'settled by a person' : sourceName(venue)].filter(Boolean).join(' · ');
}

function Points({ of }: { of: number | null }): ReactElement {
  const look = of === null ? 'muted' : Math.abs(of) >= WIDE_GAP ? 'strong' : undefined;
  return <span className={look}>{formatPoints(of)}</span>;
}

function gapColumn(name: string, width: number, sorting: Sorting): Column<EventSummary> {
  const title = (
    <span className="column-name">
      <Forecaster name={name} />
    </span>
  );
  return {
    ...sorting('gap', title, name),
    right: true,
    width,
    cell({ forecasts, centres, shaped, status }) {
      const centre = centres.find(({ forecaster }) => forecaster === name)?.centre;
      if (shaped && centre !== undefined) return valueInWords(shaped.rule, centre);
      const said = forecasts.find(({ forecaster }) => forecaster === name);
      if (!said) return <span className="muted">{NO_VALUE}</span>;
      const gap = status === 'open' ? said.currentGap : said.gap;
      if (gap === null) return formatPercent(said.probability);
      return (
        <>
          <Points of={gap} />
          <span className="below">{formatPercent(said.probability)}</span>
        </>
      );
    },
  };
}

interface EventsTableProps {
  events: EventSummary[];
  forecasters: string[];
  now: number;
  onNearEnd?: () => void;
}

export function EventsTable({ events, forecasters, now, onNearEnd }: EventsTableProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const sorting = useSorting();
  const virtual = useVirtualizer({
    count: events.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const rows = virtual.getVirtualItems();
  const shown = rows.flatMap(({ index }) => events[index] ?? []);
  const isNearEnd = rows.at(-1)?.index === events.length - 1;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  }, [isNearEnd, onNearEnd]);

  /** An event is read while the button is still down. Its row has already shown what opening it would reveal. */
  function readAhead({ target }: PointerEvent): void {
    const row = target instanceof Element ? target.closest('tr') : null;
    const event = row && shown[row.sectionRowIndex - 1]?.key;
    const { baseline } = useFilters.getState().scores;
    if (event) void queryClient.prefetchQuery(api.events.get.queryOptions({ input: { event, baseline } }));
  }

  const answered = new Set(
    events.flatMap(({ forecasts, centres }) => [...forecasts, ...centres].map(({ forecaster }) => forecaster)),
  );
  const sortedBy = useFilters(({ events }) => events.forecaster);
  const names = forecasters.filter((name) => answered.has(name) || name === sortedBy);
  const longest = Math.max(0, ...names.map(({ length }) => length));
  const gapWidth = Math.min(forecasterWidth(names.length), Math.max(76, 60 + 8 * longest));
  const leadWidth = events.some(({ markets, status }) => markets !== 1 || status !== 'open') ? 148 : 116;
  const showsAge = ({ status, priceAge }: EventSummary): boolean =>
    status !== 'resolved' && priceAge !== null && isOld(priceAge, now);
  const priceWidth = events.some(showsAge) ? 84 : 64;
  const moveColumn: Column<EventSummary> = {
    ...sorting('move', '24 h'),
    right: true,
    width: MOVE_WIDTH,
    cell: ({ lead }) => <Points of={lead?.move ?? null} />,
  };
  const hasMoves = moveColumn.sorted || events.some(({ lead }) => lead && lead.move !== null);
  const minWidth = 268 + leadWidth + priceWidth + (hasMoves ? MOVE_WIDTH : 0) + names.length * gapWidth;
  const columns: Column<EventSummary>[] = [
    {
      ...sorting('title', 'Event'),
      cell: ({ key, title }) => <EventLink event={key} title={title} />,
      below: originOf,
    },
    {
      ...sorting('close', 'Close'),
      width: 100,
      cell: ({ status, challenge }) =>
        challenge ? <ChallengeBadge status={challenge.status} /> : <StatusBadge status={status} />,
      below: ({ close, challenge }) => close && <Time at={challenge?.deadline ?? close} dayOnly />,
    },
    { ...sorting('markets', 'Lead market'), width: leadWidth, cell: (event) => <Lead event={event} /> },
    {
      header: 'Price',
      meaning:
        "The latest price of the lead market: the favourite among rivals, and otherwise the one nearest even. Sorting by a gap or the move shows the market where that is largest. Each forecaster's column gives its gap to this price, in points, over its probability. Once an event has closed, the gap is to the price that the forecast was made against.",
      right: true,
      width: priceWidth,
      cell: ({ lead }) => formatPercent(lead?.price ?? null),
      below: (event) => showsAge(event) && <PriceAge quiet age={event.priceAge} now={now} />,
    },
    ...(hasMoves ? [moveColumn] : []),
    ...names.map((name) => gapColumn(name, gapWidth, sorting)),
  ];
  return (
    <div ref={scroller} className="table-scroll">
      <table className="table fixed" aria-label="Events" style={{ minWidth }}>
        <TableHead columns={columns} />
        <tbody onPointerDown={readAhead}>
          <tr aria-hidden className="spacer" style={{ height: rows[0]?.start }} />
          {shown.map((event) => (
            <TableRow
              key={event.key}
              columns={columns}
              row={event}
              onOpen={({ key }) => go({ screen: 'event', id: key })}
            />
          ))}
          <tr aria-hidden className="spacer" style={{ height: virtual.getTotalSize() - (rows.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
