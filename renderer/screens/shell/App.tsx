import { FileUp, X } from 'lucide-react';
import {
  Component,
  createElement,
  type ReactElement,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { hasBundleName } from '../../../shared/model/files.ts';
import { Button, IconButton, Only } from '../../components/Button.tsx';
import { Empty, Failed, Query } from '../../components/States.tsx';
import { logFault, openFiles } from '../../state/actions.ts';
import type { Route } from '../../state/address.ts';
import { api } from '../../state/api.ts';
import { desktop, pathOf } from '../../state/host.ts';
import { useNavigation } from '../../state/navigation.ts';
import { useOverlays, useDropTaker } from '../../state/overlays.ts';
import { useIsDark, usePreferences } from '../../state/preferences.ts';
import { dismissToast, toastError, useToasts } from '../../state/toasts.ts';
import { useShownWorkspace } from '../../state/watch.ts';
import { ClockNotice } from './ClockNotice.tsx';
import { onDemand } from './on-demand.tsx';
import { Sidebar } from './Sidebar.tsx';
import { ScreenAt, sectionOf } from './screens.tsx';
import { TopBar } from './TopBar.tsx';

interface Props {
  what: string;
  /** Clears away whatever failed, before another try. */
  onRetry?: () => void;
  children: ReactNode;
}

/** Keeps a fault in one part from blanking the whole window. */
class FaultBoundary extends Component<Props, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidCatch(error: Error): void {
    logFault(error);
  }

  override render(): ReactNode {
    const { what, onRetry, children } = this.props;
    const { error } = this.state;
    const retry = (): void => {
      onRetry?.();
      this.setState({ error: null });
    };
    return error ? <Failed what={what} error={error} retry={retry} /> : children;
  }
}

/** A file dropped anywhere on the window is imported, or verified if it is a bundle, unless the screen takes it. */
function DropTarget(): ReactElement | null {
  const [isOver, setIsOver] = useState(false);
  const taker = useDropTaker();
  useEffect(() => {
    const controller = new AbortController();
    const onFiles = (
      type: 'dragover' | 'dragleave' | 'drop',
      handle: (event: DragEvent, files: File[]) => void,
    ): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event, [...event.dataTransfer.files]);
        },
        controller,
      );
    onFiles('dragover', () => setIsOver(true));
    onFiles('dragleave', ({ relatedTarget }) => setIsOver(relatedTarget !== null));
    onFiles('drop', (_, files) => {
      setIsOver(false);
      Promise.all(files.map(pathOf)).then(useDropTaker.getState()?.take ?? openFiles, toastError);
    });
    return () => controller.abort();
  }, []);
  if (!isOver) return null;
  return (
    <div className="drop-target">
      <Empty icon={FileUp} title={taker?.title ?? 'Drop a file or a bundle'}>
        {taker?.about ?? 'You will see a preview before anything is recorded.'}
      </Empty>
    </div>
  );
}

const NAMED_DIALOGS = {
  palette: onDemand<object>(async () => (await import('./Palette.tsx')).Palette),
  shortcuts: onDemand<object>(async () => (await import('./ShortcutSheet.tsx')).ShortcutSheet),
  download: onDemand<object>(async () => (await import('../events/import/PublicData.tsx')).DownloadDialog),
  link: onDemand<object>(async () => (await import('../events/markets/Markets.tsx')).LinkDialog),
  challenge: onDemand<object>(async () => (await import('../challenges/PublishDialog.tsx')).PublishDialog),
  question: onDemand<object>(async () => (await import('../questions/NewQuestionDialog.tsx')).NewQuestionDialog),
};
const ImportDialog = onDemand(async () => (await import('../events/import/ImportDialog.tsx')).ImportDialog);
const BundleDialog = onDemand(async () => (await import('../sharing/BundleDialog.tsx')).BundleDialog);

function Dialogs(): ReactElement {
  const { dialog, importQueue, bundles } = useOverlays();
  const [path] = importQueue;
  const FileDialog =
    path !== undefined && (bundles.includes(path) || hasBundleName(path)) ? BundleDialog : ImportDialog;
  return (
    <>
      {path !== undefined && <FileDialog key={path} path={path} />}
      {typeof dialog === 'string' ? createElement(NAMED_DIALOGS[dialog]) : dialog}
    </>
  );
}

function Toasts(): ReactElement {
  const { toasts } = useToasts();
  return (
    <div className="toasts stack" role="log" aria-label="Messages" data-react-aria-top-layer>
      {toasts.map(({ id, tone, text, action }) => (
        <div key={id} className={`toast row ${tone}`}>
          <div className="grow">
            <p>{text}</p>
            {action && (
              <Button
                onPress={() => {
                  dismissToast(id);
                  action.act();
                }}
              >
                {action.label}
              </Button>
            )}
          </div>
          <IconButton icon={X} label="Dismiss" onPress={() => dismissToast(id)} />
        </div>
      ))}
    </div>
  );
}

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
        <ClockNotice workspace={workspace} />
        <Stage key={sectionOf(route) === route.screen ? route.screen : `${route.screen} ${route.id}`} route={route} />
      </div>
      <Only>
        <DropTarget />
      </Only>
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
