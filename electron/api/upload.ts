import { createWriteStream } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../shared/model/errors.ts';
import { LIMITS } from '../../shared/model/limits.ts';

/** A browser has no path for a dropped file, so it sends the bytes. The name is kept: it may name the forecaster. */
export async function receiveUpload(request: IncomingMessage, name: string, directory: string): Promise<string> {
  const size = Number(request.headers['content-length']);
  if (!Number.isSafeInteger(size)) throw new UserError('An upload must state its length.');
  if (size > LIMITS.fileBytes) throw new UserError(`${name} is over the limit of 2 GiB for a file.`);
  const safeName = name.replace(/[\p{Cc}<>:"/\\|?*]/gu, '_').replace(/^\.*$/, 'file');
  const path = join(await mkdtemp(join(directory, 'upload-')), safeName);
  await pipeline(request, createWriteStream(path));
  return path;
}
