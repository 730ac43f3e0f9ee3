import { UserError } from '../../../shared/model/errors.ts';
import type { Feed } from '../../../shared/model/resolver.ts';
import { isFailure } from '../../../shared/model/service-error.ts';
import { readBls } from './bls.ts';
import { readCoinbase } from './coinbase.ts';
import { readCsv } from './csv.ts';
import type { FeedCall, Gap, Page } from './feed.ts';
import { readFred } from './fred.ts';
import { readYahoo } from './yahoo.ts';

const READERS = { coinbase: readCoinbase, yahoo: readYahoo, fred: readFred, bls: readBls };

export async function readFeed(call: FeedCall, feed: Feed): Promise<Page | Gap> {
  try {
    return await (feed.kind === 'csv' ? readCsv(call, feed) : READERS[feed.kind](call, feed));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { message } = error;
    return { gap: isFailure(error, 'outage') && error.status === null ? 'unreachable' : 'fault', problem: message };
  }
}
