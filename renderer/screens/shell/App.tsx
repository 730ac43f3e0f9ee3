import { type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { Notice } from '../../components/Notice.tsx';
import { Query } from '../../components/States.tsx';
import type { Route } from '../../state/address.ts';
import { api } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useOverlays } from '../../state/overlays.ts';
import { useIsDark, usePreferences } from '../../state/preferences.ts';
import { useShownWorkspace } from '../../state/views.ts';
import { Dialogs } from './Dialogs.tsx';
import { DropTarget } from './DropTarget.tsx';
import { FaultBoundary } from './FaultBoundary.tsx';
import { ScreenAt, sectionOf } from './screens.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toasts } from './Toasts.tsx';
import { TopBar } from './TopBar.tsx';

function useTheme(): void {
  const theme = usePreferences((preferences) => preferences.theme);
  const isDark = useIsDark();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
    void desktop?.setTheme(theme);
  }, [theme, isDark]);
}

/** A new screen takes the focus, so that the keyboard scrolls it and Tab does not start from the sidebar. */
function Stage({ route }: { route: Route }): ReactElement {
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!document.activeElement?.closest('main, [role=dialog]')) main.current?.focus({ preventScroll: true });
  }, []);
  return (
    <main ref={main} tabIndex={-1}>
      <FaultBoundary what="this screen">
        <ScreenAt route={route} />
      </FaultBoundary>
    </main>
  );
}

function Workbench({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const route = useNavigation((navigation) => navigation.route);
  return (
    <div className="shell">
      <Sidebar workspace={workspace} />
      <div className="stage">
        <TopBar workspace={workspace} />
        {workspace.clockWarning && <Notice tone="warn">{workspace.clockWarning}</Notice>}
        <Stage key={sectionOf(route) === route.screen ? route.screen : `${route.screen} ${route.id}`} route={route} />
      </div>
      <DropTarget />
    </div>
  );
}

export function App(): ReactElement {
  useTheme();
  const shown = useShownWorkspace();
  return (
    <>
      <FaultBoundary what="the workbench" onRetry={() => useOverlays.setState({ dialog: null, importQueue: [] })}>
        <Query of={api.workspace.info.queryOptions()} what="the workspace">
          {(info) => shown !== null && <Workbench key={shown} workspace={info} />}
        </Query>
        {/* Opening a bundle loads the workspace anew, which its dialog has to outlive. */}
        <Dialogs />
      </FaultBoundary>
      <Toasts />
    </>
  );
}
