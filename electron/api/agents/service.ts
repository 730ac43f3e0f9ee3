import { messageOf } from '../../../shared/model/errors.ts';
import { readSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { RunTask } from '../../platform/host.ts';
import { type Listener, startHttpServer } from '../../platform/net/server.ts';
import type { Service, ServiceContext } from '../../platform/scheduler/scheduler.ts';
import { AGENT_SWITCH, announce, isServedOn, withdraw } from './access.ts';
import { answerAgents } from './rest.ts';

/**
 * Serves the agent API alone, with no owner's route, on the port that the user has switched on. A port that is taken is
 * tried again, so one process takes over from another.
 */
export function agentService(deps: Dependencies, runTask: RunTask): Service {
  const { ledger } = deps;
  let listener: Listener | undefined;
  let announced: number | undefined;
  async function stop(): Promise<void> {
    await listener?.drain();
    listener = undefined;
    if (announced !== undefined) await withdraw(ledger, announced);
    announced = undefined;
  }
  async function pass({ log }: ServiceContext): Promise<void> {
    const { on, port } = readSetting(ledger.db, AGENT_SWITCH);
    if (!on || port !== announced) await stop();
    if (!on || listener) return;
    let problem: string | undefined;
    try {
      const answer = answerAgents({ current: () => deps, runTask, log });
      const onFault = (error: unknown): void => log?.failed('route http', error);
      listener = await startHttpServer(port, answer, { isRelayed: true, onFault });
    } catch (error) {
      if (announced === port || isServedOn(ledger.db, port)) return;
      problem = messageOf(error);
    }
    await announce(ledger, { port, problem });
    announced = port;
  }
  // It rests first, so that `serve` gets the port if it was given the same one.
  return { heldUp: "The agents' port is held up", everyMs: 500, restsFirst: true, pass, stop };
}
