import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import type { ReadFile } from './layout.ts';

const NEWLINE = 0x0a;
const WRITE_CHARACTERS = 1 << 20;
const READ_BYTES = 1 << 20;

/** Reads a bundle's files before they are zipped. */
export function readerOf(directory: string): ReadFile {
  return (name) => createReadStream(join(directory, name), { highWaterMark: READ_BYTES });
}

/** Gathers bytes up to the limit for one document. */
function gatherer(name: string): { add(part: Buffer): void; take(): Buffer } {
  let parts: Buffer[] = [];
  let length = 0;
  return {
    add(part) {
      length += part.length;
      if (length > LIMITS.documentBytes) throw new UserError(`${name} is over the limit of 256 MiB for one document.`);
      parts.push(part);
    },
    take() {
      const whole = Buffer.concat(parts, length);
      parts = [];
      length = 0;
      return whole;
    },
  };
}

export async function bytesOf(chunks: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const whole = gatherer(name);
  for await (const chunk of chunks) whole.add(chunk);
  return whole.take();
}

export async function textOf(read: ReadFile, name: string): Promise<string> {
  return (await bytesOf(read(name), name)).toString();
}

/** Splits at line feeds alone: JSON may hold other line separators unescaped. */
export async function* linesOf(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<string> {
  const line = gatherer(`A line of ${name}`);
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      yield line.take().toString();
      start = end + 1;
    }
    line.add(chunk.subarray(start));
  }
  const rest = line.take();
  if (rest.length > 0) yield rest.toString();
}

export async function sha256Of(chunks: AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/** Synchronous, like `writeParts`, so that it can run inside one read of the ledger. */
export function sha256OfParts(parts: Iterable<string>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}

export function writeParts(path: string, parts: Iterable<string>): void {
  const file = openSync(path, 'w');
  try {
    let pending = '';
    for (const part of parts) {
      pending += part;
      if (pending.length < WRITE_CHARACTERS) continue;
      writeFileSync(file, pending);
      pending = '';
    }
    writeFileSync(file, pending);
  } finally {
    closeSync(file);
  }
}
