import { oc } from '@orpc/contract';
import { z } from 'zod';
import type { Role } from '../model/role.ts';

/** What every route states of itself. The router enforces it. */
export interface Access {
  discloses: 'nothing' | 'events' | 'hidden events';
  /** The least role that may call it. A route that states none is the owner's alone. */
  role?: Role;
}

type Builder<What> = ReturnType<typeof oc.$meta<Access & { discloses: What }>>;
type Openable<What> = { openTo: (role: Role) => Builder<What> };

/** `openTo` is for a route that takes no path or command, spends nothing, and keeps to what `db.teammate` may read. */
function builderFor<What extends Access['discloses']>(discloses: What): Builder<What> & Openable<What> {
  const openTo = (role?: Role): Builder<What> => oc.$meta<Access & { discloses: What }>({ discloses, role });
  return Object.assign(openTo(), { openTo });
}

/** Holds nothing that blind mode or a seal would hide: no price, and no other's forecast, that could still sway one. */
export const safe = builderFor('nothing');

/** Names the events whose prices or forecasts it shows. They then count as seen, and it is refused if one is hidden. */
export const disclosing = builderFor('events');

/** The user's own choice to see what is hidden. The events that it names stay revealed for good. */
export const revealing = builderFor('hidden events');

/** The error of a route that was refused until `events.reveal` is called for this event. */
export const hiddenEvent = z.object({
  code: z.literal('HIDDEN'),
  data: z.object({ event: z.string(), isSealed: z.boolean() }),
});
