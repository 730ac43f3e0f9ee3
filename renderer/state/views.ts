import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { SCREENS } from '../../shared/presentation/screens.ts';
import { filtersFrom, useFilters } from './filters.ts';
import { type Route, useNavigation } from './navigation.ts';

/** Where the user was in one workspace, and with which filters. */
interface View {
  workspace: string;
  route: Route;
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
  const view = { workspace, route: useNavigation.getState().route, events, scores };
  stored.setState(({ views }) => ({
    views: [view, ...views.filter((other) => other.workspace !== workspace)].slice(0, MOST_KEPT),
  }));
}

useFilters.subscribe(remember);
useNavigation.subscribe(remember);

function isKnown(route: Route | undefined): route is Route {
  return route?.screen === 'event' || SCREENS.some(({ screen }) => screen === route?.screen);
}

/** Another workspace has none of the last one's events or forecasters, so nothing of the view carries over. */
export function restoreView(workspace: string): void {
  const view = stored.getState().views.find((other) => other.workspace === workspace);
  useShownWorkspace.setState(workspace, true);
  useFilters.setState(filtersFrom(view ?? {}));
  useNavigation.getState().startAt(isKnown(view?.route) ? view.route : { screen: 'events' });
}
