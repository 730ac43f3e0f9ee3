import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { SCREENS } from '../../../shared/presentation/screens.ts';
import { Spinner } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { useHasStarted } from '../../state/startup.ts';
import { SCREEN_ICONS } from './icons.ts';
import { Switcher } from './Switcher.tsx';

const GROUPS = [...Map.groupBy(SCREENS, ({ group }) => group)];

function RunsActivity(): ReactElement | null {
  const runs = useQuery(api.runs.list.queryOptions({ enabled: useHasStarted() }));
  return runs.data?.some(({ state }) => state === 'running') ? <Spinner /> : null;
}

export function Sidebar({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const current = useNavigation(({ route }) => (route.screen === 'event' ? 'events' : route.screen));
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Reckoner
      </div>
      <nav aria-label="Screens">
        {GROUPS.map(([group, screens]) => (
          <div key={group} className="places">
            <span className="group">{group}</span>
            {screens.map(({ screen, title }) => {
              const Icon = SCREEN_ICONS[screen];
              return (
                <button
                  key={screen}
                  type="button"
                  className="place"
                  aria-current={screen === current ? 'page' : undefined}
                  onClick={() => go({ screen })}
                >
                  <Icon aria-hidden />
                  <span className="grow">{title}</span>
                  {screen === 'runs' && <RunsActivity />}
                </button>
              );
            })}
          </div>
        ))}
      </nav>
      <Switcher workspace={workspace} />
    </aside>
  );
}
