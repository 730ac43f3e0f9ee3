import { z } from 'zod';
import { OUTSIDE_SERVICES } from '../../../../../shared/contract/services.ts';
import { ServiceError } from '../../../../../shared/model/service-error.ts';
import { asLine } from '../../../../../shared/model/shorten.ts';
import { toInstant } from '../../../../../shared/model/time.ts';
import { baseUrlOf } from '../../../../platform/net/base-url.ts';
import { requestUrl } from '../../../../platform/net/request.ts';
import { readDate } from '../dates.ts';
import { keywordsOf, textOfHtml } from '../words.ts';
import { type Page, patience, readPage, RESULTS_PER_QUERY, type SearchCall } from './back-end.ts';

/** GDELT refuses a whole query for one shorter word. */
const SHORTEST_WORD = 3;
/** An article must hold every word, so a long query finds nothing. */
const MOST_WORDS = 5;
const FEWEST_WORDS = 3;

/** No match is `{}`. Any other object without articles is not. */
const answer = z.union([z.object({ articles: z.array(z.unknown()) }), z.strictObject({})]);
const article = z
  .object({ url: z.string(), title: z.string(), seendate: z.string().nullish() })
  .transform(({ url, title, seendate }) => ({ url, title, date: readDate(seendate), text: '' }));

function stampOf(time: number): string {
  return toInstant(time).replace(/\D/g, '').slice(0, 14);
}

/** It reports a bad query, and sometimes its rate limit, as plain text with status 200. */
function articlesIn(text: string): unknown[] {
  try {
    const read = answer.parse(JSON.parse(text));
    return 'articles' in read ? read.articles : [];
  } catch {
    throw new ServiceError('unreadable', `GDELT answered with no list of articles: "${asLine(textOfHtml(text), 160)}"`);
  }
}

async function ask(call: SearchCall, words: string[]): Promise<Page> {
  const terms = words.map((word) => (/^[\p{L}\p{N}]+$/u.test(word) ? word : `"${word}"`));
  const query = {
    query: [...terms, ...(call.settings.englishOnly ? ['sourcelang:english'] : [])].join(' '),
    mode: 'artlist',
    format: 'json',
    sort: 'hybridrel',
    // Wire stories come back once for each paper that ran them.
    maxrecords: 2 * RESULTS_PER_QUERY,
    startdatetime: stampOf(call.from),
    enddatetime: stampOf(call.until),
  };
  const address = `${baseUrlOf(call.deps, 'gdelt')}/doc/doc`;
  const { bytes } = await requestUrl(call.deps, OUTSIDE_SERVICES.gdelt, address, { ...patience(call), query });
  return readPage('GDELT', articlesIn(new TextDecoder().decode(bytes)), article);
}

export async function searchGdelt(call: SearchCall, query: string): Promise<Page> {
  const words = keywordsOf(query).filter((word) => word.replace(/\p{P}/gu, '').length >= SHORTEST_WORD);
  if (words.length === 0) {
    throw new ServiceError('refusal', `GDELT needs a word of three letters or more, and "${query}" has none.`);
  }
  const page = await ask(call, words.slice(0, MOST_WORDS));
  return page.results.length === 0 && words.length > FEWEST_WORDS ? ask(call, words.slice(0, FEWEST_WORDS)) : page;
}
