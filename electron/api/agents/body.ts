import type { IncomingMessage } from 'node:http';
import { ORPCError } from '@orpc/server';
import { SECOND } from '../../../shared/model/time.ts';
import { tooLarge } from './gate.ts';

const SLOWEST_SECONDS = 30;

/** A body that states no length is only found too large as it is read. */
export function readBody(request: IncomingMessage, largest: number): Promise<Buffer> {
  const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
  const chunks: Buffer[] = [];
  let bytes = 0;
  const late = setTimeout(
    () => reject(new ORPCError('TIMEOUT', { message: `The request did not arrive within ${SLOWEST_SECONDS} s.` })),
    SLOWEST_SECONDS * SECOND,
  );
  request.on('data', (chunk: Buffer) =>
    (bytes += chunk.length) > largest ? reject(tooLarge(largest)) : chunks.push(chunk),
  );
  request.once('end', () => resolve(Buffer.concat(chunks)));
  request.once('error', () => reject(new ORPCError('BAD_REQUEST', { message: 'The request was cut short.' })));
  return promise.finally(() => clearTimeout(late));
}

export function parseBody(body: Buffer): unknown {
  try {
    // The decoder drops a byte order mark.
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    throw new ORPCError('BAD_REQUEST', { message: 'Malformed request: the body is not JSON.' });
  }
}
