import { LIMITS } from '../../../shared/model/limits.ts';
import { nestsTooDeep, TOO_DEEP } from '../../../shared/model/nesting.ts';
import { redact, SHORTEST_IN_ERRORS } from '../../platform/keys/redact.ts';

export interface Received {
  status: number;
  headers: Headers;
  body: string;
}

/** A `fetch` for one call that keeps what passed through it. */
export interface Wire {
  fetch: (url: string | URL | Request, init?: RequestInit) => Promise<Response>;
  sent?: string;
  received?: Received;
}

export class ReplyTooLarge extends Error {}

interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean;
}

/** Node's fetch gives up on a silent server after five minutes. This lifts that, so that the user's time-out rules. */
const patientDispatcher: Dispatcher = {
  dispatch(options, handler) {
    const shared = globalThis as Record<symbol, Dispatcher | undefined>;
    const usual = shared[Symbol.for('undici.globalDispatcher.2')] ?? shared[Symbol.for('undici.globalDispatcher.1')];
    if (!usual) throw new Error('This version of Node has no HTTP dispatcher that Reckoner knows');
    return usual.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

async function readBody({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > LIMITS.replyBytes)
      throw new ReplyTooLarge(`The reply is larger than the limit of ${LIMITS.replyBytes / 2 ** 20} MiB.`);
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  if (nestsTooDeep(text)) throw new ReplyTooLarge(`The reply ${TOO_DEEP}.`);
  return text;
}

/** The key is blanked before anything parses the reply, so nothing that is made from the reply can hold it. */
export function openWire(send: typeof fetch, key: string | undefined, signal: AbortSignal): Wire {
  const wire: Wire = {
    async fetch(url, init) {
      wire.sent = typeof init?.body === 'string' ? redact(init.body, key) : '';
      // A redirect is not followed, because it would take the key along.
      const options = { ...init, signal, redirect: 'manual', dispatcher: patientDispatcher };
      const response = await send(url, options as RequestInit);
      const { status, headers } = response;
      const body = redact(await readBody(response), key, response.ok ? undefined : SHORTEST_IN_ERRORS);
      wire.received = { status, headers, body };
      return new Response(body || null, { status, headers: { 'content-type': 'application/json' } });
    },
  };
  return wire;
}
