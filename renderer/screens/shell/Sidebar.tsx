import type { ReactElement } from 'react';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { SCREENS, sectionOf } from './screens.tsx';
import { Switcher } from './Switcher.tsx';

export function Sidebar({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const current = useNavigation(({ route }) => sectionOf(route));
  return (
    <aside className="sidebar">
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Reckoner
      </div>
      <nav aria-label="Screens">
        {SCREENS.map(({ id, title, icon: Icon, Activity }) => (
          <button
            key={id}
            type="button"
            className="place"
            aria-current={id === current ? 'page' : undefined}
            onClick={() => go({ screen: id })}
          >
            <Icon aria-hidden />
            <span className="grow">{title}</span>
            {Activity && <Activity />}
          </button>
        ))}
      </nav>
      <Switcher workspace={workspace} />
    </aside>
  );
}
