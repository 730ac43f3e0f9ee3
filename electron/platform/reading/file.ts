import { open, stat } from 'node:fs/promises';
import { UserError } from '../../../shared/model/errors.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import { mebibytes } from './notes.ts';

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

export async function examineFile(path: string, mostBytes: number = LIMITS.fileBytes): Promise<FileFacts> {
  const unreadable = ({ code, message }: NodeJS.ErrnoException): never => {
    throw new UserError(code === 'ENOENT' ? `There is no file ${path}.` : `Cannot read ${path}: ${message}`);
  };
  const info = await stat(path).catch(unreadable);
  if (!info.isFile()) throw new UserError(`${path} is not a file.`);
  if (info.size === 0) throw new UserError(`${path} is empty.`);
  if (info.size > mostBytes) throw new UserError(`${path} passes the limit of ${mebibytes(mostBytes)} for a file.`);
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
