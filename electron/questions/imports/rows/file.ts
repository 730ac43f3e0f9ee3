import { isAscii } from 'node:buffer';
import { createHash } from 'node:crypto';
import { open, stat } from 'node:fs/promises';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { messageOf, UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { mebibytes } from '../notes.ts';

const STRETCH_BYTES = 1 << 20;

export interface FileFacts {
  path: string;
  size: number;
  modifiedAt: number;
  sha256: string;
  start: Buffer;
  /** The first stretch of bytes that is not UTF-8, however far in it lies. */
  notUtf8: Buffer | null;
}

/** Each stretch is valid only until the next is asked for. */
export async function* stretchesOf(path: string): AsyncGenerator<{ bytes: Buffer; end: number }> {
  const file = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(STRETCH_BYTES);
    for (let end = 0; ; ) {
      const { bytesRead } = await file.read(buffer);
      if (bytesRead === 0) return;
      end += bytesRead;
      yield { bytes: buffer.subarray(0, bytesRead), end };
    }
  } finally {
    await file.close();
  }
}

async function readFacts(path: string, report: ReportProgress): Promise<FileFacts> {
  const info = await stat(path);
  if (!info.isFile()) throw new UserError(`${path} is not a file.`);
  if (info.size === 0) throw new UserError(`${path} is empty.`);
  if (info.size > LIMITS.fileBytes)
    throw new UserError(`${path} passes the limit of ${mebibytes(LIMITS.fileBytes)} for a file.`);
  const hash = createHash('sha256');
  const utf8 = new TextDecoder('utf-8', { fatal: true });
  let start: Buffer | undefined;
  let notUtf8: Buffer | null = null;
  for await (const { bytes, end } of stretchesOf(path)) {
    hash.update(bytes);
    start ??= Buffer.from(bytes);
    try {
      // ASCII can be wrong only in its first byte, by cutting short a character from the stretch before.
      if (!notUtf8) utf8.decode(isAscii(bytes) ? bytes.subarray(0, 1) : bytes, { stream: end < info.size });
    } catch {
      notUtf8 = Buffer.from(bytes);
    }
    report({ stage: 'Checking the file', done: end, total: info.size });
  }
  return {
    path,
    size: info.size,
    modifiedAt: info.mtimeMs,
    sha256: hash.digest('hex'),
    start: start ?? Buffer.of(),
    notUtf8,
  };
}

export async function examineFile(path: string, report: ReportProgress): Promise<FileFacts> {
  try {
    return await readFacts(path, report);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new UserError(isMissing ? `There is no file ${path}.` : `Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** The file is read more than once, and the recorded hash must be that of the rows. */
export async function checkUnchanged({ path, size, modifiedAt }: FileFacts): Promise<void> {
  const now = await stat(path).catch(() => undefined);
  if (now?.size !== size || now.mtimeMs !== modifiedAt)
    throw new UserError(`${path} changed while it was being read. Try again.`);
}
