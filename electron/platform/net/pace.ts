import type { Clock } from '../dependencies.ts';

interface Hold {
  from: number;
  until: number;
}

/** When each service may next be called. A rate limit covers the whole process, whose workspaces share one clock. */
const holds = new WeakMap<Clock, Map<string, Hold>>();

/** How long a new request would have to wait. Setting the clock back ends a hold, and never stretches it. */
export function waitFor(clock: Clock, lane: string): number {
  const hold = holds.get(clock)?.get(lane);
  const now = clock.now();
  return hold && now >= hold.from ? Math.max(0, hold.until - now) : 0;
}

/** Makes every later request in the lane wait at least this long from now. */
export function holdBack(clock: Clock, lane: string, ms: number): void {
  const lanes = holds.get(clock) ?? new Map<string, Hold>();
  const from = clock.now();
  holds.set(clock, lanes.set(lane, { from, until: from + Math.max(ms, waitFor(clock, lane)) }));
}

export async function takeTurn(clock: Clock, lane: string, gapMs: number, signal?: AbortSignal): Promise<void> {
  const wait = waitFor(clock, lane);
  holdBack(clock, lane, wait + gapMs);
  if (wait > 0) await clock.sleep(wait, signal);
}
