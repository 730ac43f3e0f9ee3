import { hash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { UserError } from '../../../shared/model/errors.ts';
import { explainFault } from '../../ledger/faults.ts';
import { type FileLock, tryLock } from '../locks/file-lock.ts';
import { hashOf } from '../reading/hash.ts';

/** What Reckoner wrote in a folder, by which it tells its own files from the user's. */
const WRITTEN = '.reckoner-files.json';
const LOCK = '.reckoner-lock';
const STAGING = '.reckoner-unfinished';
const RETRY_MS = 100;
/** A smaller file is hashed sooner in one read than as a stream. */
const LARGE_BYTES = 2 ** 20;

const ownFile = z.object({
  /** While it is being replaced, both the old one's and the new one's. */
  hashes: z.array(z.string()),
  /** Only a file of `syncFolder` has one, and no other is ever removed. */
  bytes: z.number().optional(),
  version: z.string().optional(),
});
type OwnFile = z.infer<typeof ownFile>;

/** No part starts with a dot, so a damaged record names nothing outside the folder, or in `.git`. */
const ownPath = z.string().regex(/^[^./\\][^/\\]*(\/[^./\\][^/\\]*)*$/);
const written = z.compile(z.record(ownPath, ownFile));

function notOurs(path: string): UserError {
  return new UserError(
    `${path} is in the way: Reckoner did not write it, or it has been changed since. Move it, or name another folder. Nothing was written.`,
  );
}

function readRecord(directory: string): Map<string, OwnFile> {
  const record = join(directory, WRITTEN);
  try {
    return new Map(existsSync(record) ? Object.entries(written.parse(JSON.parse(readFileSync(record, 'utf8')))) : []);
  } catch {
    throw notOurs(record);
  }
}

/** The sizes of the files that `syncFolder` has put in a folder, by path: -1 while one is being replaced. */
export function syncedSizes(directory: string): (path: string) => number | undefined {
  let [version, known] = ['', new Map<string, OwnFile>()];
  return (path) => {
    const found = statSync(join(directory, WRITTEN), { throwIfNoEntry: false });
    const now = `${found?.ino} ${found?.mtimeMs} ${found?.size}`;
    if (now !== version) [version, known] = [now, readRecord(directory)];
    return known.get(path)?.bytes;
  };
}

/** A line for each file, in order, so that it changes as little as the folder does. */
function recordText(known: Map<string, OwnFile>): string {
  const lines = [...known.keys()].sort().map((name) => `${JSON.stringify(name)}:${JSON.stringify(known.get(name))}`);
  return `{\n${lines.join(',\n')}\n}\n`;
}

/** The hash of what is at this path, if anything is. Null if it is not what Reckoner wrote there. */
async function ownHashes(path: string, known?: OwnFile): Promise<string[] | null> {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) return [];
  if (!known || !found.isFile()) return null;
  const now = found.size < LARGE_BYTES ? hash('sha256', readFileSync(path)) : await hashOf(path);
  // A power cut can leave a new file empty.
  return (found.size === 0 && known.bytes !== undefined) || known.hashes.includes(now) ? [now] : null;
}

async function requireOwn(path: string, known?: OwnFile): Promise<string[]> {
  const hashes = await ownHashes(path, known);
  if (!hashes) throw notOurs(path);
  return hashes;
}

/** The folder itself if it is there, or else its parent. */
function homeOf(directory: string): string {
  const home = existsSync(directory) ? directory : dirname(directory);
  if (!existsSync(home)) throw new UserError(`There is no folder ${home}.`);
  if (!statSync(home).isDirectory()) throw new UserError(`${home} is a file, and not a folder.`);
  return home;
}

/** What the folder's record will say of the files that are there now. Refuses to go on if one is not Reckoner's. */
async function ownFilesIn(directory: string, names: string[]): Promise<Map<string, OwnFile>> {
  const known = readRecord(directory);
  for (const name of names) known.set(name, { hashes: await requireOwn(join(directory, name), known.get(name)) });
  return known;
}

/**
 * `write` makes these files in a staging folder, and they reach `directory` only once all are whole. A file that is there
 * already is replaced only if Reckoner wrote it, and nothing is ever deleted.
 */
export async function writeFolder<Result>(
  directory: string,
  names: string[],
  write: (staging: string) => Result | Promise<Result>,
): Promise<Result> {
  const home = homeOf(directory);
  let unfinished: string | undefined;
  try {
    await ownFilesIn(directory, names);
    unfinished = mkdtempSync(join(home, '.unfinished-'));
    // A temporary folder is its owner's alone, and the one inside it has the usual permissions.
    const staging = join(unfinished, 'files');
    mkdirSync(staging);
    const result = await write(staging);
    // Again, since the work may have taken long.
    const known = await ownFilesIn(directory, names);
    for (const name of names) known.get(name)?.hashes.push(await hashOf(join(staging, name)));
    writeFileSync(join(staging, WRITTEN), recordText(known));
    if (!existsSync(directory)) renameSync(staging, directory);
    else for (const name of [WRITTEN, ...names]) renameSync(join(staging, name), join(directory, name));
    return result;
  } catch (error) {
    throw explainFault(error, directory);
  } finally {
    if (unfinished) rmSync(unfinished, { recursive: true, force: true, maxRetries: 5 });
  }
}

export interface FolderFile {
  /** From the folder's root, with `/`. */
  path: string;
  /** If it is what it was last time, so is the content, which is then not made. It is recorded in the folder. */
  version?: string;
  content: () => Buffer | string;
}

/** Takes every file that a folder is to hold, and stages those that differ. */
export interface Stage {
  put(file: FolderFile): void;
  /** For a file too large to hold: `write` makes it at the path that it is given. */
  putLarge(path: string, version: string, write: (staged: string) => Promise<unknown>): Promise<void>;
}

export interface FolderChanges {
  written: number;
  unchanged: number;
  removed: number;
  /** No longer wanted, but changed by someone else, and so left where they are. */
  kept: string[];
}

interface Staged {
  wanted: Map<string, OwnFile>;
  /** Where each file that differs waits, in the order in which they were put. */
  waiting: Map<string, string>;
}

function stageInto(directory: string, known: Map<string, OwnFile>, { wanted, waiting }: Staged): Stage {
  const folders = new Set(['.']);
  function requireFolder(folder: string): void {
    if (folders.has(folder)) return;
    requireFolder(dirname(folder));
    if (lstatSync(join(directory, folder), { throwIfNoEntry: false })?.isDirectory() === false)
      throw notOurs(join(directory, folder));
    folders.add(folder);
  }
  /** What is recorded of a file that is there, whole, and not halfway through being replaced. */
  function settled(path: string): OwnFile | undefined {
    requireFolder(dirname(path));
    const [own, found] = [known.get(path), lstatSync(`${directory}/${path}`, { throwIfNoEntry: false })];
    if (found && !own) throw notOurs(join(directory, path));
    return own?.hashes.length === 1 && found && found.size === own.bytes ? own : undefined;
  }
  function nextPlace(path: string): string {
    const place = join(directory, STAGING, `${waiting.size}-${path.replaceAll('/', '-')}`);
    waiting.set(path, place);
    return place;
  }
  return {
    put({ path, version, content }) {
      const own = settled(path);
      if (version !== undefined && own?.version === version) return void wanted.set(path, own);
      const made = content();
      const bytes = typeof made === 'string' ? Buffer.from(made) : made;
      const digest = hash('sha256', bytes);
      wanted.set(path, { hashes: [digest], bytes: bytes.length, version });
      if (own?.hashes[0] !== digest) writeFileSync(nextPlace(path), bytes);
    },
    async putLarge(path, version, write) {
      const own = settled(path);
      if (own?.version === version) return void wanted.set(path, own);
      const place = nextPlace(path);
      await write(place);
      wanted.set(path, { hashes: [await hashOf(place)], bytes: statSync(place).size, version });
    },
  };
}

function removeEmptied(directory: string, folder: string): void {
  try {
    for (let one = folder; one !== '.'; one = dirname(one)) rmdirSync(join(directory, one));
  } catch {
    // It still holds something.
  }
}

/** New files go in first, then those that replace others, and last the old ones go, so that no link leads nowhere. */
async function commit(directory: string, known: Map<string, OwnFile>, staged: Staged): Promise<FolderChanges> {
  const { wanted, waiting } = staged;
  // With a file to write, the record is sure to change.
  let recorded = waiting.size === 0 && recordText(known);
  function record(files: Map<string, OwnFile>): void {
    const [text, place] = [recordText(files), join(directory, STAGING, WRITTEN)];
    if (text === recorded) return;
    writeFileSync(place, (recorded = text), { flush: true });
    renameSync(place, join(directory, WRITTEN));
  }
  const [meanwhile, added, replaced] = [new Map(known), [] as [string, string][], [] as [string, string][]];
  for (const [path, place] of waiting) {
    const present = await requireOwn(join(directory, path), known.get(path));
    // No file has this size, so whatever a kill leaves here is made again.
    meanwhile.set(path, { hashes: [...present, ...(wanted.get(path)?.hashes ?? [])], bytes: -1 });
    (present.length === 0 ? added : replaced).push([path, place]);
  }
  record(meanwhile);
  for (const folder of new Set(added.map(([path]) => dirname(path))))
    mkdirSync(join(directory, folder), { recursive: true });
  for (const [path, place] of [...added, ...replaced]) renameSync(place, join(directory, path));

  const changes = { written: waiting.size, unchanged: wanted.size - waiting.size, removed: 0, kept: [] as string[] };
  const after = new Map([...known, ...wanted]);
  for (const [path, own] of known) {
    if (wanted.has(path) || own.bytes === undefined) continue;
    const present = await ownHashes(join(directory, path), own);
    if (!present) changes.kept.push(path);
    else {
      rmSync(join(directory, path), { force: true });
      removeEmptied(directory, dirname(path));
      changes.removed += present.length;
      after.delete(path);
    }
  }
  record(after);
  return changes;
}

/**
 * Makes a folder hold the files that `fill` puts, and none that an earlier call put and this one does not. Nothing in it
 * changes until `fill` is done, and a file that Reckoner did not write, or that was edited, never does. After a kill, the
 * next call finishes the work. Callers take turns: `whileWaiting` is called until it is this one's, and may throw.
 */
export async function syncFolder<Result>(
  directory: string,
  fill: (stage: Stage) => Result | Promise<Result>,
  whileWaiting: () => void = () => {},
): Promise<{ result: Result; changes: FolderChanges }> {
  homeOf(directory);
  const clear = (): void => rmSync(join(directory, STAGING), { recursive: true, force: true, maxRetries: 5 });
  let lock: FileLock | null = null;
  try {
    mkdirSync(directory, { recursive: true });
    while (!(lock = tryLock(join(directory, LOCK)))) await sleep(RETRY_MS).then(whileWaiting);
    clear();
    mkdirSync(join(directory, STAGING));
    const [known, staged] = [readRecord(directory), { wanted: new Map(), waiting: new Map() }];
    const result = await fill(stageInto(directory, known, staged));
    return { result, changes: await commit(directory, known, staged) };
  } catch (error) {
    throw explainFault(error, directory);
  } finally {
    try {
      if (lock) clear();
    } finally {
      lock?.release();
    }
  }
}
