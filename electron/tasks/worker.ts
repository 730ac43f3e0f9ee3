import { parentPort } from 'node:worker_threads';
import { messageOf, required, UserError } from '../../shared/errors.ts';
import { openWorkspace } from '../workspace/open.ts';
import { runInline, type TaskMessage, type TaskRequest } from './runner.ts';

const port = required(parentPort, 'parent port');
const send = (message: TaskMessage): void => port.postMessage(message);

async function run({ directory, name, input }: TaskRequest): Promise<unknown> {
  const deps = openWorkspace(directory);
  try {
    return await runInline(deps, name, input, { report: (progress) => send({ progress }) });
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
