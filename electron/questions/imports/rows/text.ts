import { createHash } from 'node:crypto';
import { on } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import iconv from 'iconv-lite';
import { UserError } from '../../../../shared/model/errors.ts';
import { isPacked, placeOf, type Stored } from '../../../platform/reading/bytes.ts';
import { type Place, quoted, Refusal } from '../../../platform/reading/notes.ts';
import { type Chunk, readChunks, type TextSource, wordsWith } from '../../../platform/reading/text.ts';
import type { Changes } from './split-plain.ts';

/** It lies beside this file, both as source and when built. */
const WORKER_FILE = join(import.meta.dirname, `chunks-worker${extname(import.meta.filename)}`);
/** A smaller file is read in the time that a worker takes to start. */
export const WORKER_BYTES = 8 * 1024 * 1024;
const BLOCKS_AHEAD = 8;
/** What spreadsheets and editors save in, by the library's names. */
const SAVED_IN =
  'ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be windows-1252 windows-1251 gb18030 big5 shift_jis euc-kr';
const ADVICE =
  'Name the encoding that it was saved in. Excel uses windows-1252 in Western Europe and the Americas, and gb18030 in China.';

/** What is known of a file, or of a zip's member, before it is read. */
export interface Content extends Stored {
  unpackedSize: number;
  /** Its first bytes, unpacked. */
  start: Buffer;
}

interface TableChunk extends Chunk {
  /** Of the whole file, on its last chunk, unless it is packed. */
  sha256?: string;
  /** What `findChanges` made of the text, if a worker has looked. */
  changes?: Changes;
}

export interface TextFile {
  encoding: string;
  /** The chunks of a large file are made on another core, which also looks for `delimiter` in them. */
  chunks(delimiter?: string): AsyncGenerator<TableChunk>;
  /** Known once it has been read through. */
  sha256?: string;
  /** Some words by which the user should check the encoding. */
  doubtful?: string;
}

export async function* hashedChunks(source: TextSource): AsyncGenerator<TableChunk[]> {
  const hash = isPacked(source) ? undefined : createHash('sha256');
  for await (const chunks of readChunks(source, hash))
    yield chunks.map((chunk) => (chunk.done === 1 ? { ...chunk, sha256: hash?.digest('hex') } : chunk));
}

async function* readInWorker(source: TextSource, delimiter: string): AsyncGenerator<TableChunk[]> {
  // Nothing that it makes lives long, so it needs a fraction of the usual room.
  const resourceLimits = { maxYoungGenerationSizeMb: 8 };
  await using worker = new Worker(WORKER_FILE, { workerData: { ...source, delimiter }, resourceLimits });
  for (let count = 0; count < BLOCKS_AHEAD; count++) worker.postMessage(null);
  for await (const [chunks] of on(worker, 'message', { close: ['exit'] }) as AsyncIterable<
    [TableChunk[] | { message: string; place: Place }]
  >) {
    if (!Array.isArray(chunks)) throw new Refusal(chunks.message, chunks.place);
    worker.postMessage(null);
    yield chunks;
    if (chunks.at(-1)?.done === 1) return;
  }
  throw new UserError(`${placeOf(source)} could not be read to its end.`);
}

/** The library is shown whole lines, as half a character would pass for a letter of an older encoding. */
async function encodingOf(start: Buffer, size: number): Promise<string> {
  const { detect } = await import('jschardet');
  const lines = start.subarray(0, start.length < size ? start.lastIndexOf('\n') : undefined);
  const { encoding } = detect(lines, { detectEncodings: SAVED_IN.split(' ') });
  return (encoding ?? 'ascii').toLowerCase().replace(/ascii|utf-8-sig/, 'utf-8');
}

export async function openText({ start, unpackedSize, ...stored }: Content, named?: string): Promise<TextFile> {
  const encoding = named ?? (await encodingOf(start, unpackedSize));
  const isKnown: boolean = iconv.encodingExists(encoding);
  if (!isKnown) throw new UserError(`${quoted(encoding)} is not a known encoding. Try utf-8, windows-1252 or gb18030.`);
  const source = { ...stored, encoding, isLenient: named !== undefined || encoding !== 'utf-8', advice: ADVICE };
  // In an older encoding that nobody named, any letter may be misread.
  const doubt = named !== undefined || encoding.startsWith('utf') ? /\uFFFD/ : /\P{ASCII}/u;
  const file: TextFile = {
    encoding,
    async *chunks(delimiter) {
      const isLarge = delimiter && unpackedSize >= WORKER_BYTES;
      for await (const chunks of isLarge ? readInWorker(source, delimiter) : hashedChunks(source)) {
        for (const chunk of chunks) {
          if (source.isLenient) file.doubtful ??= wordsWith(doubt, chunk.text);
          file.sha256 ??= chunk.sha256;
          yield chunk;
        }
      }
    },
  };
  return file;
}
