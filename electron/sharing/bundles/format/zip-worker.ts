import { createHash } from 'node:crypto';
import { createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parentPort, workerData } from 'node:worker_threads';
import yazl from 'yazl';
import { required } from '../../../../shared/model/errors.ts';
import { readerOf } from './streams.ts';
import { withZip, type ZipJob } from './zip.ts';

/** On a bundle's files, level 4 takes nearly twice as long to save a tenth. */
const COMPRESSION_LEVEL = 2;

const port = required(parentPort, 'parent port');

function hashFiles(path: string, names: string[]): Promise<Map<string, string>> {
  return withZip(path, async ({ read }) => {
    const hashes = new Map<string, string>();
    for (const name of names) {
      const hash = createHash('sha256');
      for await (const chunk of read(name)) hash.update(chunk);
      hashes.set(name, hash.digest('hex'));
    }
    return hashes;
  });
}

/** A null ends the names. Any fault is thrown in this thread, which hands it on. */
function pack(path: string, directory: string): Promise<void> {
  const zip = new yazl.ZipFile();
  port.on('message', (name: string | null) => {
    if (name === null) return zip.end();
    const options = { size: statSync(join(directory, name)).size, mode: 0o100644, compressionLevel: COMPRESSION_LEVEL };
    // `addFile` would read in small pieces, each of which costs a trip to another thread.
    zip.addReadStreamLazy(name, options, (take) => take(null, readerOf(directory)(name)));
  });
  return pipeline(zip.outputStream, createWriteStream(path, { flush: true }));
}

const job = workerData as ZipJob;
port.postMessage(await ('names' in job ? hashFiles(job.path, job.names) : pack(job.path, job.directory)));
