import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { addressOf, routeIn } from './address.ts';
import { filtersFrom, useFilters } from './filters.ts';
import { HOME, startAt, startFromAddress, useNavigation } from './navigation.ts';

/** Where the user was in one workspace, and with which filters. */
interface View {
  workspace: string;
  address?: string;
  events: unknown;
  scores: unknown;
}

const MOST_KEPT = 20;

const stored = create<{ views: View[] }>()(persist(() => ({ views: [] as View[] }), { name: 'views' }));

/** The workspace whose view is on screen. Null until the page has learnt which is open. */
export const useShownWorkspace = create<string | null>(() => null);

function remember(): void {
  const workspace = useShownWorkspace.getState();
  if (workspace === null) return;
  const { events, scores } = useFilters.getState();
  const view = { workspace, address: addressOf(useNavigation.getState().route, scores), events, scores };
  stored.setState(({ views }) => ({
    views: [view, ...views.filter((other) => other.workspace !== workspace)].slice(0, MOST_KEPT),
  }));
}

useFilters.subscribe(remember);
useNavigation.subscribe(remember);

/** Another workspace has none of the last one's events or forecasters, so nothing of the view carries over. */
export function restoreView(workspace: string): void {
  const view = stored.getState().views.find((other) => other.workspace === workspace);
  const isFirst = useShownWorkspace.getState() === null;
  useShownWorkspace.setState(workspace, true);
  useFilters.setState(filtersFrom(view ?? {}));
  (isFirst ? startFromAddress : startAt)(routeIn(view?.address ?? '') ?? HOME);
}
