import { z } from 'zod';
import { DAY, dayOf } from '../../../../../shared/model/time.ts';
import { requestJson } from '../../../../platform/net/request.ts';
import { readDate } from '../dates.ts';
import { listed, optionalText, type Page, patience, readPage, RESULTS_PER_QUERY, type SearchCall } from './back-end.ts';

const result = z
  .object({ url: z.string(), title: optionalText, content: optionalText, published_date: optionalText })
  .transform(({ url, title, content, published_date }) => ({
    url,
    title,
    text: content,
    date: readDate(published_date),
  }));

export async function searchTavily(call: SearchCall, query: string, key: string): Promise<Page> {
  const { results } = await requestJson(call.deps, 'tavily', '/search', listed, {
    ...patience(call),
    headers: { authorization: `Bearer ${key}` },
    body: {
      query,
      topic: 'news',
      search_depth: 'basic',
      max_results: RESULTS_PER_QUERY,
      start_date: dayOf(call.from),
      // The end may be exclusive, and the round's own day matters most.
      end_date: dayOf(call.until + DAY),
    },
  });
  return readPage('Tavily', results, result);
}
