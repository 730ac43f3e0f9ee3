import { oc } from '@orpc/contract';
import { z } from 'zod';

/** What every route states of itself. The router enforces it. */
export interface Access {
  discloses: 'nothing' | 'events' | 'hidden events';
}

/** Holds nothing that blind mode or a seal would hide: no price, and no other's forecast, that could still sway one. */
export const safe = oc.$meta({ discloses: 'nothing' } as const satisfies Access);

/** Names the events whose prices or forecasts it shows. They then count as seen, and it is refused if one is hidden. */
export const disclosing = oc.$meta({ discloses: 'events' } as const satisfies Access);

/** The user's own choice to see what is hidden. The events that it names stay revealed for good. */
export const revealing = oc.$meta({ discloses: 'hidden events' } as const satisfies Access);

/** The error of a route that was refused until `events.reveal` is called for this event. */
export const hiddenEvent = z.object({
  code: z.literal('HIDDEN'),
  data: z.object({ event: z.string(), isSealed: z.boolean() }),
});
