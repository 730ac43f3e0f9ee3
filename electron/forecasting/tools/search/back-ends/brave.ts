import { z } from 'zod';
import { dayOf } from '../../../../../shared/model/time.ts';
import { requestJson } from '../../../../platform/net/request.ts';
import { readDate } from '../dates.ts';
import { textOfHtml } from '../words.ts';
import { listed, optionalText, type Page, patience, readPage, RESULTS_PER_QUERY, type SearchCall } from './back-end.ts';

const result = z
  .object({ url: z.string(), title: optionalText, description: optionalText, page_age: optionalText })
  .transform(({ url, title, description, page_age }) => ({
    url,
    title: textOfHtml(title),
    text: textOfHtml(description),
    date: readDate(page_age),
  }));

export async function searchBrave(call: SearchCall, query: string, key: string): Promise<Page> {
  const { results } = await requestJson(call.deps, 'brave', '/news/search', listed, {
    ...patience(call),
    headers: { 'x-subscription-token': key, accept: 'application/json' },
    query: { q: query, count: RESULTS_PER_QUERY, freshness: `${dayOf(call.from)}to${dayOf(call.until)}` },
  });
  return readPage('Brave', results, result);
}
