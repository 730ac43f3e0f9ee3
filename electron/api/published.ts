import { realpathSync, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { serveFolder } from '../platform/net/files.ts';
import { syncedSizes } from '../platform/workspace/folder.ts';

function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return '';
  }
}

/** Gives out a site's folder: only the files that publishing put there, and none through a link. False for any other. */
export function answerReaders(
  directory: string,
): (request: IncomingMessage, response: ServerResponse, url: URL) => boolean {
  const [send, sizeOf] = [serveFolder(directory), syncedSizes(directory)];
  function isPublished(name: string): boolean {
    const bytes = sizeOf(name);
    if (bytes === undefined) return false;
    const path = join(realpathSync(directory), name);
    const found = statSync(path, { throwIfNoEntry: false });
    return found?.isFile() === true && realpathSync(path) === path && (bytes < 0 || bytes === found.size);
  }
  return (request, response, { pathname }) => {
    const path = pathname.endsWith('/') ? `${pathname}index.html` : pathname;
    if (!isPublished(decoded(path).slice(1))) return false;
    request.url = path;
    send(request, response);
    return true;
  };
}
