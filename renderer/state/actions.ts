import { useQuery } from '@tanstack/react-query';
import type { WorkspaceInfo } from '../../shared/contract/workspace.ts';
import { messageOf } from '../../shared/model/errors.ts';
import { hasBundleName } from '../../shared/model/files.ts';
import { hasRole } from '../../shared/model/role.ts';
import type { RecentWorkspace } from '../../shared/presentation/desktop.ts';
import { client, ON_DEMAND, useWorkspace, workspaceNow } from './api.ts';
import { chooseFiles, copyText, desktop } from './host.ts';
import { go, useNavigation } from './navigation.ts';
import { queueImports, useOverlays } from './overlays.ts';
import { toast, toastError } from './toasts.ts';
import { openWorkspace } from './watch.ts';

export function whyReadOnly({ isBundle }: WorkspaceInfo): string {
  return isBundle
    ? 'This bundle is open read-only. Close it, or merge it into your workspace, to make changes.'
    : 'This workspace’s folder is read-only. To make changes, back it up to a writable folder and open that.';
}

/** Tells the user why not, if the workspace takes no write. */
export function mayWrite(): boolean {
  const workspace = workspaceNow();
  if (workspace?.isReadOnly) toast(whyReadOnly(workspace));
  return !workspace?.isReadOnly;
}

/** Verifies each file as a bundle, whatever its name. */
export function openBundles(paths: string[]): void {
  if (paths.length === 0) return;
  useOverlays.setState(({ bundles }) => ({ bundles: [...bundles, ...paths] }));
  // A dialog that is open stays in front, and the screen behind it stays too.
  if (useNavigation.getState().route.screen !== 'sharing' && !document.querySelector('.backdrop'))
    go({ screen: 'sharing' });
  queueImports(paths);
}

/** A bundle goes to its verification, and any other file to the import's preview. */
export function openFiles(paths: string[]): void {
  const tables = paths.filter((path) => !hasBundleName(path));
  useOverlays.setState(({ bundles }) => ({ bundles: bundles.filter((path) => !tables.includes(path)) }));
  if (tables.length > 0 && mayWrite()) queueImports(tables);
  openBundles(paths.filter(hasBundleName));
}

export function importFiles(): void {
  chooseFiles('Import').then(openFiles, toastError);
}

export function verifyBundle(): void {
  chooseFiles('Choose a bundle').then(openBundles, toastError);
}

export function openDemo(): void {
  if (!workspaceNow()?.isDemo) toast('Opening the demo. The first time takes a few seconds.');
  openWorkspace({ place: 'demo' }).catch(toastError);
}

export function chooseWorkspace(): void {
  desktop
    ?.chooseFolder('Open or create a workspace')
    .then((directory) => (directory === null ? undefined : openWorkspace({ directory })))
    .catch(toastError);
}

export async function openRecent(directory: string): Promise<void> {
  try {
    await openWorkspace({ directory, mustExist: true });
  } catch (error) {
    toast(messageOf(error), 'bad', { label: 'Forget it', act: () => void desktop?.forgetWorkspace(directory) });
  }
}

export function copyDiagnostics(): void {
  client.diagnostics
    .read()
    .then(copyText)
    .then(() => toast('Diagnostics copied. They hold no key, content or path.'), toastError);
}

/** The message may quote the workspace, so it stays in the page. */
export function logFault(error: unknown): void {
  if (!(error instanceof Error) || !hasRole(workspaceNow()?.teammate)) return;
  const stack = (error.stack ?? '').replace(error.message, '').slice(0, 20_000);
  client.diagnostics.logFault({ name: error.name.slice(0, 100), stack }).catch(() => {});
}

export function logUncaughtFaults(): void {
  window.addEventListener('error', ({ error }) => logFault(error));
  window.addEventListener('unhandledrejection', ({ reason }) => logFault(reason));
}

/** The recent workspaces but the one on screen, read anew whenever a list of them opens. A browser has none. */
export function useOtherWorkspaces(): RecentWorkspace[] {
  const shown = useWorkspace()?.directory;
  const { data = [] } = useQuery({
    queryKey: ['recent workspaces'],
    queryFn: () => desktop?.recentWorkspaces() ?? [],
    gcTime: 0,
    staleTime: 0,
    meta: ON_DEMAND,
  });
  return data.filter(({ directory }) => directory !== shown);
}
