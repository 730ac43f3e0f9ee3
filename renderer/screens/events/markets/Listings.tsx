import { useQuery } from '@tanstack/react-query';
import { Check, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Listing } from '../../../../shared/contract/markets.ts';
import { countOf, formatPercent, NO_VALUE } from '../../../../shared/model/format.ts';
import { ActionButton } from '../../../components/Button.tsx';
import { EventLink, OutsideLink } from '../../../components/Links.tsx';
import { Clipped, type Column, Table } from '../../../components/Table.tsx';
import { api, client } from '../../../state/api.ts';
import { trackLink } from './LinkBox.tsx';
import { Ends } from './parts.tsx';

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

export function Listings({ label, events }: { label: string; events: Listing[] }): ReactElement {
  // The list is not fetched again, so what is tracked now comes from the workspace.
  const tracked = new Set(useQuery(api.markets.tracked.queryOptions()).data?.map(({ event }) => event));
  const columns: Column<Listing>[] = [
    {
      header: 'Event',
      cell: ({ key, title, category, markets, url }) => (
        <>
          {tracked.has(key) ? <EventLink event={key} title={title} /> : <Clipped text={title} />}
          <span className="below clip">
            {[category, markets.length > 0 && countOf(markets.length, 'market')]
              .filter(Boolean)
              .map((part) => `${part} · `)}
            {url && (
              <OutsideLink url={url}>
                <u>At the venue</u>
              </OutsideLink>
            )}
          </span>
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
      cell: ({ volume, volumeUnit }) =>
        volume === null ? (
          NO_VALUE
        ) : (
          <>
            {COMPACT.format(volume)}
            <span className="below">{volumeUnit}</span>
          </>
        ),
    },
    { header: 'Ends', width: 172, cell: (event) => <Ends {...event} /> },
    {
      header: <span className="visually-hidden">Tracking</span>,
      right: true,
      width: 122,
      cell: (event) => <TrackButton event={event} isTracked={tracked.has(event.key)} />,
    },
  ];
  return <Table label={label} columns={columns} rows={events} keyOf={({ key }) => key} minWidth={760} />;
}
