import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { required } from '../../../../shared/model/errors.ts';
import { readChunks, type TextSource } from './file.ts';
import { findChanges } from './split-plain.ts';

const port = required(parentPort, 'parent port');
const { delimiter, ...source } = workerData as TextSource & { delimiter: string };
// Each message asks for one more block, so that the file never piles up in memory.
const asked = on(port, 'message');

for await (const chunks of readChunks(source)) {
  for (const chunk of chunks) chunk.changes = findChanges(chunk.text, delimiter);
  await asked.next();
  port.postMessage(chunks);
}
