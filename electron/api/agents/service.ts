import { messageOf } from '../../../shared/model/errors.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { workerRunner } from '../../platform/workers/pool.ts';
import { WORKER_FILE } from '../assets.ts';
import { type Answer, type Listener, listenOnLoopback } from '../loopback.ts';
import { AGENT_SWITCH, announce, isServedOn, withdraw } from './access.ts';
import { answerAgents } from './rest.ts';

const CHECK_MS = 500;

function wantedPort({ ledger }: Dependencies): number | null {
  const { on, port } = readSetting(ledger.db, AGENT_SWITCH);
  return on ? port : null;
}

/** Listens until the setting changes. A port that is taken is tried again, so one process takes over from another. */
async function hold(deps: Dependencies, port: number, answer: Answer, signal: AbortSignal): Promise<void> {
  let listener: Listener | undefined;
  let isAnnounced = false;
  try {
    while (wantedPort(deps) === port) {
      if (!listener) {
        let problem: string | null = null;
        try {
          listener = await listenOnLoopback(port, answer);
        } catch (error) {
          problem = messageOf(error);
        }
        if (listener || !(isAnnounced || isServedOn(deps.ledger.db, port))) {
          await announce(deps.ledger, port, problem);
          isAnnounced = true;
        }
      }
      await deps.clock.sleep(CHECK_MS, signal);
    }
  } finally {
    listener?.close();
    if (isAnnounced) await withdraw(deps.ledger, port);
  }
}

/** Serves the agent API alone, with no owner's route, on the port that the user has switched on. */
export async function serveAgents(deps: Dependencies, { signal }: { signal: AbortSignal }): Promise<void> {
  const answer = answerAgents({ current: () => deps, runTask: workerRunner(WORKER_FILE) });
  try {
    for (;;) {
      // It waits first, so that `serve` gets the port if it was given the same one.
      await deps.clock.sleep(CHECK_MS, signal);
      const port = wantedPort(deps);
      if (port !== null) await hold(deps, port, answer, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
