import type { SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { countOf, formatCount } from '../../../../shared/model/format.ts';
import { formatUtc } from '../../../../shared/model/time.ts';
import { html, type Markup } from '../../report/parts/html.ts';
import { SIMULATED } from '../../report/parts/scores.ts';
import { PATHS } from '../addresses.ts';
import { entrantsOf, type Question, type Site } from '../site.ts';
import { forecasterList } from './forecasters.ts';
import { type Page, section } from './frame.ts';
import { lineOf, listOf, questionsBy } from './lists.ts';
import { cautionsOf, figuresOf, isEmpty, longestTable, NO_SCORES, ROWS_A_PAGE, standingsOf } from './standings.ts';

/** Of each list: beside the scores, and while there are none. */
const [FEW, MANY] = [8, 24];

function more(shown: number, all: number, path: string, what: string): Markup | false {
  return all > shown && html`<p><a href="${path}">All ${formatCount(all)} ${what} →</a></p>`;
}

function tile(count: number, path: string, one: string, many?: string): Markup | false {
  const [number, ...words] = countOf(count, one, many).split(' ');
  return count > 0 && html`<a class="card" href="${path}"><b>${number ?? ''}</b> ${words.join(' ')}</a>`;
}

/** Until something is scored, the questions and who has answered them lead. */
function bodyOf(site: Site, signed: SignedRoot | null): Markup {
  const { open, closed, resolved } = questionsBy(site);
  const forecasters = entrantsOf(site);
  const figures = figuresOf(site, (_, place) => place < ROWS_A_PAGE);
  // Their diagrams have a page of their own.
  const trackRecords = figures.trackRecords.map((record) => ({ ...record, calibration: [] }));
  const most = isEmpty(figures) ? MANY : FEW;
  const listed = (status: Question['status'], heading: string, all: Question[], what: string): Markup | null => {
    const lines = all.slice(0, most).map((one) => lineOf(site, one, ''));
    return section(
      status,
      heading,
      all.length > 0 && html`${listOf(lines)}${more(most, all.length, PATHS[status], what)}`,
    );
  };
  const lists = [
    listed('open', 'Open questions', open, 'open questions'),
    (isEmpty(figures) || open.length === 0) &&
      listed('closed', 'Awaiting an outcome', closed.toReversed(), 'closed questions'),
    listed('resolved', 'Recently resolved', resolved.toReversed(), 'resolved questions'),
  ];
  const people = html`${forecasterList(forecasters.slice(0, MANY), '')}${more(MANY, forecasters.length, PATHS.forecasters, 'forecasters')}`;
  const parts = isEmpty(figures)
    ? [
        site.simulated && SIMULATED,
        site.questions.length === 0 &&
          html`<p>The first questions are yet to come. The <a href="${PATHS.feed}">feed</a> will announce them.</p>`,
        lists,
        section('forecasters', 'Who has answered', forecasters.length > 0 && people),
        section('leaderboard', 'Leaderboard', NO_SCORES),
      ]
    : [
        cautionsOf(site),
        standingsOf(site, { ...figures, trackRecords }, ''),
        more(ROWS_A_PAGE, longestTable(site), PATHS.leaderboard, 'rows'),
        lists,
      ];
  const tiles = [
    tile(open.length, PATHS.open, 'open question'),
    tile(closed.length, PATHS.closed, 'awaiting an outcome', 'awaiting an outcome'),
    tile(resolved.length, PATHS.resolved, 'resolved', 'resolved'),
    tile(forecasters.length, PATHS.forecasters, 'forecaster'),
  ];
  const asOf =
    signed && html` As of ${formatUtc(signed.signedAt)}, under a <a href="${PATHS.check}">signed checkpoint</a>.`;
  return html`<h1><bdi>${site.title}</bdi></h1><p class="lede">Forecasts and their scores, on a record that anyone can check.${asOf}</p>
<div class="tiles">${tiles}</div>${parts}`;
}

export function homePage(site: Site, signed: SignedRoot | null): Page {
  return { path: PATHS.home, section: 'Overview', body: () => bodyOf(site, signed) };
}
