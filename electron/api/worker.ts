import { parentPort } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/progress.ts';
import { messageOf, required, UserError } from '../../shared/model/errors.ts';
import { explainFault } from '../ledger/faults.ts';
import { ledgerFor } from '../ledger/ledger.ts';
import type { TaskMessage, TaskRequest } from '../platform/workers/pool.ts';
import { openWorkspace } from '../platform/workspace/open.ts';
import { runInline } from './features.ts';

const port = required(parentPort, 'parent port');
const send = (message: TaskMessage): void => port.postMessage(message);

/** Chromium's network is out of a worker's reach, so a request from here would go around the system's proxy. */
function refuseRequest(): never {
  throw new Error('A worker makes no requests. Make them between the steps of a route.');
}

async function run({ directory, teammate, name, input, cancelled }: TaskRequest): Promise<unknown> {
  const report = (progress: Progress): void => {
    if (Atomics.load(cancelled, 0) === 1) throw new UserError('Cancelled.');
    send({ progress });
  };
  // Opened anew each time: a connection that stayed would keep Windows from removing or replacing the folder.
  const deps = openWorkspace(directory, { fetch: refuseRequest });
  try {
    const ledger = teammate ? ledgerFor(deps.ledger, teammate) : deps.ledger;
    return await runInline({ ...deps, ledger }, name, input, { report });
  } catch (error) {
    // An error loses its code on the way out of the thread.
    throw explainFault(error, directory);
  } finally {
    deps.ledger.close();
  }
}

port.on('message', (request: TaskRequest) => {
  run(request).then(
    (result) => send({ result }),
    (error: unknown) =>
      send({
        error: messageOf(error),
        isUserError: error instanceof UserError,
        stack: error instanceof Error ? error.stack : undefined,
      }),
  );
});
