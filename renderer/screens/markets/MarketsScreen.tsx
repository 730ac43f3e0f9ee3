import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { VenueStatus } from '../../../shared/contract/markets.ts';
import { formatCount } from '../../../shared/model/format.ts';
import { Badge } from '../../components/Badge.tsx';
import { Page } from '../../components/Layout.tsx';
import { Loaded } from '../../components/States.tsx';
import { Tabs } from '../../components/Tabs.tsx';
import { formatMoment } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { useNavigation } from '../../state/navigation.ts';
import { Browser } from './Browser.tsx';
import { DemoNotice } from './DemoNotice.tsx';
import { LinkBox } from './LinkBox.tsx';
import { FAILURES } from './parts.tsx';
import { Tracked } from './Tracked.tsx';

function Health({ name, failing, lastError, lastSuccessAt }: VenueStatus): ReactElement {
  if (failing && lastError) {
    return (
      <Badge tone="bad" explain={`${formatMoment(lastError.at)}: ${lastError.message}`}>
        {name}: {FAILURES[lastError.failure].toLowerCase()}
      </Badge>
    );
  }
  if (lastSuccessAt === null) return <Badge explain="Reckoner has not contacted it yet.">{name}: not asked</Badge>;
  return (
    <Badge tone="good" explain="It answered the last time that it was asked.">
      {name}: answering
    </Badge>
  );
}

export function MarketsScreen({ tab = 'browse' }: { tab?: string }): ReactElement {
  const replace = useNavigation((state) => state.replace);
  const venues = useQuery(api.markets.venues.queryOptions());
  const tracked = useQuery(api.markets.tracked.queryOptions());
  const count = tracked.data?.length ? ` (${formatCount(tracked.data.length)})` : '';
  return (
    <Page
      title="Markets"
      about="Track a live event to freeze its rule and forecast it."
      actions={
        <div className="row" role="group" aria-label="Venue health">
          {venues.data?.map((venue) => (
            <Health key={venue.venue} {...venue} />
          ))}
        </div>
      }
    >
      <DemoNotice />
      <LinkBox />
      <Tabs
        label="Markets"
        selected={tab}
        onChange={(chosen) => replace({ screen: 'markets', tab: chosen })}
        tabs={[
          { id: 'browse', title: 'Browse', content: <Browser /> },
          {
            id: 'tracked',
            title: `Tracked${count}`,
            content: (
              <Loaded query={tracked} what="the tracked events">
                {(events) => <Tracked events={events} />}
              </Loaded>
            ),
          },
        ]}
      />
    </Page>
  );
}
