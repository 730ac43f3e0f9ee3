import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { FileDown, Plus, Rows3, SearchX, Sparkles } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { FoundEvent } from '../../../shared/contract/events.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { Button, Writes } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { binder, choicesOf, SearchField, Segmented, Select } from '../../components/Fields.tsx';
import { Page } from '../../components/Layout.tsx';
import { ActionMenu } from '../../components/Menus.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { Empty, Loaded } from '../../components/States.tsx';
import { sourceChoices } from '../../components/venues.ts';
import { api, useHasRole, useWorkspace } from '../../state/api.ts';
import { run } from '../../state/commands.ts';
import { NO_EVENT_FILTER, useFilters } from '../../state/filters.ts';
import { go } from '../../state/navigation.ts';
import { Templates } from '../challenges/Templates.tsx';
import { AskDialog } from '../experiments/runs/AskDialog.tsx';
import { LinksPanel } from '../links/LinksPanel.tsx';
import { EventsTable } from './EventsTable.tsx';
import { PastImports } from './import/PastImports.tsx';
import { ForecastSetDialog } from './import/PublicData.tsx';
import { Browser } from './markets/Browser.tsx';
import { Markets, Tracked } from './markets/Markets.tsx';
import { Replay } from './markets/Replay.tsx';

const PAGE = 30;
const STATUSES = [[undefined, 'All'] as const, ...choicesOf({ open: 'Open', closed: 'Closed', resolved: 'Resolved' })];

/** A private question is not sent along with others that a filter happens to pass. */
function keysToAsk(found: FoundEvent[]): string[] {
  const others = found.filter(({ isPrivate }) => !isPrivate);
  return (others.length > 0 ? others : found).map(({ key }) => key);
}

function Matches({ total }: { total: number }): ReactElement {
  const { events: filter, scores, setEvents } = useFilters();
  const bind = binder(filter, setEvents);
  const facets = useQuery(api.events.facets.queryOptions()).data;
  const [isAsking, setIsAsking] = useState(false);
  const list = useInfiniteQuery(
    api.events.list.infiniteOptions({
      input: (offset: number) => ({ ...filter, baseline: scores.baseline, offset, limit: PAGE }),
      initialPageParam: 0,
      getNextPageParam: (last, pages) => (pages.length * PAGE < last.total ? pages.length * PAGE : undefined),
      placeholderData: keepPreviousData,
    }),
  );
  const matching = list.data?.pages[0]?.total ?? total;
  const found = useQuery(
    api.events.find.queryOptions({
      input: { ...filter, sort: 'close', limit: total },
      enabled: isAsking && matching < total,
    }),
  );
  return (
    <>
      <div className="row wrap panel-header">
        <SearchField label="Search events" {...bind('search')} />
        <Segmented label="Status" {...bind('status')} choices={STATUSES} />
        {(filter.shape || facets?.shapes.some((name) => name !== 'markets')) && (
          <Select
            label="Shape"
            layout="hidden"
            {...bind('shape')}
            choices={[[undefined, 'Any shape'], ['markets', 'Markets'], ...Object.entries(SHAPE_NAMES)]}
          />
        )}
        {(filter.category || facets?.categories.length !== 0) && (
          <Select
            label="Category"
            layout="hidden"
            {...bind('category')}
            choices={[[undefined, 'Any category'], ...choicesOf(facets?.categories ?? [])]}
          />
        )}
        <Select
          label="Venue"
          layout="hidden"
          {...bind('venue')}
          choices={[[undefined, 'Any venue'], ...sourceChoices(facets?.venues)]}
        />
        {(filter.tags || Boolean(facets?.tags.length)) && (
          <Select
            label="Tag"
            layout="hidden"
            value={filter.tags?.[0]}
            onChange={(tag) => setEvents({ tags: tag === undefined ? undefined : [tag] })}
            choices={[
              [undefined, 'Any tag'],
              ...(facets?.tags ?? []).map(({ tag, events }) => [tag, `${tag} (${formatCount(events)})`] as const),
            ]}
          />
        )}
        <span className="muted nowrap numeric" role="status">
          {matching < total && `${formatCount(matching)} of `}
          {countOf(total, 'event')}
        </span>
        <Button writes icon={Sparkles} isDisabled={matching === 0} onPress={() => setIsAsking(true)}>
          Ask models
        </Button>
      </div>
      <div className="card event-list pinned">
        <Loaded query={list} what="events">
          {({ pages }) =>
            matching === 0 ? (
              <Empty
                icon={SearchX}
                title="No event matches"
                actions={<Button onPress={() => setEvents(NO_EVENT_FILTER)}>Clear the filters</Button>}
              >
                Search looks in titles, ids, categories and the names of markets.
              </Empty>
            ) : (
              <EventsTable
                events={pages.flatMap(({ items }) => items)}
                now={toMillis(pages.at(-1)?.at) ?? 0}
                forecasters={facets?.forecasters ?? []}
                onNearEnd={list.hasNextPage && !list.isFetching ? () => void list.fetchNextPage() : undefined}
              />
            )
          }
        </Loaded>
      </div>
      {isAsking && (matching === total || found.data) && (
        <AskDialog
          events={matching === total ? undefined : keysToAsk(found.data ?? [])}
          onClose={() => setIsAsking(false)}
        />
      )}
    </>
  );
}

function EventList(): ReactElement {
  const total = useWorkspace()?.events ?? 0;
  const isOwner = useHasRole('owner');
  return total === 0 ? (
    <Empty icon={Rows3} title="No event yet">
      {isOwner
        ? 'Choose Add to track an event at a market, publish a challenge, or import a file or a public data set.'
        : 'Events show here once the workspace’s owner has added them.'}
    </Empty>
  ) : (
    <Matches total={total} />
  );
}

const WAYS_IN: [label: string, act: () => void][] = [
  ['A question of your own…', () => run('newQuestion')],
  ['A link to a market…', () => run('addLink')],
  ['From a venue’s list', () => go({ screen: 'events', tab: 'browse' })],
  ['Settled markets, to backtest', () => go({ screen: 'events', tab: 'replay' })],
  ['From a template', () => go({ screen: 'events', tab: 'templates' })],
  ['A challenge of your own…', () => run('newChallenge')],
  ['Files…', () => run('import')],
  ['A public data set…', () => run('download')],
];

export function EventsScreen(props: ScreenProps): ReactElement {
  const isOwner = useHasRole('owner');
  const { tab = 'list' } = isOwner ? props.route : {};
  const tracked = useQuery(api.markets.tracked.queryOptions({ enabled: isOwner }));
  const hasRound = useQuery(api.events.facets.queryOptions()).data?.venues.includes('forecastbench');
  const actions = (
    <>
      {hasRound && isOwner && (
        <DialogButton icon={FileDown} dialog={<ForecastSetDialog />}>
          Save a forecast set
        </DialogButton>
      )}
      <Writes>
        <ActionMenu isMain label="Add" icon={Plus} actions={WAYS_IN} />
      </Writes>
    </>
  );
  return (
    <Page fill={tab === 'list'} title="Events" actions={actions}>
      <ScreenTabs<'events'>
        {...props}
        counts={{ tracked: tracked.data?.length }}
        panels={{
          list: <EventList />,
          tracked: (
            <Markets>
              <Loaded query={tracked} what="the tracked events">
                {(events) => <Tracked events={events} />}
              </Loaded>
            </Markets>
          ),
          browse: (
            <Markets>
              <Browser />
            </Markets>
          ),
          replay: <Replay />,
          templates: <Templates />,
          links: <LinksPanel />,
          imports: <PastImports />,
        }}
      />
    </Page>
  );
}
