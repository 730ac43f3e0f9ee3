import { useQuery } from '@tanstack/react-query';
import { FileDown, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { Writes } from '../../components/Button.tsx';
import { DialogButton } from '../../components/Dialog.tsx';
import { Page } from '../../components/Layout.tsx';
import { ActionMenu } from '../../components/Menus.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { Loaded } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { run } from '../../state/commands.ts';
import { go } from '../../state/navigation.ts';
import { Templates } from '../challenges/Templates.tsx';
import { EventList } from './EventList.tsx';
import { ForecastSetDialog } from './import/ForecastSetDialog.tsx';
import { Browser } from './markets/Browser.tsx';
import { Markets } from './markets/Markets.tsx';
import { Tracked } from './markets/Tracked.tsx';

const WAYS_IN: [label: string, act: () => void][] = [
  ['A link to a market…', () => run('addLink')],
  ['From a venue’s list', () => go({ screen: 'events', tab: 'browse' })],
  ['From a template', () => go({ screen: 'events', tab: 'templates' })],
  ['A challenge of your own…', () => run('newChallenge')],
  ['Files…', () => run('import')],
  ['A public data set…', () => run('download')],
];

export function EventsScreen(props: ScreenProps): ReactElement {
  const { tab = 'list' } = props.route;
  const tracked = useQuery(api.markets.tracked.queryOptions());
  const hasRound = useQuery(api.events.facets.queryOptions()).data?.venues.includes('forecastbench');
  const actions = (
    <>
      {hasRound && (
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
          templates: <Templates />,
        }}
      />
    </Page>
  );
}
