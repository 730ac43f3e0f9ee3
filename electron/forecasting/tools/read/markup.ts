import { once } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Capture } from '../../../../shared/model/page.ts';
import { ServiceError } from '../../../../shared/model/service-error.ts';
import { SECOND } from '../../../../shared/model/time.ts';
import { oneAtATime } from '../../../platform/workers/turns.ts';

/** It lies beside this file, both as source and when built. */
const WORKER_FILE = join(import.meta.dirname, `markup-worker${extname(import.meta.filename)}`);
const LONGEST_PARSE = 5 * SECOND;

type MainText = Pick<Capture, 'title' | 'text'>;

let idle: Worker | undefined;
const inTurn = oneAtATime();

async function parse(html: string): Promise<MainText> {
  const worker = idle ?? new Worker(WORKER_FILE);
  if (!idle) await once(worker, 'message');
  idle = undefined;
  worker.ref();
  worker.postMessage(html);
  try {
    const [parsed] = (await once(worker, 'message', { signal: AbortSignal.timeout(LONGEST_PARSE) })) as [MainText];
    worker.unref();
    idle = worker;
    return parsed;
  } catch {
    await worker.terminate();
    throw new ServiceError('unreadable', "The page's markup is too tangled to read.");
  }
}

/** A page's title and article. A stranger's markup can take seconds, so pages take turns in a thread that can be ended. */
export function readMarkup(html: string): Promise<MainText> {
  return inTurn(() => parse(html));
}
