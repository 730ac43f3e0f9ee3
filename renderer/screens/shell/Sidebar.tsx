import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { countOf } from '../../../shared/format.ts';
import { Spinner } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { useOpenedBundle } from '../sharing/parts.tsx';
import { PLACES } from './screens.tsx';

export function Sidebar({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const screen = useNavigation(({ route }) => (route.screen === 'event' ? 'events' : route.screen));
  const isRunning = useQuery(api.runs.list.queryOptions()).data?.some(({ state }) => state === 'running');
  const bundle = useOpenedBundle();
  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Reckoner
      </div>
      {[...Map.groupBy(PLACES, ({ group }) => group)].map(([group, places]) => (
        <div key={group} className="places">
          <span className="group">{group}</span>
          {places.map(({ route, title, icon: Icon }) => (
            <button
              key={title}
              type="button"
              className="place"
              aria-current={route.screen === screen ? 'page' : undefined}
              onClick={() => go(route)}
            >
              <Icon aria-hidden />
              <span className="grow">{title}</span>
              {route.screen === 'runs' && isRunning && <Spinner />}
            </button>
          ))}
        </div>
      ))}
      <button
        type="button"
        className="place ledger"
        title={bundle?.path ?? workspace.directory}
        onClick={() => go({ screen: 'settings', tab: 'workspace' })}
      >
        <span className="clip">{(bundle?.path ?? workspace.directory).split(/[\\/]/).at(-1)}</span>
        <span className="muted small numeric">{countOf(workspace.entries, 'ledger entry', 'ledger entries')}</span>
      </button>
    </nav>
  );
}
