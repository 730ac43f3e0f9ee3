import type { z } from 'zod';
import type { ModelSettings } from '../../../../shared/model/forecaster.ts';
import { parsed } from '../../../platform/reading/json.ts';

export interface NewBatch {
  /** Random, and the start of each call's id. */
  tag: string;
  /** Each with the body that it would have if it were sent alone. */
  calls: { id: string; body: string }[];
  viaChat: boolean;
}

/** A batch that may or may not have been created, as no reply was stored. */
interface LostBatch {
  tag: string;
  size: number;
  /** By the provider's clock too, it is no older than this. */
  since: number;
  /** The ids of the workspace's other batches. */
  others: string[];
}

/** What the call would have been answered with if it were sent alone, or why it was never made. */
export type BatchResult = { id: string } & ({ status: number; body: string } | { unmade: 'expired' | 'cancelled' });

type BatchStatus =
  | { state: 'working' | 'cancelling' }
  /** None of its calls was made. `isLimit`: fewer at once may be taken. */
  | { state: 'refused'; message: string; isLimit: boolean }
  | { state: 'ended' | 'cancelled'; results: AsyncIterable<BatchResult> };

/** One provider's batches. Each request is made once: an SDK's own retry of a creation could pay twice. */
export interface BatchApi {
  /** Does what is free and may be repeated. What it returns creates the batch, and gives its id. */
  upload(batch: NewBatch): Promise<() => Promise<string | undefined>>;
  /** With no id, `isUnsure` says that a batch which cannot be told yet may be this one. */
  find(lost: LostBatch): Promise<{ id?: string; isUnsure?: boolean }>;
  check(id: string): Promise<BatchStatus>;
  cancel(id: string): Promise<unknown>;
}

export type OpenBatchApi = (settings: ModelSettings, key: string, send: typeof fetch) => BatchApi;

/** The results in a download of JSON Lines. A call whose line cannot be read has none. */
export async function* resultsIn({ body }: Response, schema: z.ZodType<BatchResult>): AsyncGenerator<BatchResult> {
  let rest = '';
  // Node's readline would also end a line at U+2028, which JSON may hold as it is.
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines.flatMap((line) => parsed(schema, line) ?? []);
  }
  const last = parsed(schema, rest);
  if (last) yield last;
}
