import { z } from 'zod';
import { toInstant } from '../../../../../shared/model/time.ts';
import { requestJson } from '../../../../platform/net/request.ts';
import { readDate } from '../dates.ts';
import { listed, optionalText, type Page, patience, readPage, type SearchCall } from './back-end.ts';

/** It charges for each result past the tenth. */
const RESULTS = 10;

const result = z
  .object({
    url: z.string(),
    title: optionalText,
    text: optionalText,
    highlights: z.array(z.string()).nullish(),
    publishedDate: optionalText,
  })
  .transform(({ url, title, text, highlights, publishedDate }) => ({
    url,
    title,
    text: highlights?.join(' … ') || text,
    date: readDate(publishedDate),
  }));

export async function searchExa(call: SearchCall, query: string, key: string): Promise<Page> {
  const { results } = await requestJson(call.deps, 'exa', '/search', listed, {
    ...patience(call),
    headers: { 'x-api-key': key },
    body: {
      query,
      type: 'auto',
      category: 'news',
      numResults: RESULTS,
      startPublishedDate: toInstant(call.from),
      endPublishedDate: toInstant(call.until),
      contents: { highlights: true },
    },
  });
  return readPage('Exa', results, result);
}
