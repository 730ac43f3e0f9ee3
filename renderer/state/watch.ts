import { MINUTE } from '../../shared/model/time.ts';
import { client, queryClient, refreshQueries } from './api.ts';
import { restoreView, useShownWorkspace } from './views.ts';

const POLL_MS = 500;

async function enter(workspace: string): Promise<void> {
  const left = useShownWorkspace.getState();
  if (left === workspace) return;
  const emptied = left === null ? undefined : queryClient.resetQueries();
  restoreView(workspace);
  await emptied;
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
