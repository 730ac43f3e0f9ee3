import { isChallenge, isOfVenue, isSimulated } from '../../../../shared/model/event-key.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { formatUtc } from '../../../../shared/model/time.ts';
import { endingInWords, SHAPE_NAMES } from '../../../../shared/presentation/challenge-words.ts';
import { resultInWords } from '../../../../shared/presentation/event-words.ts';
import type { Shape } from '../../../../shared/shapes/index.ts';
import { VENUES, VENUE_IDS } from '../../../../shared/venues/index.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { type EventRow, readMarkets } from '../../../ledger/queries/events.ts';
import { unpackVector, VOID } from '../../../ledger/vectors.ts';
import { ruleOfEvent } from '../../../scoring/table/load.ts';
import { cut, LONGEST_LABEL } from '../../report/events.ts';
import { html, type Markup, named } from '../../report/parts/html.ts';
import { PATHS, UP } from '../addresses.ts';
import type { Question, Site } from '../site.ts';
import { type Page, seriesOf } from './frame.ts';
import { pagesFromFirst, pagesFromOldest, type Part } from './paging.ts';

export const LINES_A_PAGE = 100;
const MOST_NAMED = 6;

const STATUSES = { open: 'Open', closed: 'Awaiting an outcome', resolved: 'Resolved' };

const results = new WeakMap<Question, string>();

function readResult({ db }: Site, { row, seal }: Question): string {
  if (row.shape !== 'markets' && row.resolution !== null) {
    const { body } = readEntry(db, row.resolution, 'resolution');
    if (body.cancelled) return 'Cancelled, and not scored';
    if (seal) return STATUSES.resolved;
    return endingInWords(ruleOfEvent(db, row), body);
  }
  if (seal) return STATUSES.resolved;
  const outcomes = unpackVector(row.outcomes);
  const markets = outcomes.length > 1 ? readMarkets(db, row.seq) : [{ label: '' }];
  const resultAt = (slot: number): 'void' | 'yes' | 'no' =>
    outcomes[slot] === VOID ? 'void' : outcomes[slot] === 1 ? 'yes' : 'no';
  return resultInWords(markets.map(({ label }, slot) => ({ label, result: resultAt(slot) })));
}

/** How it came out, or what it waits for. */
export function stateOf(site: Site, question: Question): string {
  const { status, row } = question;
  if (status === 'open') return row.scheduledClose === null ? 'Open' : `Open until ${formatUtc(row.scheduledClose)}`;
  if (status === 'closed') return row.disputed ? 'Disputed' : STATUSES.closed;
  if (!results.has(question)) results.set(question, cut(readResult(site, question), LONGEST_LABEL));
  return results.get(question) ?? '';
}

export function chipOf(site: Site, question: Question): Markup {
  return html`<bdi class="chip ${question.status}">${stateOf(site, question)}</bdi>`;
}

/** Where it is from, and of what kind. */
export function aboutOf({ key, collection, category, shape, umpire }: EventRow): string {
  const venue = VENUE_IDS.find((id) => id === collection && isOfVenue(key));
  const other =
    umpire === 'file' && !isChallenge(key)
      ? `Imported from ${collection}`
      : { own: 'Own question', challenge: 'Challenge' }[collection];
  const origin = isSimulated(key) ? 'Simulated' : venue ? VENUES[venue].name : (other ?? collection);
  return [origin, shape !== 'markets' && SHAPE_NAMES[shape as Shape], category].filter(Boolean).join(' · ');
}

function answerers({ answeredBy, status, seal }: Question, toRoot: string): Markup {
  if (answeredBy.length === 0) return html`<span>${status === 'open' ? 'No answer yet' : 'No answer'}</span>`;
  const more = answeredBy.length - MOST_NAMED;
  const names = answeredBy.slice(0, MOST_NAMED).map((one) => named(seriesOf(one, toRoot)));
  return html`${names}${more > 0 && html`<span>and ${formatCount(more)} more</span>`}${seal !== undefined && html`<span>sealed</span>`}`;
}

/** `detail` takes the place of who answered. */
export function lineOf(site: Site, question: Question, toRoot: string, detail?: Markup): Markup {
  const { row, path } = question;
  return html`<li><a href="${toRoot}${path}"><bdi>${cut(row.title, LONGEST_LABEL)}</bdi></a>${chipOf(site, question)}<p><bdi>${aboutOf(row)}</bdi>${detail ?? answerers(question, toRoot)}</p></li>\n`;
}

export function listOf(lines: Markup[]): Markup {
  return html`<ul class="card lines">${lines}</ul>`;
}

/** The open ones by the soonest close, and the others oldest first. */
export function questionsBy({ questions }: Site): Record<Question['status'], Question[]> {
  const { open = [], closed = [], resolved = [] } = Object.groupBy(questions, ({ status }) => status);
  const closeOf = ({ row }: Question): number => row.scheduledClose ?? Number.MAX_VALUE;
  const endOf = ({ row }: Question): number => row.endedAt ?? row.settledAt ?? 0;
  return {
    open: open.sort((a, b) => closeOf(a) - closeOf(b)),
    closed: closed.sort((a, b) => closeOf(a) - closeOf(b)),
    resolved: resolved.sort((a, b) => (a.row.settledAt ?? 0) - (b.row.settledAt ?? 0) || endOf(a) - endOf(b)),
  };
}

const NONE = {
  open: 'No question is open just now.',
  closed: 'No closed question is waiting for its outcome.',
  resolved: 'No question has resolved yet.',
};

export function* questionLists(site: Site): Generator<Page> {
  const all = questionsBy(site);
  const statuses = ['open', 'closed', 'resolved'] as const;
  for (const status of statuses) {
    const parts: Part<Question>[] = (status === 'open' ? pagesFromFirst : pagesFromOldest)(
      PATHS[status],
      all[status],
      LINES_A_PAGE,
    );
    for (const { path, items, links, isFirst } of parts) {
      const tabs = html`${statuses.map(
        (one) =>
          html`<a href="${UP}${PATHS[one]}"${one === status && html` aria-current="true"`}>${STATUSES[one]}${isFirst && all[one].length > 0 && html` <span class="muted">${formatCount(all[one].length)}</span>`}</a>`,
      )}`;
      yield {
        path,
        title: `Questions: ${STATUSES[status].toLowerCase()}`,
        section: 'Questions',
        version: JSON.stringify([tabs, links, items.map(({ version }) => version)]),
        body: () =>
          html`<h1>Questions</h1><nav class="tabs" aria-label="Status">${tabs}</nav>${items.length > 0 ? listOf(items.map((one) => lineOf(site, one, UP))) : html`<p class="muted">${NONE[status]}</p>`}${links}`,
      };
    }
  }
}
