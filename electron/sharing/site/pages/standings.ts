import { countOf } from '../../../../shared/model/format.ts';
import { MIN_EVENTS } from '../../../../shared/scoring/verdict.ts';
import { html, type Markup, type Series } from '../../report/parts/html.ts';
import { MARKET_COLOUR } from '../../report/parts/questions.ts';
import {
  chartsOf,
  label,
  labelsOf,
  leaderboardOf,
  type Legend,
  recordsOf,
  type ReportFigures,
  verdictsOf,
} from '../../report/parts/scores.ts';
import { PATHS, UP } from '../addresses.ts';
import type { Site } from '../site.ts';
import { type Page, section, seriesOf } from './frame.ts';
import { pagesFromFirst } from './paging.ts';

/** Of the leaderboard, and of each shape's track records. */
export const ROWS_A_PAGE = 50;

export const NO_SCORES = html`<p class="muted">Scores begin when the first answered question resolves. A rank or a verdict takes ${MIN_EVENTS}.</p>`;

export function legendOf({ behind }: Site, toRoot: string): Legend {
  const of = (id: string, name: string): Series => {
    const forecaster = behind.get(id);
    return forecaster ? { ...seriesOf(forecaster, toRoot), name } : { name, colour: MARKET_COLOUR };
  };
  return { ofRow: ({ row, label: name }) => of(row, name), ofEntrant: ({ id, name }) => of(id, name) };
}

/** Some of the site's rows and records. A table in which nothing is scored yet is left out. */
export function figuresOf(site: Site, passes: (id: string, place: number) => boolean): ReportFigures {
  const { scores, diagrams, trackRecords } = site;
  const hasScores = scores.rows.some(({ events }) => events > 0);
  const isShown = (at: number): boolean => hasScores && passes(scores.rows[at]?.row ?? '', at);
  const shapes = [...Map.groupBy(trackRecords, ({ shape }) => shape).values()];
  return {
    scores: { ...scores, rows: scores.rows.filter((_, at) => isShown(at)) },
    diagrams: diagrams.filter((_, at) => isShown(at)),
    trackRecords: shapes
      .filter((records) => records.some(({ settled }) => settled > 0))
      .flatMap((records) => records.filter(({ forecaster }, at) => passes(forecaster.id, at))),
  };
}

export function isEmpty({ scores, trackRecords }: ReportFigures): boolean {
  return scores.rows.length + trackRecords.length === 0;
}

/** What stands above every score. */
export function cautionsOf(site: Site): Markup {
  const { arena } = site.settings;
  const { filter, ...settings } = site.scores.settings;
  const count = new Set(site.partial.filter((row) => row.provenance === 'live').map((row) => row.forecaster)).size;
  const elsewhere =
    count > 0
      ? ` ${countOf(count, 'forecaster')} also answered elsewhere, and may score differently there. The bundle holds only this part of such a record, so it gives that no rank or verdict, and this site claims no win for it.`
      : '';
  const words = `These scores cover only the live forecasts on the questions of “${arena}”. The verdicts allow for every arena that its publisher has had.${elsewhere}`;
  // The arena's own label says more than the list of its events would.
  const scores = { settings: { ...settings, filter: arena === undefined ? filter : {} } };
  return html`${labelsOf({ ...site, scores })}${arena !== undefined && label('One arena', words)}`;
}

export function standingsOf(site: Site, figures: ReportFigures, toRoot: string): Markup {
  const legend = legendOf(site, toRoot);
  const { overruled, corrected, withdrawnImports } = site.changedOutcomes;
  const hasVerdicts = [...figures.scores.rows, ...figures.trackRecords].some(({ verdict }) => verdict);
  const hasNews = hasVerdicts || overruled + corrected + (withdrawnImports ?? 0) > 0;
  return html`${[
    section(
      'leaderboard',
      'Leaderboard',
      figures.scores.rows.length > 0 && leaderboardOf(figures, legend, site.scores),
    ),
    section('challenges', 'Challenges', recordsOf(figures, legend, site.trackRecords)),
    section(
      'verdicts',
      'Verdicts',
      hasNews && verdictsOf({ ...figures, changedOutcomes: site.changedOutcomes }, legend),
    ),
  ]}`;
}

/** The most rows in any one table. */
export function longestTable(site: Site): number {
  const { scores, trackRecords } = figuresOf(site, () => true);
  const shapes = Map.groupBy(trackRecords, ({ shape }) => shape).values();
  return Math.max(scores.rows.length, ...shapes.map(({ length }) => length));
}

export function* scorePages(site: Site): Generator<Page> {
  const places = [...Array(longestTable(site)).keys()];
  const among = (items: number[]): ReportFigures => figuresOf(site, (_, place) => items.includes(place));
  for (const { path, items, links } of pagesFromFirst(PATHS.calibration, places, ROWS_A_PAGE)) {
    const [figures, legend] = [among(items), legendOf(site, UP)];
    const body = (): Markup =>
      html`<h1>Calibration</h1><p class="lede">Of all that a forecaster gave 70%, about 70% should happen.</p>${isEmpty(figures) ? NO_SCORES : html`${cautionsOf(site)}${chartsOf(figures, legend)}${recordsOf(figures, legend, site.trackRecords)}`}${links}`;
    yield { path, title: 'Calibration', section: 'Calibration', body };
  }
  if (places.length <= ROWS_A_PAGE) return;
  for (const { path, items, links } of pagesFromFirst(PATHS.leaderboard, places, ROWS_A_PAGE)) {
    const body = (): Markup =>
      html`<h1>All scores</h1><p class="lede">${countOf(ROWS_A_PAGE, 'row')} of each table to a page.</p>${cautionsOf(site)}${standingsOf(site, among(items), UP)}${links}`;
    yield { path, title: 'All scores', section: 'Overview', body };
  }
}
