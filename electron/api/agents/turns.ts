/** Where others call too, a caller gets one part in this many of the thread's time. */
const PARTS = 5;
/** It may run this far ahead of its part, so that a few requests together never wait. */
const AHEAD_MS = 250;
/** A caller who has been silent this long is forgotten. */
const IDLE_MS = 10_000;

interface Caller {
  /** When the time that it has used will have been its due. */
  evenAt: number;
  waiting: (() => void)[];
}

/**
 * Shares the thread between callers. Each turn of the event loop starts one request, of the caller who has lately used
 * least, and charges it all that runs until the thread is next free.
 */
export function fairTurns(now: () => number = () => performance.now()): (caller: string) => Promise<void> {
  const callers = new Map<string, Caller>();
  let resting: NodeJS.Timeout | undefined;
  let isDue = false;

  function nextCaller(): Caller | undefined {
    let next: Caller | undefined;
    const longAgo = now() - IDLE_MS;
    for (const [name, caller] of callers) {
      if (caller.waiting.length > 0) next = next && next.evenAt <= caller.evenAt ? next : caller;
      else if (caller.evenAt < longAgo) callers.delete(name);
    }
    return next;
  }

  function turn(): void {
    const [caller, start] = [nextCaller(), now()];
    if (!caller) return;
    if (callers.size === 1) caller.evenAt = start;
    if (caller.evenAt > start + AHEAD_MS) resting = setTimeout(wake, caller.evenAt - start - AHEAD_MS);
    else {
      caller.waiting.shift()?.();
      running = { caller, start };
    }
  }

  let running: { caller: Caller; start: number } | undefined;
  function charge(): void {
    isDue = false;
    if (!running) return;
    const { caller, start } = running;
    caller.evenAt = Math.max(caller.evenAt, start) + PARTS * (now() - start);
    running = undefined;
    wake();
  }

  function wake(): void {
    clearTimeout(resting);
    if (isDue) return;
    isDue = true;
    // Between the two, Node runs every promise that the first has settled.
    setImmediate(turn);
    setImmediate(charge);
  }

  return (name) =>
    new Promise((resolve) => {
      const caller = callers.get(name) ?? { evenAt: 0, waiting: [] };
      if (caller.waiting.length === 0) caller.evenAt = Math.max(caller.evenAt, now());
      caller.waiting.push(resolve);
      callers.set(name, caller);
      wake();
    });
}
