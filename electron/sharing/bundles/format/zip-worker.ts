import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parentPort, workerData } from 'node:worker_threads';
import yazl from 'yazl';
import { required } from '../../../../shared/model/errors.ts';
import { sha256Of } from './streams.ts';
import { withZip, type ZipJob } from './zip.ts';

/** On a bundle's files, the usual 6 takes several times as long to save a fifth. */
const COMPRESSION_LEVEL = 2;

const port = required(parentPort, 'parent port');

function hashFiles(path: string, names: string[]): Promise<Map<string, string>> {
  return withZip(path, async ({ read }) => {
    const hashes = new Map<string, string>();
    for (const name of names) hashes.set(name, await sha256Of(read(name)));
    return hashes;
  });
}

/** A null ends the names. Any fault is thrown in this thread, which hands it on. */
function pack(path: string, directory: string): Promise<void> {
  const zip = new yazl.ZipFile();
  port.on('message', (name: string | null) => {
    if (name === null) zip.end();
    else zip.addFile(join(directory, name), name, { mode: 0o100644, compressionLevel: COMPRESSION_LEVEL });
  });
  return pipeline(zip.outputStream, createWriteStream(path, { flush: true }));
}

const job = workerData as ZipJob;
port.postMessage(await ('names' in job ? hashFiles(job.path, job.names) : pack(job.path, job.directory)));
