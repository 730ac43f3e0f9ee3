import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { countOf } from '../../../shared/model/format.ts';
import { HOUR, MINUTE } from '../../../shared/model/time.ts';
import type { Dependencies } from '../dependencies.ts';
import type { RunTask } from '../host.ts';
import { backOff } from '../net/retry.ts';
import { withoutTemporaryPaths } from '../paths.ts';
import type { Service, ServiceContext } from '../scheduler/scheduler.ts';
import { backUp, type Copy, destinationOf, LOCK_FILE } from './backup.ts';
import { type JsonFile, jsonFile } from './json-file.ts';

export interface BackupSchedule {
  folder: string;
  everyMs: number;
  keep: number;
}

/** It marks a backup as the schedule's own, and says how it was left. */
const MARK_FILE = 'scheduled.json';
const mark = z.object({ name: z.string(), author: z.string(), at: z.number(), files: z.array(z.string()) });
type Mark = z.infer<typeof mark>;

const markOf = (backup: string): JsonFile<Mark | null> => jsonFile(join(backup, MARK_FILE), mark.nullable(), null);

function filesOf(backup: string): string[] {
  return readdirSync(backup)
    .filter((name) => name !== MARK_FILE && !name.startsWith(LOCK_FILE))
    .map((name) => {
      const { size, mtimeMs } = lstatSync(join(backup, name));
      return `${name} ${size} ${Math.floor(mtimeMs)}`;
    });
}

/** Newest first. One that was renamed, or is another workspace's, is not among them. */
function ownBackups({ ledger }: Dependencies, folder: string): Mark[] {
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => {
      const found = markOf(join(folder, name)).read();
      return found?.name === name && found.author === ledger.author ? found : [];
    })
    .sort((a, b) => b.at - a.at);
}

/** One that has been used as a workspace, or added to, may hold the only copy of something, and stays. */
async function removeIfUntouched(folder: string, { name, files }: Mark): Promise<void> {
  const backup = join(folder, name);
  if (!filesOf(backup).every((file) => files.includes(file))) return;
  // The mark goes last, so that a removal which is cut short is finished later.
  for (const file of readdirSync(backup)) if (file !== MARK_FILE) await rm(join(backup, file));
  await rm(backup, { recursive: true });
}

/** Makes a backup whenever the last is too old, which also catches up after downtime. The folder is its only record. */
export function backupService(deps: Dependencies, runTask: RunTask, schedule: BackupSchedule): Service {
  const { folder, everyMs, keep } = schedule;

  async function pass({ signal, notify }: ServiceContext): Promise<void> {
    const at = deps.clock.now();
    // One that is dated ahead was made under a wrong clock, and must not put off the next.
    const earlier = ownBackups(deps, folder).filter((backup) => backup.at <= at);
    if (earlier.some((backup) => at - backup.at < everyMs)) return;
    const directory = destinationOf(deps, { inside: folder });
    const copy: Copy = async (unfinished) => {
      const verified = (await runTask(deps, 'backup.make.copy', unfinished, { signal })) as Awaited<ReturnType<Copy>>;
      markOf(unfinished).write({
        name: basename(directory),
        author: deps.ledger.author,
        at,
        files: filesOf(unfinished),
      });
      return verified;
    };
    const { entries } = await backUp(deps, { directory }, copy).catch((error: unknown) => {
      // The folder's name holds the time, which would make each try's fault a new one.
      if (error instanceof Error) error.message = withoutTemporaryPaths(error.message).replaceAll(directory, folder);
      throw error;
    });
    notify({ title: 'Backed up', body: `${countOf(entries, 'entry', 'entries')}, verified, in ${directory}.` });
    for (const old of earlier.slice(keep - 1)) await removeIfUntouched(folder, old);
  }

  return {
    heldUp: 'Backups are held up',
    everyMs: Math.min(everyMs, MINUTE),
    pass,
    waitAfter: (earlierFaults) => backOff(earlierFaults, MINUTE, HOUR),
  };
}
