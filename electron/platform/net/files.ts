import type { IncomingMessage, ServerResponse } from 'node:http';
import sirv from 'sirv';
import { MINUTE } from '../../../shared/model/time.ts';

/** Serves the files of a folder as they are now. */
export function serveFolder(directory: string): (request: IncomingMessage, response: ServerResponse) => void {
  const send = sirv(directory, { dev: true, etag: true });
  return (request, response) => {
    // sirv would leave the file open when its reader leaves, and end the process if the file had just been removed.
    response.setTimeout(MINUTE).once('pipe', (file) => {
      file.on('error', () => response.destroy());
      response.once('close', () => file.destroy());
    });
    send(request, response);
  };
}
