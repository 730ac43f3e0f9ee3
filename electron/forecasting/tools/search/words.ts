import { compile } from 'html-to-text';
import type { EventTerms } from '../../../../shared/model/question.ts';
import { asLine } from '../../../../shared/model/shorten.ts';
import { FILLER } from '../../../archive/text/terms.ts';
import { searchable } from '../../../ledger/queries/events.ts';

const CALENDAR =
  /^(?:[\d.,]+(?:st|nd|rd|th|k|m)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)$/i;
/** A text must share this many words with a query, or all of a shorter one. */
const WORDS_TO_MATCH = 2;
const MOST_QUERY_WORDS = 12;
const MOST_QUERY_CHARACTERS = 300;
const SEGMENTER = new Intl.Segmenter('en', { granularity: 'word' });

/** Splits in any script, Chinese included. */
function wordsOf(text: string): string[] {
  return [...SEGMENTER.segment(text)]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment.replace(/['’]s$/, ''));
}

/** The words that say what a text is about, each once: no filler, and no dates or amounts unless there is nothing else. */
export function keywordsOf(text: string): string[] {
  const words = [...new Map(wordsOf(text).map((word) => [searchable(word), word])).values()];
  const telling = words.filter((word) => !FILLER.has(word.toLowerCase()) && !CALENDAR.test(word));
  return telling.length > 0 ? telling : words;
}

function stemOf(word: string): string {
  return searchable(word).replace(/(?<=\p{L}{3})s$/u, '');
}

/** The largest share of one query's keywords that a text has, or 0 if it has too few of each. */
export function closenessTo(queries: string[]): (text: string) => number {
  const wanted = queries.map((query) => [...new Set(keywordsOf(query).map(stemOf))]);
  return (text) => {
    const words = new Set(wordsOf(text).map(stemOf));
    const shares = wanted.map((stems) => {
      const shared = stems.filter((stem) => words.has(stem)).length;
      return shared > 0 && shared >= Math.min(WORDS_TO_MATCH, stems.length) ? shared / stems.length : 0;
    });
    return Math.max(...shares);
  };
}

/** Within every back end's limits. */
export function asQuery(text: string): string {
  return asLine(text.trim().split(/\s+/).slice(0, MOST_QUERY_WORDS).join(' '), MOST_QUERY_CHARACTERS);
}

/** The event's title without the scaffolding of a question. A template's title names its subject before a colon. */
export function plainQuery({ title, template }: EventTerms): string {
  const subject = template ? title.replace(/: .*/s, '') : title;
  const words = subject.replace(/[?？]/g, ' ').split(/\s+/);
  return asQuery(words.filter((word) => !FILLER.has(word.toLowerCase())).join(' ')) || asQuery(title);
}

export const textOfHtml: (html: string) => string = compile({
  wordwrap: false,
  limits: { maxDepth: 64 },
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'img', format: 'skip' },
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});
