import { messageOf } from '../../../shared/model/errors.ts';
import { SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type DrainOptions, drainRuns } from '../jobs/queue.ts';
import { type PassOptions, type PassResult, runPass } from './pass.ts';
import { waitAfter } from './timing.ts';

const PASS_EVERY = 10 * SECOND;

function savedArenas({ ledger }: Dependencies): string {
  return JSON.stringify(ledger.db.all('SELECT id, settings, paused FROM arenas'));
}

/** Waits in short steps, so that it ends early once an arena is saved by any process, or the machine wakes. */
async function rest(deps: Dependencies, ms: number, saved: string, signal: AbortSignal): Promise<void> {
  const from = deps.clock.now();
  while (!signal.aborted && Math.abs(deps.clock.now() - from) < ms && savedArenas(deps) === saved) {
    await deps.clock.sleep(SECOND, signal).catch(() => {});
  }
}

/** Keeps arenas and tracked events up to date until the signal aborts. The run queue has its own service. */
export async function serveArenas(deps: Dependencies, options: PassOptions & { signal: AbortSignal }): Promise<void> {
  const { signal, notify } = options;
  let faults = 0;
  while (!signal.aborted) {
    const saved = savedArenas(deps);
    try {
      await runPass(deps, options);
      faults = 0;
    } catch (error) {
      if (!signal.aborted && faults++ === 0) notify({ title: 'The schedule is held up', body: messageOf(error) });
    }
    await rest(deps, faults > 0 ? waitAfter(faults - 1) : PASS_EVERY, saved, signal);
  }
}

/** Does all that is due now and makes the calls. Null if another process is at it. */
export async function catchUp(
  deps: Dependencies,
  { signal, notify, kinds }: PassOptions & Pick<DrainOptions, 'kinds'>,
): Promise<PassResult | null> {
  const options = { signal, notify, isOnce: true };
  const whole = await runPass(deps, options);
  if (!whole) return null;
  // The queue takes a few rounds at a time, and the last pass closes those that were answered.
  for (;;) {
    await drainRuns(deps, { signal, kinds });
    signal?.throwIfAborted();
    const { synced = [], rounds = 0 } = (await runPass(deps, options)) ?? {};
    whole.synced.push(...synced);
    whole.rounds += rounds;
    if (rounds === 0) return whole;
  }
}
