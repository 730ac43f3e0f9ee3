import { SearchX } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { hasRole } from '../../../shared/model/role.ts';
import type { Screen } from '../../components/Screen.tsx';
import { Empty, Loading } from '../../components/States.tsx';
import type { Route } from '../../state/address.ts';
import { useTeammate, workspaceNow } from '../../state/api.ts';
import { replace } from '../../state/navigation.ts';
import { arenas } from '../arenas/screen.ts';
import { claims } from '../claims/screen.ts';
import { event } from '../event/screen.ts';
import { events } from '../events/screen.ts';
import { experiments } from '../experiments/screen.ts';
import { scores } from '../scores/screen.ts';
import { settings } from '../settings/screen.ts';
import { sharing } from '../sharing/screen.ts';
import { today } from '../today/screen.ts';
import { welcome } from '../welcome/screen.ts';
import { onDemand } from './on-demand.tsx';

/** In the order of the sidebar, in which their code is fetched too. */
const DECLARED = [today, events, event, arenas, experiments, scores, claims, sharing, settings, welcome] as const;
const REGISTERED: readonly Screen[] = DECLARED;

type TabsByScreen = { [One in (typeof DECLARED)[number] as One['id']]: keyof NonNullable<One['tabs']> };

declare module '../../state/address.ts' {
  interface Places extends TabsByScreen {}
}

const LOADERS = new Map(
  REGISTERED.map((screen) => [screen.id, { screen, View: onDemand(screen.load, <Loading what="the screen" />) }]),
);

const SCREENS = REGISTERED.flatMap(({ place, ...screen }) => ('letter' in place ? { ...screen, ...place } : []));

/** What the sidebar, the Go menu, the palette and the shortcuts offer. */
export function offeredScreens(): typeof SCREENS {
  return SCREENS.filter(({ openTo }) => hasRole(workspaceNow()?.teammate, openTo?.role));
}

/** The entry of the sidebar that a route belongs to. */
export function sectionOf({ screen }: Route): Route['screen'] {
  const place = LOADERS.get(screen)?.screen.place;
  return place && 'under' in place ? place.under : screen;
}

export function ScreenAt({ route }: { route: Route }): ReactElement | null {
  const found = LOADERS.get(route.screen);
  const isBarred = !hasRole(useTeammate(), found ? found.screen.openTo?.role : 'reader');
  useEffect(() => {
    if (isBarred) replace({ screen: 'events' });
  }, [isBarred, route]);
  if (isBarred) return null;
  if (found) return <found.View route={route} screen={found.screen} />;
  return (
    <Empty icon={SearchX} title="There is no such screen">
      The address may be mistyped, or from another version. Choose a screen on the left.
    </Empty>
  );
}
