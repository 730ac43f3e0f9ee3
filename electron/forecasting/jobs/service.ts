import { messageOf } from '../../../shared/model/errors.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { JobKind } from './kinds.ts';
import { drainRuns, POLL_MS } from './queue.ts';

interface QueueContext {
  signal: AbortSignal;
  kinds?: readonly JobKind[];
  notify: (notice: { title: string; body: string }) => void;
}

const HAS_WORK =
  "SELECT 1 FROM runs WHERE state = 'running' UNION ALL SELECT 1 FROM jobs WHERE state = 'running' AND run IS NOT NULL";

/** Serves every run, those of an earlier or dead process included, until the signal aborts. */
export async function serveRuns(deps: Dependencies, { signal, kinds, notify }: QueueContext): Promise<void> {
  let lastFault: string | undefined;
  while (!signal.aborted) {
    try {
      if (deps.ledger.db.get(HAS_WORK)) await drainRuns(deps, { signal, kinds });
      lastFault = undefined;
    } catch (error) {
      if (messageOf(error) !== lastFault) notify({ title: 'Runs are held up', body: messageOf(error) });
      lastFault = messageOf(error);
    }
    await deps.clock.sleep(lastFault === undefined ? POLL_MS : MINUTE, signal).catch(() => {});
  }
}
