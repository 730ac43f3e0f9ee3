import { create } from 'zustand';

export type Route =
  | { screen: 'events' | 'leaderboard' | 'calibration' }
  | { screen: 'analysis'; tab?: string }
  | { screen: 'event'; event: string }
  | { screen: 'markets'; tab?: string }
  | { screen: 'arenas'; arena?: string }
  | { screen: 'compare'; pair?: [string, string] }
  | { screen: 'claims'; tab?: string }
  | { screen: 'studies'; study?: string }
  | { screen: 'challenges'; tab?: string; challenge?: string }
  | { screen: 'runs'; run?: number }
  | { screen: 'sharing'; tab?: string }
  | { screen: 'settings'; tab?: string };

interface Navigation {
  route: Route;
  behind: Route[];
  ahead: Route[];
  go: (route: Route) => void;
  /** Changes the route and leaves the history as it is. */
  replace: (route: Route) => void;
  back: () => void;
  forward: () => void;
  reset: () => void;
}

const START: Pick<Navigation, 'route' | 'behind' | 'ahead'> = { route: { screen: 'events' }, behind: [], ahead: [] };

export const useNavigation = create<Navigation>((set) => ({
  ...START,
  go: (next) =>
    set(({ route, behind }) =>
      JSON.stringify(next) === JSON.stringify(route) ? {} : { route: next, behind: [route, ...behind], ahead: [] },
    ),
  replace: (route) => set({ route }),
  back: () =>
    set(({ route, behind: [last, ...behind], ahead }) =>
      last ? { route: last, behind, ahead: [route, ...ahead] } : {},
    ),
  forward: () =>
    set(({ route, behind, ahead: [next, ...ahead] }) =>
      next ? { route: next, behind: [route, ...behind], ahead } : {},
    ),
  reset: () => set(START),
}));

export const { go } = useNavigation.getState();
