import type { Clock } from '../dependencies.ts';

/** When each service may next be called. A rate limit covers the whole process, whose workspaces share one clock. */
const nextTurns = new WeakMap<Clock, Map<string, number>>();

function turnsOf(clock: Clock): Map<string, number> {
  const turns = nextTurns.get(clock) ?? new Map<string, number>();
  nextTurns.set(clock, turns);
  return turns;
}

/** How long a new request would have to wait. */
export function waitFor(clock: Clock, lane: string): number {
  return Math.max(0, (turnsOf(clock).get(lane) ?? 0) - clock.now());
}

/** Makes every later request in the lane wait at least this long from now. */
export function holdBack(clock: Clock, lane: string, ms: number): void {
  turnsOf(clock).set(lane, clock.now() + Math.max(ms, waitFor(clock, lane)));
}

export async function takeTurn(clock: Clock, lane: string, gapMs: number, signal?: AbortSignal): Promise<void> {
  const wait = waitFor(clock, lane);
  holdBack(clock, lane, wait + gapMs);
  if (wait > 0) await clock.sleep(wait, signal);
}
