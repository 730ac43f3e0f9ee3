import './shell.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useLayoutEffect } from 'react';
import { BUNDLE_EXTENSION } from '../../../shared/contract/bundles.ts';
import { Notice } from '../../components/Notice.tsx';
import { Loaded } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useOverlays } from '../../state/overlays.ts';
import { useIsDark, usePreferences } from '../../state/preferences.ts';
import { ImportDialog } from '../import/ImportDialog.tsx';
import { BundleDialog } from '../sharing/BundleDialog.tsx';
import { DropTarget } from './DropTarget.tsx';
import { FaultBoundary } from './FaultBoundary.tsx';
import { Palette } from './Palette.tsx';
import { Screen } from './screens.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toasts } from './Toasts.tsx';
import { TopBar } from './TopBar.tsx';
import { useCommands } from './use-commands.ts';

function useTheme(): void {
  const theme = usePreferences((preferences) => preferences.theme);
  const isDark = useIsDark();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
    void desktop?.setTheme(theme);
  }, [theme, isDark]);
}

export function App(): ReactElement {
  useTheme();
  useCommands();
  const workspace = useQuery(api.workspace.info.queryOptions());
  const route = useNavigation((navigation) => navigation.route);
  const {
    isPaletteOpen,
    importQueue: [importing],
    bundles,
  } = useOverlays();
  const isBundle =
    importing !== undefined && (bundles.includes(importing) || importing.toLowerCase().endsWith(BUNDLE_EXTENSION));
  return (
    <>
      <Loaded query={workspace} what="the workspace">
        {(info) => (
          <div className="shell">
            <Sidebar workspace={info} />
            <div className="stage">
              <TopBar workspace={info} />
              {info.clockWarning && <Notice tone="warn">{info.clockWarning}</Notice>}
              <main key={route.screen === 'event' ? route.event : route.screen}>
                <FaultBoundary>
                  <Screen route={route} />
                </FaultBoundary>
              </main>
            </div>
            {isPaletteOpen && <Palette />}
            {importing !== undefined && !isBundle && <ImportDialog key={importing} path={importing} />}
            <DropTarget />
            <Toasts />
          </div>
        )}
      </Loaded>
      {/* Opening a bundle loads the workspace anew, which this dialog has to outlive. */}
      {isBundle && <BundleDialog key={importing} path={importing} />}
    </>
  );
}
