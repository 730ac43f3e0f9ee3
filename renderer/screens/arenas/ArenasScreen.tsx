import { useMutation, useQuery } from '@tanstack/react-query';
import { CalendarClock, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Arena } from '../../../shared/contract/arenas.ts';
import type { DesktopBridge } from '../../../shared/presentation/desktop.ts';
import { arenaState } from '../../../shared/presentation/run-words.ts';
import { Button } from '../../components/Button.tsx';
import { Checkbox, Select } from '../../components/Fields.tsx';
import { Page, Panel } from '../../components/Layout.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { DemoNotice, Empty, Loaded } from '../../components/States.tsx';
import { api, useHasRole } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { replace } from '../../state/navigation.ts';
import { showDialog } from '../../state/overlays.ts';
import { ArenaDetail } from './ArenaDetail.tsx';
import { ArenaDialog } from './ArenaDialog.tsx';
import { AgentsPanel } from './agents/AgentsPanel.tsx';
import { PublishingPanel } from './publishing/PublishingPanel.tsx';
import { StandingsPage } from './Standings.tsx';

function TrayChoice({ bridge }: { bridge: DesktopBridge }): ReactElement {
  const stays = useQuery({ queryKey: ['staysInTray'], queryFn: () => bridge.staysInTray() });
  const change = useMutation({ mutationFn: (value: boolean) => bridge.staysInTray(value) });
  return (
    <Checkbox checked={stays.data ?? false} disabled={!stays.isSuccess} onChange={change.mutate}>
      Keep running from the tray when the window is closed
    </Checkbox>
  );
}

function labelOf(arena: Arena): string {
  const state = arenaState(arena);
  return state === 'on' ? arena.name : `${arena.name} (${state})`;
}

function Schedules({ arena: chosen }: { arena?: string }): ReactElement {
  const list = useQuery(api.arenas.list.queryOptions());
  const current = list.data?.find(({ name }) => name === chosen) ?? list.data?.[0];
  const create = (
    <Button command="newArena" writes look="primary" icon={Plus} onPress={() => showDialog(<ArenaDialog />)}>
      New arena
    </Button>
  );
  const picker = list.data && list.data.length > 1 && (
    <Select
      label="Arena"
      layout="inline"
      value={current?.name}
      onChange={(id) => replace({ screen: 'arenas', id })}
      choices={list.data.map((arena) => [arena.name, labelOf(arena)])}
    />
  );
  return (
    <Panel
      about={
        <>
          They run while Reckoner is open, or with no window as <code>reckoner watch</code>.
        </>
      }
      actions={
        current && (
          <>
            {picker}
            {create}
          </>
        )
      }
    >
      <DemoNotice />
      {desktop && <TrayChoice bridge={desktop} />}
      <Loaded query={list} what="the arenas">
        {() =>
          current ? (
            <ArenaDetail key={current.name} arena={current} />
          ) : (
            <Empty icon={CalendarClock} title="No arena yet" actions={create}>
              An arena picks live events or publishes challenges every day, asks your models about them as the close
              nears, and scores them, within a daily budget. No model can have seen the outcomes.
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function ArenasScreen(props: ScreenProps): ReactElement {
  if (!useHasRole('owner')) return <StandingsPage arena={props.route.id} />;
  return (
    <Page title="Arenas">
      <ScreenTabs<'arenas'>
        {...props}
        panels={{
          schedules: <Schedules arena={props.route.id} />,
          entrants: <AgentsPanel />,
          publishing: <PublishingPanel arena={props.route.id} />,
        }}
      />
    </Page>
  );
}
