import { countOf, formatFixed, formatSigned } from '../../../../shared/model/format.ts';
import { lossOf, shape as shapes } from '../../../../shared/shapes/index.ts';
import { memoized } from '../../../ledger/sql.ts';
import { gapTo, lossIn, meansByEvent } from '../../../scoring/table/means.ts';
import type { Row } from '../../../scoring/table/rows.ts';
import { html, type Markup, named } from '../../report/parts/html.ts';
import { calibrationOf } from '../../report/parts/scores.ts';
import { PATHS, UP } from '../addresses.ts';
import type { Forecaster, Question, Site } from '../site.ts';
import { type Page, section, seriesOf } from './frame.ts';
import { lineOf, LINES_A_PAGE, listOf } from './lists.ts';
import { pagesFromFirst, pagesFromOldest } from './paging.ts';
import { cautionsOf, figuresOf, isEmpty, legendOf, NO_SCORES, standingsOf } from './standings.ts';

const TYPES: Record<Forecaster['type'], string> = {
  model: 'Model',
  person: 'Person',
  agent: 'Outside agent',
  imported: 'Imported from a file',
  simulated: 'Simulated',
};

function aboutOf({ type, questions, rows }: Forecaster): string {
  const derived = rows[0]?.identity.derived;
  return derived ? `Derived: ${derived}` : `${TYPES[type]} · answered ${countOf(questions.length, 'question')}`;
}

export function forecasterList(forecasters: Forecaster[], toRoot: string): Markup {
  const cards = forecasters.map(
    (one) => html`<li class="card">${named(seriesOf(one, toRoot))}<small>${aboutOf(one)}</small></li>\n`,
  );
  return html`<ul class="people">${cards}</ul>`;
}

/** One row's score on one question: the name that sets the row apart, its loss, and its gap to the market. */
type Result = [which: string, loss: number, gap: number | null];

/** By the question's seq. */
function resultsOf({ scores }: Site, { name, rows }: Forecaster): Map<number, Result[]> {
  const results = new Map<number, Result[]>();
  const whichOf = ({ identity: { label, provenance } }: Row): string =>
    [label !== name && label, provenance !== 'live' && provenance].filter(Boolean).join(', ');
  for (const row of rows) {
    const gaps = new Map(
      meansByEvent(row.forecasts, gapTo(scores.settings.baseline)).map((one) => [one.event, one.value]),
    );
    const which = whichOf(row);
    for (const { event, value } of meansByEvent(row.forecasts, lossIn))
      memoized(results, event.row.seq, () => []).push([which, value, gaps.get(event) ?? null]);
  }
  return results;
}

function detailOf({ row, seal }: Question, results: Result[] = []): Markup {
  const { name } = lossOf(shapes.options.find((shape) => shape === row.shape));
  const scored = results.map(
    ([which, loss, gap]) =>
      html`<span>${which && html`<bdi>${which}</bdi>: `}${name} <b>${formatFixed(loss, 3)}</b>${gap !== null && `, gap to market ${formatSigned(gap, 3)}`}</span>`,
  );
  return html`${scored}${seal !== undefined && html`<span>sealed</span>`}`;
}

function recordOf(site: Site, forecaster: Forecaster): Markup {
  const figures = figuresOf(site, (id) => site.behind.get(id) === forecaster);
  if (isEmpty(figures)) return NO_SCORES;
  const [row, another] = figures.scores.rows;
  // Under a lone row, the whole table's counts would read as its own.
  if (row && !another) figures.scores.excluded = row.excluded;
  const diagrams = calibrationOf(figures, legendOf(site, UP));
  return html`${cautionsOf(site)}${standingsOf(site, figures, UP)}${section('calibration', 'Calibration', diagrams)}`;
}

function* pagesOf(site: Site, forecaster: Forecaster): Generator<Page> {
  const { name, colour, questions } = forecaster;
  const results = resultsOf(site, forecaster);
  for (const { path, items, links, isFirst } of pagesFromOldest(forecaster.path, questions, LINES_A_PAGE)) {
    const top = isFirst
      ? html`<h1>${named({ name, colour })}</h1><p class="lede">${aboutOf(forecaster)}</p>${recordOf(site, forecaster)}`
      : html`<h1>${named(seriesOf(forecaster))}</h1>`;
    const lines = (): Markup[] => items.map((one) => lineOf(site, one, UP, detailOf(one, results.get(one.row.seq))));
    yield {
      path,
      title: name,
      section: 'Forecasters',
      version: JSON.stringify([top, links, items.map(({ version, row }) => [version, results.get(row.seq)])]),
      body: () => html`${top}${section('questions', 'Questions', items.length > 0 && listOf(lines()))}${links}`,
    };
  }
}

export function* forecasterPages(site: Site): Generator<Page> {
  for (const forecaster of site.forecasters) yield* pagesOf(site, forecaster);
  for (const { path, items, links } of pagesFromFirst(PATHS.forecasters, site.forecasters, LINES_A_PAGE)) {
    const list = items.length > 0 ? forecasterList(items, UP) : html`<p class="muted">Nobody has answered yet.</p>`;
    yield { path, title: 'Forecasters', section: 'Forecasters', body: () => html`<h1>Forecasters</h1>${list}${links}` };
  }
}
