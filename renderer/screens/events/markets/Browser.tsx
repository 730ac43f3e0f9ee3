import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { Check, Globe, Plus, SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { Listing, VenueId } from '../../../../shared/contract/markets.ts';
import { countOf, formatPercent, NO_VALUE } from '../../../../shared/model/format.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { ActionButton, Button } from '../../../components/Button.tsx';
import { SearchField, Segmented } from '../../../components/Fields.tsx';
import { InlineForm } from '../../../components/Form.tsx';
import { EventLink, OutsideLink } from '../../../components/Links.tsx';
import { Empty, Failed, Loading, Notice } from '../../../components/States.tsx';
import { Clipped, type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { VENUE_CHOICES, venueName } from '../../../components/venues.ts';
import { api, client, ON_DEMAND, queryClient, useWorkspace } from '../../../state/api.ts';
import { Ends, trackLink } from './Markets.tsx';

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

function Leader({ markets, pricesHidden }: Listing): ReactElement {
  const [first] = markets;
  if (!first) return <span className="muted">{NO_VALUE}</span>;
  if (pricesHidden) return <span className="muted">Hidden</span>;
  return (
    <span className="row">
      <span className="clip words grow" title={first.label}>
        {first.label}
      </span>
      {first.price === null ? (
        <span className="muted nowrap">no price</span>
      ) : (
        <span className="strong">{formatPercent(first.price)}</span>
      )}
    </span>
  );
}

function TrackButton({ event: { key, title }, isTracked }: { event: Listing; isTracked: boolean }): ReactElement {
  const untrack = (): Promise<unknown> => client.markets.untrack({ event: key });
  return isTracked ? (
    <ActionButton look="active" icon={Check} aria-label={`Untrack ${title}`} act={untrack}>
      Tracked
    </ActionButton>
  ) : (
    <ActionButton icon={Plus} aria-label={`Track ${title}`} act={() => trackLink(key)}>
      Track
    </ActionButton>
  );
}

function Listings({ label, events }: { label: string; events: Listing[] }): ReactElement {
  // The list is not fetched again, so what is tracked now comes from the workspace.
  const tracked = new Set(useQuery(api.markets.tracked.queryOptions()).data?.map(({ event }) => event));
  const columns: Column<Listing>[] = [
    {
      header: 'Event',
      cell: ({ key, title }) => (tracked.has(key) ? <EventLink event={key} title={title} /> : <Clipped text={title} />),
      below: ({ category, markets, url }) => (
        <>
          {category && `${category} · `}
          {markets.length > 0 && `${countOf(markets.length, 'market')} · `}
          {url && (
            <OutsideLink url={url}>
              <u>At the venue</u>
            </OutsideLink>
          )}
        </>
      ),
    },
    {
      header: 'Favourite',
      meaning: 'The market with the highest price, and the probability that its price implies.',
      width: 180,
      cell: (event) => <Leader {...event} />,
    },
    {
      header: 'Volume',
      right: true,
      width: 96,
      cell: ({ volume }) => (volume === null ? NO_VALUE : COMPACT.format(volume)),
      below: ({ volume, volumeUnit }) => volume !== null && volumeUnit,
    },
    { header: 'Ends', className: 'minor', width: 172, cell: (event) => <Ends {...event} /> },
    {
      header: <span className="visually-hidden">Tracking</span>,
      right: true,
      width: 122,
      cell: (event) => <TrackButton event={event} isTracked={tracked.has(event.key)} />,
    },
  ];
  return <Table label={label} columns={columns} rows={events} keyOf={({ key }) => key} minWidth={590} />;
}

interface Request {
  venue: VenueId;
  query: string;
  /** Asking again for the same list fetches it again. */
  askedAt: number;
  /** What was fetched belongs to one workspace and one state of blind mode. */
  view: string;
}

/** Outlives the screen, so that going back from an event finds the list as it was. */
const useRequest = create<{ request: Request | null }>(() => ({ request: null }));

function Results({ request }: { request: Request }): ReactNode {
  const { venue, query, askedAt } = request;
  const list = useInfiniteQuery({
    queryKey: ['browse', request],
    meta: ON_DEMAND,
    retryOnMount: false,
    gcTime: Number.POSITIVE_INFINITY,
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor, signal }) => client.markets.browse({ venue, query, cursor }, { signal }),
    getNextPageParam: ({ nextCursor }, _pages, _cursor, used) =>
      used.includes(nextCursor ?? undefined) ? null : nextCursor,
  });
  const what = `the events of ${venueName(venue)}`;
  if (!list.data)
    return list.error && !list.isFetching ? (
      <Failed what={what} error={list.error} retry={list.refetch} />
    ) : (
      <Loading what={what} />
    );
  const { pages } = list.data;
  const events = [...new Map(pages.flatMap((page) => page.events).map((event) => [event.key, event])).values()];
  const warnings = [...new Set(pages.flatMap((page) => page.warnings))];
  const more = list.hasNextPage && (
    <Button isDisabled={list.isFetching} onPress={() => void list.fetchNextPage()}>
      {list.isFetching ? 'Loading…' : query ? 'Search further' : 'Load more'}
    </Button>
  );
  return (
    <>
      {events.length > 0 ? (
        <div className="card">
          <Listings label={`Open events at ${venueName(venue)}`} events={events} />
          <div className="card-footer row">
            <span className="grow">
              {countOf(events.length, 'event')}, as of <Time at={toInstant(askedAt)} />
            </span>
            {more}
          </div>
        </div>
      ) : (
        <Empty icon={SearchX} title={more ? 'Nothing so far' : 'No open event found'} actions={more}>
          {more
            ? `${venueName(venue)} has more events to look through.`
            : 'Try other words or another venue, or paste a link above.'}
        </Empty>
      )}
      {list.error && <Notice tone="bad">{list.error.message}</Notice>}
      {warnings.length > 0 && (
        <details>
          <summary>{countOf(warnings.length, 'warning')}</summary>
          <Notice tone="warn">{warnings.join('\n')}</Notice>
        </details>
      )}
    </>
  );
}

export function Browser(): ReactElement {
  const workspace = useWorkspace();
  const view = `${workspace?.author} ${workspace?.blindMode}`;
  const last = useRequest(({ request }) => request);
  const [venue, setVenue] = useState<VenueId>(last?.venue ?? 'kalshi');
  const [text, setText] = useState(last?.query ?? '');
  const request = last?.view === view ? last : null;
  const ask = (at: VenueId): void => {
    queryClient.removeQueries({ queryKey: ['browse'] });
    useRequest.setState({ request: { venue: at, query: text.trim(), askedAt: Date.now(), view } });
  };
  return (
    <>
      <InlineForm className="row" act={() => ask(venue)}>
        <Segmented
          label="Venue"
          value={venue}
          choices={VENUE_CHOICES}
          onChange={(chosen) => {
            setVenue(chosen);
            if (request) ask(chosen);
          }}
        />
        <SearchField
          label={`Search ${venueName(venue)}`}
          value={text}
          onChange={(typed) => setText(typed.slice(0, 200))}
        />
        <Button type="submit">{text.trim() ? 'Search' : 'Browse'}</Button>
      </InlineForm>
      {request ? (
        <Results request={request} />
      ) : (
        <Empty
          icon={Globe}
          title="Nothing is fetched until you ask"
          actions={<Button onPress={() => ask(venue)}>Show open events at {venueName(venue)}</Button>}
        >
          No account or key is needed. Turn on blind mode first if you want to forecast before you see any price.
        </Empty>
      )}
    </>
  );
}
