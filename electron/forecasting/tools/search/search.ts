import type { BackEndId } from '../../../../shared/contract/research.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { redact } from '../../../platform/keys/redact.ts';
import type { Page, Result, SearchCall } from './back-ends/back-end.ts';
import { feedName, searchFeed } from './back-ends/feeds.ts';
import { describeBackEnd, type EngineId, ENGINES, searchKey } from './back-ends/index.ts';

/** What one service or feed gave. With an error, `pages` holds what came before it. */
export interface BackEndAnswer {
  name: string;
  pages: Page[];
  error?: string;
}

export function resultsOf({ pages }: BackEndAnswer): Result[] {
  return pages.flatMap(({ results }) => results);
}

/** A service may echo a key anywhere. */
function withoutKey(page: Page, key: string): Page {
  const results = page.results.map(({ title, url, text, date }) => ({
    title: redact(title, key),
    url: redact(url, key),
    text: redact(text, key),
    date,
  }));
  return { ...page, results };
}

/** Stops at the first failure: the next query would most likely meet it too. */
async function collect(name: string, requests: (() => Promise<Page>)[], key = ''): Promise<BackEndAnswer> {
  const pages: Page[] = [];
  try {
    for (const request of requests) pages.push(withoutKey(await request(), key));
    return { name, pages };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name, pages, error: redact(error.message, key) };
  }
}

function searchEngine(call: SearchCall, id: EngineId, name: string, queries: string[]): Promise<BackEndAnswer> {
  const key = searchKey(call.deps, id)?.key ?? '';
  return collect(
    name,
    queries.map((query) => () => ENGINES[id].search(call, query, key)),
    key,
  );
}

/** One answer for a search service, and one for each feed. A failure is an answer with an error; only a cancel throws. */
export async function searchBackEnd(call: SearchCall, id: BackEndId, queries: string[]): Promise<BackEndAnswer[]> {
  const { name, lacks } = describeBackEnd(call.deps, id);
  if (lacks) return [{ name, pages: [], error: lacks }];
  if (id !== 'feeds') return [await searchEngine(call, id, name, queries)];
  const { feeds } = call.settings;
  return Promise.all(
    feeds.map((address) => {
      const feed = feedName(address, feeds);
      return collect(feed, [() => searchFeed(call, feed, address, queries)]);
    }),
  );
}
