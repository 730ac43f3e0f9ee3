import type { ReactElement } from 'react';
import { Page } from '../../components/Layout.tsx';
import { type ScreenProps, ScreenTabs } from '../../components/Screen.tsx';
import { AgentsPanel } from './agents/AgentsPanel.tsx';
import { Schedules } from './Schedules.tsx';

export function ArenasScreen(props: ScreenProps): ReactElement {
  return (
    <Page title="Arenas">
      <ScreenTabs<'arenas'>
        {...props}
        panels={{ schedules: <Schedules arena={props.route.id} />, entrants: <AgentsPanel /> }}
      />
    </Page>
  );
}
