import { parentPort } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/progress.ts';
import { messageOf, required, UserError } from '../../shared/errors.ts';
import { explainFault } from '../ledger/faults.ts';
import { openWorkspace } from '../workspace/open.ts';
import { runInline, type TaskMessage, type TaskRequest } from './runner.ts';

const port = required(parentPort, 'parent port');
const send = (message: TaskMessage): void => port.postMessage(message);

async function run({ directory, name, input, cancelled }: TaskRequest): Promise<unknown> {
  const report = (progress: Progress): void => {
    if (Atomics.load(cancelled, 0) === 1) throw new UserError('Cancelled.');
    send({ progress });
  };
  const deps = openWorkspace(directory);
  try {
    return await runInline(deps, name, input, { report });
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
    (error: unknown) => send({ error: messageOf(error), isUserError: error instanceof UserError }),
  );
});
