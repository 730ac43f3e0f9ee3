import { createWriteStream, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { z } from 'zod';
import { messageOf, UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { Fault, parseJson } from './fault.ts';
import { FORMAT, FORMAT_VERSION, MANIFEST, type Manifest, manifest, type ReadFile } from './layout.ts';
import { bytesOf } from './streams.ts';

/** A bundle has eleven. The room is for one that somebody has added to, so that the stray file can be named. */
const MOST_FILES = 1000;
/** On a bundle's files, the usual 6 takes nearly three times as long to save a tenth. */
const COMPRESSION_LEVEL = 4;

/** Nothing in it is ever unpacked to disk, so no name in it is ever used as a path. */
export interface Archive {
  names: string[];
  read: ReadFile;
  manifest: Manifest;
  manifestBytes: Buffer;
}

function unreadable(path: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const detail = messageOf(error);
  if (/^(invalid relative path|absolute path|invalid characters in fileName)/.test(detail)) {
    return new UserError(`${basename(path)} was refused, as it holds an unsafe path (${detail}).`);
  }
  return new UserError(`${basename(path)} is truncated, damaged or not a bundle (${detail})`.replace(/\.?\)$/, ').'));
}

function checkFile(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UserError(`There is no file ${path}.`);
  if (stats.size > LIMITS.fileBytes) throw new UserError(`${basename(path)} is over the limit of 2 GiB for a file.`);
}

/** yauzl holds every file to its declared size, so the sum of those bounds what a bundle can unpack to. */
async function listFiles(zip: yauzl.ZipFile, name: string): Promise<Map<string, yauzl.Entry>> {
  if (zip.entryCount > MOST_FILES) throw new UserError(`${name} holds over ${MOST_FILES} files, so it is no bundle.`);
  const entries: yauzl.Entry[] = [];
  await new Promise((resolve, reject) => {
    zip.on('end', resolve).on('error', reject);
    zip.on('entry', (entry: yauzl.Entry) => {
      entries.push(entry);
      zip.readEntry();
    });
    zip.readEntry();
  });
  if (entries.reduce((total, entry) => total + entry.uncompressedSize, 0) > LIMITS.unpackedBundleBytes) {
    throw new UserError(`${name} unpacks to more than the limit of 8 GiB for a bundle.`);
  }
  const files = new Map(entries.map((entry) => [entry.fileName, entry]));
  if (files.size < entries.length) throw new UserError(`${name} was refused, as two of its files have one name.`);
  return files;
}

function parseManifest(bytes: Buffer, name: string): Manifest {
  const json = parseJson(bytes.toString());
  const head = z.object({ format: z.literal(FORMAT), version: z.int() }).safeParse(json).data;
  if (!head) throw new UserError(`${name} is not a Reckoner bundle: its ${MANIFEST} is of another kind.`);
  if (head.version > FORMAT_VERSION) {
    throw new UserError(
      `${name} is in bundle format ${head.version}, from a newer Reckoner; this one reads up to format ${FORMAT_VERSION}.`,
    );
  }
  const parsed = manifest.safeParse(json);
  if (!parsed.success) throw new UserError(`The manifest of ${name} is not valid: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

function openZip(path: string): Promise<yauzl.ZipFile> {
  const options = { lazyEntries: true, autoClose: false, strictFileNames: true };
  return promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(path, options).catch((error: unknown) => {
    throw unreadable(path, error);
  });
}

export async function withArchive<T>(path: string, work: (archive: Archive) => Promise<T>): Promise<T> {
  checkFile(path);
  const name = basename(path);
  const zip = await openZip(path);
  try {
    const files = await listFiles(zip, name).catch((error: unknown) => {
      throw unreadable(path, error);
    });
    async function* read(file: string): AsyncGenerator<Buffer> {
      const entry = files.get(file);
      if (!entry) throw new Fault('files', `${file} is missing.`);
      try {
        yield* await new Promise<AsyncIterable<Buffer>>((resolve, reject) =>
          zip.openReadStream(entry, (error, stream) => (error ? reject(error) : resolve(stream))),
        );
      } catch (error) {
        throw unreadable(path, error);
      }
    }
    if (!files.has(MANIFEST)) throw new UserError(`${name} is not a Reckoner bundle: it has no ${MANIFEST}.`);
    const manifestBytes = await bytesOf(read(MANIFEST), MANIFEST);
    return await work({ names: [...files.keys()], read, manifestBytes, manifest: parseManifest(manifestBytes, name) });
  } finally {
    zip.close();
  }
}

export async function writeArchive(directory: string, names: string[], path: string): Promise<void> {
  const bytes = names.reduce((total, name) => total + statSync(join(directory, name)).size, 0);
  const tooLarge = (limit: string): UserError =>
    new UserError(`This bundle would be over the limit of ${limit}. Export a part of the ledger, or withhold texts.`);
  if (bytes > LIMITS.unpackedBundleBytes) throw tooLarge('8 GiB unpacked');
  const zip = new yazl.ZipFile();
  const failure = new Promise<never>((_, reject) => zip.on('error', reject));
  for (const name of names)
    zip.addFile(join(directory, name), name, { mode: 0o100644, compressionLevel: COMPRESSION_LEVEL });
  zip.end();
  await Promise.race([pipeline(zip.outputStream, createWriteStream(path, { flush: true })), failure]);
  if (statSync(path).size > LIMITS.fileBytes) throw tooLarge('2 GiB for a file');
}
