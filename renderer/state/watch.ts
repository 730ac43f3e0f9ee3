import { MINUTE } from '../../shared/time.ts';
import { client, queryClient, refreshQueries } from './api.ts';
import { useFilters } from './filters.ts';
import { useNavigation } from './navigation.ts';

const POLL_MS = 500;

/** Another workspace has none of the last one's events or forecasters, so nothing of the view carries over. */
async function enter(workspace: string): Promise<void> {
  if (useFilters.getState().workspace === workspace) return;
  const isFirst = useFilters.getState().workspace === null;
  useFilters.getState().resetFor(workspace);
  if (isFirst) return;
  useNavigation.getState().reset();
  await queryClient.resetQueries();
}

/** Catches up with a move at once, without waiting for the next poll. */
export async function showOpenWorkspace(): Promise<void> {
  await enter((await client.workspace.revision()).workspace);
}

/** Moves to another workspace, and shows it at once. */
export async function openWorkspace(target: Parameters<typeof client.workspace.open>[0]): Promise<void> {
  await client.workspace.open(target);
  await showOpenWorkspace();
}

/** Keeps the page in step with every process that writes to the workspace, and with events closing as time passes. */
export async function watchWorkspace(): Promise<never> {
  for (let known: string | undefined; ; ) {
    // A failure shows through the queries that it makes stale.
    const revision = await client.workspace.revision().catch(() => null);
    const current = `${revision?.workspace}.${revision?.revision}.${Math.floor(Date.now() / MINUTE)}`;
    if (revision) await enter(revision.workspace);
    if (known !== undefined && current !== known) await refreshQueries();
    known = current;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
