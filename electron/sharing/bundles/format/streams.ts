import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, type ReadStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';

const NEWLINE = 0x0a;
const WRITE_BYTES = 1 << 20;
const READ_BYTES = 1 << 20;

/** A bundle's files, zipped or not yet. */
export type ReadFile = (name: string) => AsyncIterable<Buffer>;

/** Reads a bundle's files before they are zipped. */
export function readerOf(directory: string): (name: string) => ReadStream {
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
      const whole = parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts, length);
      parts = [];
      length = 0;
      return whole;
    },
  };
}

export async function bytesOf(read: ReadFile, name: string): Promise<Buffer> {
  const whole = gatherer(name);
  for await (const chunk of read(name)) whole.add(chunk);
  return whole.take();
}

/** Splits at line feeds alone: JSON may hold other line separators unescaped. */
export async function* linesOf(read: ReadFile, name: string): AsyncGenerator<string> {
  const line = gatherer(`A line of ${name}`);
  for await (const chunk of read(name)) {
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

type Part = string | Uint8Array;

/** Synchronous, like `writeParts`, so that it can run inside one read of the ledger. */
export function sha256OfParts(parts: Iterable<Part>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}

/** Returns the file's hash. */
export function writeParts(path: string, parts: Iterable<Part>): string {
  const file = openSync(path, 'w');
  const hash = createHash('sha256');
  const pending = new ByteWriter();
  const flush = (): void => {
    const bytes = pending.take();
    hash.update(bytes);
    writeFileSync(file, bytes);
  };
  try {
    for (const part of parts) if (pending.add(part).length >= WRITE_BYTES) flush();
    flush();
    return hash.digest('hex');
  } finally {
    closeSync(file);
  }
}

/** Gathers many short pieces, at a third of the cost of joining and then encoding them. */
export class ByteWriter {
  length = 0;
  #buffer = Buffer.allocUnsafe(WRITE_BYTES);

  #reserve(bytes: number): Buffer {
    const needed = this.length + bytes;
    if (needed > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], 2 * needed);
    return this.#buffer;
  }

  add(part: Part): this {
    const buffer = this.#reserve(Buffer.byteLength(part));
    if (typeof part !== 'string') buffer.set(part, this.length);
    this.length += typeof part === 'string' ? buffer.write(part, this.length) : part.length;
    return this;
  }

  /** For a few bytes, like `ascii`: a loop is then faster than a call into Node. */
  bytes(part: Uint8Array): this {
    const buffer = this.#reserve(part.length);
    for (let from = 0, to = this.length; from < part.length; from++) buffer[to++] = part[from] ?? 0;
    this.length += part.length;
    return this;
  }

  ascii(part: string): this {
    const buffer = this.#reserve(part.length);
    for (let from = 0, to = this.length; from < part.length; from++) buffer[to++] = part.charCodeAt(from);
    this.length += part.length;
    return this;
  }

  /** What has been gathered, until more is added. */
  take(): Buffer {
    const bytes = this.#buffer.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }
}
