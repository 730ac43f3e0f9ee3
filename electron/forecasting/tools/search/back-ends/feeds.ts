import { parseFeed } from 'feedsmith';
import { z } from 'zod';
import { ServiceError } from '../../../../../shared/model/service-error.ts';
import { searchable } from '../../../../ledger/queries/events.ts';
import { requestUrl } from '../../../../platform/net/request.ts';
import { readDate } from '../dates.ts';
import { keywordsOf, textOfHtml, wordsOf } from '../words.ts';
import { optionalText, type Page, patience, readPage, type Result, type SearchCall } from './back-end.ts';

/** An item must share this many words with a query, or all of a shorter one. */
const WORDS_TO_MATCH = 2;
const MOST_ITEMS = 500;
const LONGEST_HTML = 20_000;

type Item = Partial<Record<'link' | 'title' | 'html' | 'published' | 'updated', string>>;

/** Only the host is recorded, since a private feed's address holds its token. */
export function feedName(address: string, all: string[]): string {
  const { hostname } = new URL(address);
  const sameHost = all.filter((other) => new URL(other).hostname === hostname);
  return `The feed at ${hostname}${sameHost.length > 1 ? ` (${sameHost.indexOf(address) + 1})` : ''}`;
}

function decode(bytes: Buffer, contentType: string | null): string {
  const declared = `${contentType} ${/^.{0,3}<\?xml[^>]*/.exec(bytes.toString('latin1', 0, 200))?.[0]}`;
  const mark = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(mark ?? /(?:charset|encoding)=["']?([\w-]+)/i.exec(declared)?.[1] ?? 'utf-8').decode(bytes);
}

function itemsIn(text: string): Item[] {
  const { format, feed } = parseFeed(text, { maxItems: MOST_ITEMS });
  switch (format) {
    case 'atom':
      return (feed.entries ?? []).map(({ links, title, summary, content, published, updated }) => ({
        link: links?.find(({ rel }) => rel === undefined || rel === 'alternate')?.href,
        title: title?.type === 'html' || title?.type === 'xhtml' ? textOfHtml(title.value ?? '') : title?.value,
        html: summary?.value ?? content?.value,
        published,
        updated,
      }));
    case 'json':
      return (feed.items ?? []).map((item) => ({
        link: item.url,
        title: item.title,
        html: item.summary ?? item.content_html ?? item.content_text,
        published: item.date_published,
        updated: item.date_modified,
      }));
    case 'rss':
      return (feed.items ?? []).map(({ link, guid, title, description, content, pubDate, dc, atom }) => ({
        link: link ?? (guid?.value?.startsWith('http') ? guid.value : undefined),
        title,
        html: description ?? content?.encoded,
        published: pubDate ?? dc?.dates?.[0],
        updated: atom?.updated,
      }));
    default:
      return (feed.items ?? []).map(({ link, title, description, dc }) => ({
        link,
        title,
        html: description,
        published: dc?.dates?.[0],
      }));
  }
}

function itemSchema(origin: string): z.ZodType<Result> {
  const text = optionalText;
  return z.object({ link: z.string(), title: text, html: text, published: text, updated: text }).transform((item) => {
    const [published, updated] = [readDate(item.published), readDate(item.updated)];
    const date = published ?? updated;
    return {
      url: URL.parse(item.link, origin)?.href ?? '',
      title: item.title,
      text: textOfHtml(item.html.slice(0, LONGEST_HTML)),
      // The text is that of the last edit.
      date: date && { at: date.at, latest: Math.max(date.latest, updated?.latest ?? 0) },
    };
  });
}

function stemOf(word: string): string {
  return searchable(word).replace(/(?<=\p{L}{3})s$/u, '');
}

/** The items that share enough words with some query, the closest first. */
function matching(results: Result[], queries: string[]): Result[] {
  const wanted = queries.map((query) => [...new Set(keywordsOf(query).map(stemOf))]);
  const closeness = ({ title, text }: Result): number => {
    const words = new Set(wordsOf(`${title} ${text}`).map(stemOf));
    const shares = wanted.map((stems) => {
      const shared = stems.filter((stem) => words.has(stem)).length;
      return shared > 0 && shared >= Math.min(WORDS_TO_MATCH, stems.length) ? shared / stems.length : 0;
    });
    return Math.max(...shares);
  };
  return results
    .map((result) => ({ result, share: closeness(result) }))
    .filter(({ share }) => share > 0)
    .sort((one, other) => other.share - one.share)
    .map(({ result }) => result);
}

/** Reads a feed once for all of the queries. With no query, every item is a result. */
export async function searchFeed(call: SearchCall, name: string, address: string, queries: string[]): Promise<Page> {
  const { bytes, headers } = await requestUrl(call.deps, { name, gapMs: 0 }, address, patience(call));
  let items: Item[];
  try {
    items = itemsIn(decode(bytes, headers.get('content-type')));
  } catch {
    throw new ServiceError('unreadable', `${name} is not a readable RSS, Atom or JSON feed.`);
  }
  const page = readPage(name, items, itemSchema(new URL(address).origin));
  return queries.length === 0 ? page : { ...page, results: matching(page.results, queries) };
}
