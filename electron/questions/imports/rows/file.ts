import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';
import iconv from 'iconv-lite';
import { UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { mebibytes } from '../notes.ts';
import type { Changes } from './split-plain.ts';

export interface FileFacts {
  path: string;
  size: number;
  modifiedAt: number;
  /** Its first four bytes, in hex. */
  magic: string;
}

export async function bytesAt(path: string, position: number, length: number): Promise<Buffer> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), { position });
  return buffer.subarray(0, bytesRead);
}

export async function examineFile(path: string): Promise<FileFacts> {
  const unreadable = ({ code, message }: NodeJS.ErrnoException): never => {
    throw new UserError(code === 'ENOENT' ? `There is no file ${path}.` : `Cannot read ${path}: ${message}`);
  };
  const info = await stat(path).catch(unreadable);
  if (!info.isFile()) throw new UserError(`${path} is not a file.`);
  if (info.size === 0) throw new UserError(`${path} is empty.`);
  if (info.size > LIMITS.fileBytes)
    throw new UserError(`${path} passes the limit of ${mebibytes(LIMITS.fileBytes)} for a file.`);
  const start = await bytesAt(path, 0, 4).catch(unreadable);
  return { path, size: info.size, modifiedAt: info.mtimeMs, magic: start.toString('hex') };
}

/** The file is read more than once, and the recorded hash must be that of the rows. */
export async function checkUnchanged({ path, size, modifiedAt }: FileFacts): Promise<void> {
  const now = await stat(path).catch(() => undefined);
  if (now?.size !== size || now.mtimeMs !== modifiedAt)
    throw new UserError(`${path} changed while it was being read. Try again.`);
}

const BLOCK_BYTES = 1 << 20;
/** A string of twice this size would get pages of its own from the system, each time anew. */
const CHUNK_BYTES = 64 * 1024;

export interface TextSource {
  path: string;
  size: number;
  encoding: string;
}

export interface Chunk {
  /** Every line ends in `\n`, and so does the chunk unless a line is longer. */
  text: string;
  /** The share of the file read so far. */
  done: number;
  /** Of the whole file, on its last chunk. */
  sha256?: string;
  /** What `findChanges` made of the text, if a worker has looked. */
  changes?: Changes;
}

/** Each block is valid only until the next is asked for. */
export async function* blocksOf(path: string): AsyncGenerator<{ bytes: Buffer; start: number }> {
  await using file = await open(path);
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  for (let start = 0; ; ) {
    const { bytesRead } = await file.read(buffer);
    if (bytesRead === 0) return;
    yield { bytes: buffer.subarray(0, bytesRead), start };
    start += bytesRead;
  }
}

export function unifyLines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** The file's text, a block's chunks at a time. */
export async function* readChunks({ path, size, encoding }: TextSource): AsyncGenerator<Chunk[]> {
  const decoder = iconv.getDecoder(encoding);
  const hash = createHash('sha256');
  let held = '';
  for await (const { bytes, start } of blocksOf(path)) {
    hash.update(bytes);
    const chunks: Chunk[] = [];
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      const text = held + decoder.write(bytes.subarray(at, at + CHUNK_BYTES));
      // A CRLF may straddle two chunks.
      const end = text.lastIndexOf('\n') + 1 || text.length - Number(text.endsWith('\r'));
      held = text.slice(end);
      chunks.push({ text: unifyLines(text.slice(0, end)), done: (start + at) / size });
    }
    yield chunks;
  }
  yield [{ text: `${unifyLines(held + (decoder.end() ?? ''))}\n`, done: 1, sha256: hash.digest('hex') }];
}
