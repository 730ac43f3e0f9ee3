import { z } from 'zod';

/** Each may do all that those before it may. */
export const role = z.enum(['reader', 'forecaster', 'owner']);
export type Role = z.infer<typeof role>;

export const teammate = z.object({ name: z.string(), role });
export type Teammate = z.infer<typeof teammate>;

/** Every teammate's token begins with it. */
export const TEAMMATE_PREFIX = 'rkt_';

/** Whoever is no teammate has the workspace itself: its window, its command line or the token that `serve` printed. */
export function hasRole(who: Teammate | null | undefined, least: Role = 'owner'): boolean {
  return role.options.indexOf(who?.role ?? 'owner') >= role.options.indexOf(least);
}
