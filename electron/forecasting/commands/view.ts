import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Launch } from '../../../shared/contract/forecasters.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { homeDirectory } from '../../platform/workspace/home.ts';
import { isWithin } from '../../platform/paths.ts';
import { namedFiles, statOf, wordsOf } from './identity.ts';
import { importsIn, recentRecordsIn, recordsIn } from './records.ts';

/** All that a command can see of this machine, none of which it can write. A backup may be anywhere, so it is a short list. */
export interface View {
  shown: string[];
  /** Workspaces, backups, bundles, the app's own folder and, in a backtest, imported files and exported tables, within what is shown. */
  hidden: string[];
}

export const SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/etc',
  '/opt',
  '/nix/store',
  '/sys/devices/system/cpu',
];
const MOST_LINKS = 20;

/** A folder that holds everything of the user's, or other programs' data. */
function isTooWide(folder: string): boolean {
  const home = homedir();
  return [home, join(home, '.local', 'share'), join(home, '.config'), tmpdir()].some((one) => isWithin(one, folder));
}

/** A folder of programs, with the libraries beside it. */
function installationOf(bin: string): string[] {
  const prefix = dirname(bin);
  const libraries = ['lib', 'libexec'].map((name) => join(prefix, name)).filter(existsSync);
  const isPrefix = /^(bin|shims)$/.test(basename(bin)) && libraries.length > 0;
  if (isPrefix) return isTooWide(prefix) ? [bin, ...libraries] : [prefix];
  return isTooWide(bin) ? [] : [bin];
}

/** A virtual environment's interpreter is a link, often to another link. */
function linksFrom(file: string, left = MOST_LINKS): string[] {
  try {
    return left > 0 ? [file, ...linksFrom(resolve(dirname(file), readlinkSync(file)), left - 1)] : [];
  } catch {
    return [file];
  }
}

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter((one) => !paths.some((other) => other !== one && isWithin(one, other)));
}

function realPaths(paths: string[]): string[] {
  return outermost(paths.filter(existsSync).map((one) => realpathSync(one)));
}

export async function viewOf({ ledger, env }: Dependencies, launch: Launch, isBacktest: boolean): Promise<View> {
  const { line, folder, path } = launch;
  const named = namedFiles(launch);
  const bins = path.split(delimiter).filter((bin) => isAbsolute(bin));
  const programs = wordsOf(line).flatMap(
    (word) => bins.map((bin) => join(bin, word)).find((file) => statOf(file)?.isFile()) ?? [],
  );
  const files = [...named, ...programs].flatMap((file) => linksFrom(file));
  const installed = [
    ...[...bins, ...files.map(dirname).filter((one) => basename(one) === 'bin')].flatMap(installationOf),
    // Where pip puts a user's own packages.
    join(homedir(), '.local', 'lib'),
    ...withAncestors(folder).flatMap((one) => [join(one, 'node_modules'), join(one, 'package.json')]),
  ];
  const own = [...new Set([folder, ...named.map(dirname)])].filter(
    (one) => !isTooWide(one) && !SYSTEM.some((system) => isWithin(one, system) && basename(one) === 'bin'),
  );
  const found = await Promise.all([
    ...realPaths([...SYSTEM, ...installed]).map(recentRecordsIn),
    ...realPaths([...own, ...named]).map(recordsIn),
  ]);
  const imported = isBacktest
    ? await Promise.all(realPaths([...own, ...named]).map((one) => importsIn(ledger.db, one)))
    : [];
  const given = named.find((file) => imported.flat().includes(realpathSync(file)));
  if (given)
    throw new UserError(
      `${given} was imported into this workspace and may hold outcomes, so a backtest cannot see it.`,
    );
  const tables = isBacktest ? found.flatMap((one) => one.tables) : [];
  const table = named.find((file) => tables.includes(realpathSync(file)));
  if (table)
    throw new UserError(`${table} is one of Reckoner's tables and holds outcomes, so a backtest cannot see it.`);
  const kept = found.flatMap((one) => one.records);
  const records = realPaths([ledger.directory, homeDirectory(env), ...kept, ...tables, ...imported.flat()]);
  const isRecord = (one: string): boolean => records.some((record) => isWithin(realpathSync(one), record));
  const buried = named.find(isRecord);
  if (buried)
    throw new UserError(
      `${buried} lies in a workspace or Reckoner's own folder, which a command cannot see. Move it out.`,
    );
  const shown = outermost(
    [...SYSTEM, ...installed, ...own, ...files].filter((one) => existsSync(one) && !isRecord(one)),
  );
  // A folder may be shown under the name of a link to it, and what it holds is then hidden under that name.
  const hidden = shown.flatMap((one) => {
    const real = realpathSync(one);
    return records.filter((record) => isWithin(record, real)).map((record) => join(one, record.slice(real.length)));
  });
  return { shown, hidden: outermost(hidden) };
}
