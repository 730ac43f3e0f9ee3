import { z } from 'zod';
import { isFailure, ServiceError } from '../../../../../shared/model/service-error.ts';
import { asLine } from '../../../../../shared/model/shorten.ts';
import { DAY } from '../../../../../shared/model/time.ts';
import { requestJson } from '../../../../platform/net/request.ts';
import { readDate } from '../dates.ts';
import { listed, optionalText, type Page, patience, readPage, type SearchCall } from './back-end.ts';

/** It takes no dates, only a span in days back from now. */
const RANGES = Object.entries({ day: 1, week: 7, month: 31, year: 365 });

const answer = listed.extend({ unresponsive_engines: z.array(z.union([z.string(), z.array(z.unknown())])).nullish() });
const result = z
  .object({ url: z.string(), title: optionalText, content: optionalText, publishedDate: optionalText })
  .transform(({ url, title, content, publishedDate }) => ({
    url,
    title,
    text: content,
    date: readDate(publishedDate),
  }));

function explainRefusal(error: unknown): never {
  if (!isFailure(error, 'refusal') || error.status !== 403) throw error;
  throw new ServiceError('refusal', `${error.message} The instance must list json under search.formats.`, 403);
}

export async function searchSearxng(call: SearchCall, query: string): Promise<Page> {
  const daysBack = Math.floor((call.deps.ledger.now() - call.from) / DAY);
  const range = RANGES.find(([, days]) => daysBack <= days)?.[0];
  // A word that begins with ! or : is a command: it picks an engine or a language, or redirects to another site.
  const q = query.replace(/(^|\s)[!:]+/g, '$1');
  const { results, unresponsive_engines } = await requestJson(call.deps, 'searxng', '/search', answer, {
    ...patience(call),
    query: { q, format: 'json', categories: 'news', time_range: range },
  }).catch(explainRefusal);
  const page = readPage('SearXNG', results, result);
  if (!unresponsive_engines?.length) return page;
  const engines = unresponsive_engines.map((engine) => String([engine].flat()[0]));
  const warning = `SearXNG had no answer from ${asLine(engines.join(', '), 200)}.`;
  if (results.length === 0) throw new ServiceError('outage', warning);
  return { ...page, warning };
}
