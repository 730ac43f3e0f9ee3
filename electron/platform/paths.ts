import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';

/** A path as it was typed. No shell has expanded the `~` of one from a form, in quotes or after `=`. */
export function resolveTyped(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(/[\\/]/)[0] !== '..' && !isAbsolute(way);
}

/** Names each file as the user knows it, and not by the temporary copy that was being read or written. */
export function withoutTemporaryPaths(message: string): string {
  const start = RegExp.escape(join(tmpdir(), 'reckoner-'));
  return message
    .replace(new RegExp(String.raw`${start}\w{6}[\\/]upload-\w{6}[\\/]`, 'g'), '')
    .replace(new RegExp(String.raw`${start}bundle-\w{6}([\\/][\w.-]*\w)*`, 'g'), 'the bundle’s working copy')
    .replace(/\.unfinished-\w{6}|(?<=\.reckoner|\.html?)(?:\.\d+)?\.part\b/g, '');
}
