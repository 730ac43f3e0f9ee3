import { z } from 'zod';
import { create } from 'zustand';
import { addressOf, type Route, routeIn, settingsIn } from './address.ts';
import { useFilters } from './filters.ts';
import { takeToken } from './host.ts';
import { toastError } from './toasts.ts';

interface Navigation {
  route: Route;
  /** Where this is in the history, and the range of it that belongs to the workspace on screen. */
  position: number;
  first: number;
  last: number;
}

export const HOME: Route = { screen: 'today' };

export const useNavigation = create<Navigation>(() => ({ route: HOME, position: 0, first: 0, last: 0 }));

const historyState = z.object({ position: z.int(), first: z.int() });

function show(changes: Partial<Navigation>, how: 'pushState' | 'replaceState' = 'replaceState'): void {
  const { route, position, first } = { ...useNavigation.getState(), ...changes };
  history[how]({ position, first }, '', addressOf(route, useFilters.getState().scores));
  useNavigation.setState(changes);
}

export function go(route: Route): void {
  if (addressOf(route, useFilters.getState().scores) === location.hash) return;
  const position = useNavigation.getState().position + 1;
  show({ route, position, last: position }, 'pushState');
}

/** Changes the route and leaves the history as it is. */
export function replace(route: Route): void {
  show({ route });
}

/** Back or forward, but never out of the app or into another workspace's places. */
export function step(by: -1 | 1): void {
  const { position, first, last } = useNavigation.getState();
  if (position + by >= first && position + by <= last) history.go(by);
}

export function startAt(route: Route): void {
  const { position } = useNavigation.getState();
  show({ route, first: position, last: position });
}

function followAddress(fallback: Route, place: Partial<Navigation>): void {
  takeToken();
  const address = location.hash;
  const route = routeIn(address);
  show({ route: route ?? fallback, ...place });
  try {
    if (route?.screen === 'scores') useFilters.setState({ scores: settingsIn(address) });
  } catch (error) {
    toastError(error);
  }
}

/** Shows the page's address, or else `fallback`, and from then on keeps the two in step. */
export function startFromAddress(fallback: Route): void {
  const { position, first } = historyState.safeParse(history.state).data ?? useNavigation.getState();
  useFilters.subscribe(({ scores }, before) => scores !== before.scores && show({}));
  followAddress(fallback, { position, first, last: position });
  window.addEventListener('popstate', ({ state }) => {
    const now = useNavigation.getState();
    // An address that was typed has no state, and drops what lay ahead.
    const known = historyState.safeParse(state).data?.position;
    const at = known ?? now.position + 1;
    followAddress(now.route, { position: at, last: known === undefined ? at : Math.max(at, now.last) });
  });
}
