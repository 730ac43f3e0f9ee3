import { statSync } from 'node:fs';
import type { ArenaSettings, KnownSite } from '../../../shared/contract/arenas.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Reader } from '../../ledger/sql.ts';
import { resolveTyped } from '../../platform/paths.ts';
import { readSites, siteIn } from '../../sharing/site/published.ts';
import { type ArenaRow, readArenas } from './store.ts';

export function listSites(db: Reader): KnownSite[] {
  return readSites(db).map(({ request, published, failure }) => ({
    request,
    publishedAt: toInstant(published?.at ?? null),
    failure: failure?.message ?? null,
  }));
}

export function arenaPublishingTo(db: Reader, directory: string): ArenaRow | undefined {
  return readArenas(db).find(({ settings }) => settings.publish?.directory === directory);
}

/** With the full path of its site, since whichever process publishes it may start in any folder. */
export function withFullPath(db: Reader, settings: ArenaSettings, own?: ArenaRow): ArenaSettings {
  if (!settings.publish) return settings;
  const directory = resolveTyped(settings.publish.directory);
  const isNew = directory !== own?.settings.publish?.directory;
  if (isNew && statSync(directory, { throwIfNoEntry: false })?.isFile())
    throw new UserError(`${directory} is a file, and not a folder.`);
  const other = arenaPublishingTo(db, directory);
  if (other && other.id !== own?.id)
    throw new UserError(`The arena "${other.name}" already publishes to ${directory}. Choose another folder.`);
  return { ...settings, publish: { ...settings.publish, directory } };
}

/** Why the last try to keep this folder up to date failed, if it did. */
export function siteFaults(db: Reader, directory: string | undefined): string[] {
  const failure = directory === undefined ? null : siteIn(db, directory)?.failure;
  return failure ? [`The site in ${directory} is out of date, and will be tried again. ${failure.message}`] : [];
}
