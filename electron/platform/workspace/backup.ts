import { existsSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import type { BackupRequest, BackupSummary } from '../../../shared/contract/workspace.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { connectForReading } from '../../ledger/connect.ts';
import { damaged } from '../../ledger/faults.ts';
import { ensureAuthorKey, IDENTITY_FILE } from '../../ledger/identity.ts';
import { LEDGER_FILE, openLedger } from '../../ledger/ledger.ts';
import { verifyLedger } from '../../ledger/verify.ts';
import type { Dependencies } from '../dependencies.ts';
import { tryLock } from '../locks/file-lock.ts';
import { ARCHIVE_FILE } from './archive-file.ts';

type VerifiedCopy = Omit<BackupSummary, 'directory'>;
export type Copy = (folder: string) => Promise<VerifiedCopy>;

const UNFINISHED = '.unfinished-';
export const LOCK_FILE = 'reckoner-backup.lock';
/** SQLite starts over whenever another process writes between two steps, so there is only one. */
const EVERY_PAGE = 0x7fffffff;

export function destinationOf({ ledger, clock }: Dependencies, request: BackupRequest): string {
  if ('directory' in request) return resolve(request.directory);
  const time = toInstant(clock.now()).slice(0, 19).replaceAll(':', '-');
  const first = resolve(request.inside ?? join(ledger.directory, 'backups'), `reckoner-backup-${time}Z`);
  let directory = first;
  for (let count = 2; existsSync(directory); count++) directory = `${first}-${count}`;
  return directory;
}

async function copyDatabase(from: string, to: string, name: string): Promise<void> {
  const source = connectForReading(join(from, name));
  try {
    await source.backup(join(to, name), { progress: () => EVERY_PAGE });
  } finally {
    source.close();
  }
}

/** After the ledger, as a corpus is stored before its entry is: each that the copy records is then there. */
async function copyArchive(from: string, to: string, report: ReportProgress): Promise<void> {
  if (!existsSync(join(from, ARCHIVE_FILE))) return;
  report({ stage: 'Copying the archive', done: 0, total: 1 });
  await copyDatabase(from, to, ARCHIVE_FILE);
  using copy = new DisposableStack();
  const found = copy
    .adopt(new Database(join(to, ARCHIVE_FILE)), (db) => db.close())
    .pragma('quick_check', { simple: true });
  if (found !== 'ok') throw damaged(ARCHIVE_FILE, String(found));
}

function verifyCopy({ clock }: Dependencies, folder: string, report: ReportProgress): VerifiedCopy {
  const copy = openLedger(folder, () => clock.now());
  try {
    if (ensureAuthorKey(folder) !== copy.author) throw new UserError(`${IDENTITY_FILE} is not this ledger's key.`);
    const { entries, root, problems } = verifyLedger(copy, report);
    if (root === null || problems.length > 0)
      throw new UserError(`The copy does not verify, so verify the workspace itself. ${problems[0]?.message}`);
    return { entries, root };
  } finally {
    copy.close();
  }
}

/** The heavy step of a backup, into a folder that its caller makes and removes. */
export async function copyWorkspace(deps: Dependencies, folder: string, report: ReportProgress): Promise<VerifiedCopy> {
  report({ stage: 'Copying the ledger', done: 0, total: 1 });
  const { directory } = deps.ledger;
  await writeFile(join(folder, IDENTITY_FILE), await readFile(join(directory, IDENTITY_FILE)), {
    mode: 0o600,
    flush: true,
  });
  await copyDatabase(directory, folder, LEDGER_FILE);
  await copyArchive(directory, folder, report);
  return verifyCopy(deps, folder, report);
}

/** A killed backup leaves its folder, with the signing key in it. One that is still being made holds its lock. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const file = join(parent, name, LOCK_FILE);
    const lock = name.includes(UNFINISHED) && existsSync(file) && tryLock(file);
    if (!lock) continue;
    lock.release();
    await rm(join(parent, name), { recursive: true, force: true });
  }
}

async function writeBackup(directory: string, copy: Copy): Promise<BackupSummary> {
  if (existsSync(directory) && (await readdir(directory)).length > 0)
    throw new UserError('That folder is not empty, and a backup never overwrites.');
  await mkdir(dirname(directory), { recursive: true });
  await removeAbandoned(dirname(directory));
  // The copy gets its name last, so that one which was cut short cannot pass for a backup.
  const unfinished = await mkdtemp(directory + UNFINISHED);
  try {
    const lockFile = join(unfinished, LOCK_FILE);
    const lock = tryLock(lockFile);
    const verified = await copy(unfinished).finally(() => {
      lock?.release();
      rmSync(lockFile, { force: true });
    });
    if (existsSync(directory)) await rmdir(directory);
    await rename(unfinished, directory);
    return { directory, ...verified };
  } finally {
    await rm(unfinished, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A verified copy of the ledger, its key and the imported corpora, which opens as a workspace. Other processes may go on writing. */
export function backUp(deps: Dependencies, request: BackupRequest, copy: Copy): Promise<BackupSummary> {
  const directory = destinationOf(deps, request);
  return writeBackup(directory, copy).catch((error: unknown) => {
    throw new UserError(`No backup was made in ${directory}. ${messageOf(error)}`);
  });
}
