import type { SelectedRow } from '../../../shared/contract/bundles.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { forecasterCounts, forecastsIn, withholdingInWords } from '../../../shared/presentation/bundle-words.ts';
import { countsInWords, EXCLUSIONS } from '../../../shared/scoring/wording.ts';
import { MARKET } from '../../scoring/table/rows.ts';
import type { ReportData, ReportedBundle } from './data.ts';
import { LONGEST_TEXT, MOST_MARKETS } from './events.ts';
import { html, list, Markup, renderDocument, renderTable } from './parts/html.ts';
import { MARKET_COLOUR, renderChallenge, renderEvent, renderFolded } from './parts/questions.ts';
import {
  chartsOf,
  labelsOf,
  leaderboardOf,
  type Legend,
  recordsOf,
  type ReportFigures,
  verdictsOf,
} from './parts/scores.ts';
import { COLOURS } from './parts/style.ts';

function bundleSection({ signed, contents }: ReportedBundle, selected: SelectedRow[]): Markup {
  const {
    complete,
    entries,
    ledgerEntries,
    withheldTexts,
    openChallengesLeftOut,
    privateQuestionsLeftOut = 0,
  } = contents;
  const withheld = withholdingInWords(contents);
  const facts = [
    `It holds ${complete ? 'all' : formatCount(entries)} of the ledger's ${countOf(ledgerEntries, 'entry', 'entries')}.`,
    withheldTexts > 0 && `${countOf(withheldTexts, 'text')} withheld${withheld && `: ${withheld}`}.`,
    openChallengesLeftOut > 0 && `${countOf(openChallengesLeftOut, 'open challenge')} left out.`,
    privateQuestionsLeftOut > 0 && `${countOf(privateQuestionsLeftOut, 'private question')} left out.`,
    complete && selected.length > 0 && 'That ledger itself holds only a part of what it passes on.',
    !complete && "The sender's counts for the whole ledger cannot be checked.",
  ];
  const counts = renderTable({
    title: 'Forecasts in the bundle',
    columns: [
      { header: 'Forecaster', value: ({ name }) => name },
      { header: 'Signer', value: ({ signer }) => signer.slice(0, 8) },
      { header: 'In the bundle', value: ({ inBundle }) => inBundle },
      { header: 'In the ledger', value: ({ inLedger }) => inLedger },
    ],
    rows: forecasterCounts(contents, selected),
  });
  return html`<h3>From the bundle</h3>${list(facts.filter((fact) => fact !== false))}${counts}
<p class="muted">Signed by <code>${signed.signer}</code> at ${signed.signedAt}, for the root <code>${signed.root}</code>.</p>`;
}

export function omissionsOf(data: ReportData): string[] {
  const latest = (listed: number, leftOut: number, what: string): string | false =>
    leftOut > 0 &&
    `To stay small, this page lists only the latest ${formatCount(listed)} of the ${formatCount(listed + leftOut)} ${what}. The scores cover them all.`;
  return [
    latest(data.events.length, data.eventsLeftOut, 'scored events'),
    latest(data.challenges.length, data.challengesLeftOut, 'settled challenges'),
    data.rationalesLeftOut > 0 &&
      `To stay small, it leaves out ${countOf(data.rationalesLeftOut, 'rationale')} of its earliest events.`,
    `An event shows each forecaster's last scored forecast, on up to ${MOST_MARKETS} markets. Texts are cut at ${formatCount(LONGEST_TEXT)} characters.`,
    'Open, unscored and private questions, sources, prompts and raw replies are not on this page.',
  ].filter((line) => line !== false);
}

function leftOutOf(data: ReportData): Markup {
  const excluded = countsInWords(EXCLUSIONS, data.scores.excluded).map((line) => `${line}.`);
  return html`<h3>From the scores</h3>${list(excluded.length > 0 ? excluded : ['Nothing.'])}
<h3>From this page</h3>${list(omissionsOf(data))}
${data.bundle && bundleSection(data.bundle, data.selected)}`;
}

/**
 * Goes up whenever the same bundle would give another page, by as little as a word that it shares with the app. A test
 * notices. A bundle of this version must hold the very page that is drawn here.
 */
export const REPORT_VERSION = 2;

/** In every version, this opens the page's data, whose `scores` have at least the fields of a row of `scores.json`. */
export const DATA_OPENS = '<script type="application/json" id="data">';

function legendOf({ scores, trackRecords }: ReportData): Legend {
  const entrants = trackRecords.map(({ forecaster }) => forecaster.name);
  const forecasters = scores.rows.flatMap((row) => (row.forecasterId === MARKET ? [] : row.forecaster));
  const names = [...new Set([...forecasters, ...entrants])].sort();
  const colourOf = (name: string): string => `c${names.indexOf(name) % COLOURS}`;
  return {
    ofEntrant: ({ name }) => ({ name, colour: colourOf(name) }),
    ofRow: ({ label, forecaster, forecasterId }) => ({
      name: label,
      colour: forecasterId === MARKET ? MARKET_COLOUR : colourOf(forecaster),
    }),
  };
}

function challengesOf(data: ReportData, legend: Legend): Markup | null {
  if (data.trackRecords.length === 0) return null;
  const folded = data.challenges.map((challenge) =>
    renderFolded(challenge, renderChallenge(challenge, legend.ofEntrant)),
  );
  return html`${recordsOf(data, legend)}${folded.length > 0 && html`<h3>Settled challenges</h3><div class="card questions">${folded}</div>`}`;
}

/** Lets the menu of forecasters narrow the list of events without a script. */
function filterStyle({ scores }: ReportData): string {
  const rule = (row: number): string =>
    `#events:has([value="${row}"]:checked) details:not(.r${row}) { display: none; }\n`;
  return Array.from(scores.rows.keys(), rule).join('');
}

function eventsOf({ events, scores: { rows } }: ReportData, { ofRow }: Legend): Markup | null {
  if (events.length === 0) return null;
  const isMixed = new Set(rows.filter((row) => row.events > 0).map(({ provenance }) => provenance)).size > 1;
  const series = rows.map((row) => ({ ...ofRow(row), ...(isMixed && { name: `${row.label} (${row.provenance})` }) }));
  const options = series.map(
    ({ name, colour }, row) => colour !== MARKET_COLOUR && html`<option value="${row}">${name}</option>`,
  );
  const folded = events.map((event) => {
    const classes = event.rounds.flatMap(({ forecasts }) => forecasts.map(({ row }) => `r${row}`));
    return renderFolded(event, renderEvent(event, series), classes.join(' '));
  });
  return html`<select aria-label="Forecaster"><option value="">Every forecaster</option>${options}</select>
<div class="card questions">${folded}</div>`;
}

/** Format 1's page has it too, byte for byte. */
export function byline({ signed, contents }: ReportedBundle): Markup {
  const forecasts = forecastsIn(contents);
  return html`<p class="muted">From a bundle of ${countOf(forecasts, 'forecast')} and ${countOf(contents.events, 'event')}, signed by <code>${signed.signer.slice(0, 8)}</code> on ${signed.signedAt.slice(0, 10)}.</p>`;
}

export function figuresOf({ scores, trackRecords, diagrams }: ReportData): ReportFigures {
  return { scores, trackRecords, diagrams };
}

export function dataScript(data: object): Markup {
  return new Markup(`${DATA_OPENS}${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`);
}

/** The same data always gives the same page, byte for byte, which is how a page is checked. */
export function renderPage(data: ReportData): string {
  const legend = legendOf(data);
  // A shape's track records and challenges say all that its rows and events would.
  const hasMarkets = !data.scores.settings.filter.shape || data.trackRecords.length === 0;
  const sections = [
    { id: 'leaderboard', heading: 'Leaderboard', body: hasMarkets && leaderboardOf(data, legend) },
    { id: 'verdicts', heading: 'Verdicts', body: verdictsOf(data, legend) },
    { id: 'charts', heading: 'Charts', body: hasMarkets && chartsOf(data, legend) },
    { id: 'challenges', heading: 'Challenges', body: challengesOf(data, legend) },
    { id: 'left-out', heading: 'What was left out', body: leftOutOf(data) },
    { id: 'events', heading: 'Events', body: hasMarkets && eventsOf(data, legend) },
  ].filter(({ body }) => body);
  const title = `${data.simulated ? 'Simulated: ' : ''}Forecast report`;
  const proof = data.bundle
    ? html`This page proves nothing by itself. <code>reckoner verify FILE.reckoner</code> checks its bundle, and that this page states the bundle's scores.`
    : 'This page is not signed, and proves nothing by itself. Ask its sender for a bundle to check the scores.';
  const page = html`<header><div><h1>${title}</h1>${data.bundle && byline(data.bundle)}</div>
<nav>${sections.map(({ id, heading }) => html`<a href="#${id}">${heading}</a>`)}</nav></header>
<main>${labelsOf(data, data.bundle?.contents)}
${sections.map(({ id, heading, body }) => html`<section id="${id}"><h2>${heading}</h2>\n${body}</section>\n`)}</main>
<footer class="muted">Made with Reckoner. ${proof}</footer>
${dataScript(figuresOf(data))}`;
  return renderDocument(title, page, filterStyle(data));
}
