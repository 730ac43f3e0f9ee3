import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import type { VenueStatus } from '../../../../shared/contract/markets.ts';
import { Badge } from '../../../components/Badge.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { DemoNotice } from '../../../components/Notice.tsx';
import { formatMoment } from '../../../components/Time.tsx';
import { api } from '../../../state/api.ts';
import { LinkBox } from './LinkBox.tsx';
import { FAILURES } from './parts.tsx';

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

/** What stands above a venue's list and above the tracked events. */
export function Markets({ children }: { children: ReactNode }): ReactElement {
  const venues = useQuery(api.markets.venues.queryOptions());
  const health = (
    <div className="row wrap" role="group" aria-label="Venue health">
      {venues.data?.map((venue) => (
        <Health key={venue.venue} {...venue} />
      ))}
    </div>
  );
  return (
    <Panel about="Track a live event to freeze its rule and forecast it." actions={health}>
      <DemoNotice />
      <LinkBox />
      {children}
    </Panel>
  );
}
