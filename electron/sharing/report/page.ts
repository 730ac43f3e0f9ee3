import { hash } from 'node:crypto';
import type { RowIdentity } from '../../../shared/contract/scores.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { filterInWords, WITHHOLDING_WORDS } from '../../../shared/presentation/bundle-words.ts';
import { leaderboardTable } from '../../../shared/presentation/score-tables.ts';
import { type DataTable, textCells } from '../../../shared/presentation/tables.ts';
import { describeCounts, EXCLUSIONS } from '../../../shared/scoring/wording.ts';
import type { ReportData, ReportedBundle } from './data.ts';
import { LONGEST_TEXT, MOST_MARKETS } from './events.ts';
import { html, Markup } from './html.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';

/**
 * Goes up whenever the same bundle would give another page, by as little as a word that it shares with the app. A test
 * notices. A bundle of this version must hold the very page that is drawn here.
 */
export const REPORT_VERSION = 1;

/** In every version, this opens the page's data, whose `scores` have at least the fields of `scores.json`. */
export const DATA_OPENS = '<script type="application/json" id="data">';

const PROVENANCE_WORDS: Record<RowIdentity['provenance'], string> = {
  live: 'recorded before the close',
  backtest: 'answered afterwards',
  imported: "its time is a file's word",
  simulated: 'made up by a simulator',
  none: 'the market on rounds that nobody answered',
};

function policy(): string {
  const source = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  return `default-src 'none'; script-src ${source(SCRIPT)}; style-src ${source(STYLE)}; img-src data:; base-uri 'none'; form-action 'none'`;
}

function list(lines: string[]): Markup {
  return html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}

/** A line sets apart each row for which `startsGroup` holds. */
function tableOf<Row>(table: DataTable<Row>, startsGroup: (row: number) => boolean = () => false): Markup {
  const { headers, right, cells } = textCells(table);
  const kinds = right.map((isNumber) => (isNumber ? 'number' : 'words'));
  const heads = headers.map((header, index) => html`<th class="${kinds[index] ?? ''}">${header}</th>`);
  const rows = cells.map(
    (row, place) =>
      html`<tr${startsGroup(place) && html` class="apart"`}>${row.map((text, index) => html`<td class="${kinds[index] ?? ''}">${text}</td>`)}</tr>\n`,
  );
  return html`<div class="card scroll" tabindex="0"><table aria-label="${table.title}"><thead><tr>${heads}</tr></thead><tbody>\n${rows}</tbody></table></div>`;
}

function labelsOf({ simulated, bundle, scores }: ReportData): Markup[] {
  const label = (title: string, words: string): Markup => html`<p class="label"><b>${title}.</b> ${words}</p>`;
  const filter = filterInWords(bundle?.contents.filter ?? {}) || filterInWords(scores.settings.filter);
  const isSelected = bundle?.contents.complete === false || filter !== '';
  return [
    simulated && label('Simulated', 'Events and forecasters here come from a simulator, and say nothing of real ones.'),
    isSelected &&
      label(
        'Selected by the sender',
        `These scores cover a part of the ledger${filter && ` (${filter})`}. What was left out may score differently.`,
      ),
  ].filter((part) => part !== false);
}

function byline({ signed, contents }: ReportedBundle): Markup {
  const forecasts = contents.forecasters.reduce((total, { inBundle }) => total + inBundle, 0);
  return html`<p class="muted">From a bundle of ${countOf(forecasts, 'forecast')} and ${countOf(contents.events, 'event')}, signed by <code>${signed.signer.slice(0, 8)}</code> on ${signed.signedAt.slice(0, 10)}.</p>`;
}

function bundleSection({ signed, contents }: ReportedBundle): Markup {
  const withheld = contents.withhold.map((kind) => WITHHOLDING_WORDS[kind].toLowerCase()).join('; ');
  const facts = [
    `It holds ${contents.complete ? 'all' : formatCount(contents.entries)} of the ledger's ${countOf(contents.ledgerEntries, 'entry', 'entries')}.`,
    contents.withheldTexts > 0 && `${countOf(contents.withheldTexts, 'text')} withheld${withheld && `: ${withheld}`}.`,
    contents.openChallengesLeftOut > 0 && `${countOf(contents.openChallengesLeftOut, 'open challenge')} left out.`,
    !contents.complete && "The counts for the whole ledger are the sender's word.",
  ];
  const counts = tableOf({
    title: 'Forecasts in the bundle',
    columns: [
      { header: 'Forecaster', value: ({ name }) => name },
      { header: 'Signer', value: ({ signer }) => signer.slice(0, 8) },
      { header: 'In the bundle', value: ({ inBundle }) => inBundle },
      { header: 'In the ledger', value: ({ inLedger }) => inLedger },
    ],
    rows: contents.forecasters,
  });
  return html`<h3>From the bundle</h3>${list(facts.filter((fact) => fact !== false))}${counts}
<p class="muted">Signed by <code>${signed.signer}</code> at ${signed.signedAt}, for the root <code>${signed.root}</code>.</p>`;
}

export function omissionsOf({ events, eventsLeftOut, rationalesLeftOut }: ReportData): string[] {
  return [
    eventsLeftOut > 0 &&
      `To stay small, this page lists only the latest ${formatCount(events.length)} of the ${formatCount(events.length + eventsLeftOut)} scored events. The scores cover them all.`,
    rationalesLeftOut > 0 &&
      `To stay small, it leaves out ${countOf(rationalesLeftOut, 'rationale')} of its earliest events.`,
    `An event shows each forecaster's last scored forecast, on up to ${MOST_MARKETS} markets. Texts are cut at ${formatCount(LONGEST_TEXT)} characters.`,
    'Open and unscored events, challenges, sources, prompts and raw replies are not on this page.',
  ].filter((line) => line !== false);
}

function leftOutSection(data: ReportData): Markup {
  const { scores, bundle } = data;
  const excluded = describeCounts(EXCLUSIONS, scores.excluded).map(({ amount, why }) => `${amount} ${why}.`);
  return html`<section id="left-out"><h2>What was left out</h2>
<h3>From the scores</h3>${list(excluded.length > 0 ? excluded : ['Nothing.'])}
<h3>From this page</h3>${list(omissionsOf(data))}
${bundle && bundleSection(bundle)}</section>`;
}

function leaderboardSection({ scores }: ReportData): Markup {
  if (scores.rows.length === 0) {
    return html`<section id="leaderboard"><h2>Leaderboard</h2><p>Nothing can be scored yet.</p></section>`;
  }
  const table = leaderboardTable(scores);
  const provenances = [...new Set(scores.rows.map(({ provenance }) => provenance))];
  const meanings = provenances.map((name) => html` <b>${name}</b>: ${PROVENANCE_WORDS[name]}.`);
  return html`<section id="leaderboard"><h2>Leaderboard</h2>
<p class="muted">Lower Brier is better, and a gap below zero beats the market. Rows are ranked only within their provenance.${meanings}</p>
${tableOf(table, (row) => scores.rows[row]?.provenance !== scores.rows[row - 1]?.provenance)}<div class="notes">${list(table.notes ?? [])}</div></section>`;
}

/** The same data always gives the same page, byte for byte, which is how a page is checked. */
export function renderPage(data: ReportData): string {
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  const title = `${data.simulated ? 'Simulated: ' : ''}Forecast report`;
  const proof = data.bundle
    ? html`This page proves nothing by itself. <code>reckoner verify FILE.reckoner</code> checks its bundle, and that this page states the bundle's scores.`
    : 'This page is not signed, and proves nothing by itself. Ask its sender for a bundle to check the scores.';
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style></head>
<body><header><div><h1>${title}</h1>${data.bundle && byline(data.bundle)}</div>
<nav><a href="#leaderboard">Leaderboard</a><a href="#charts">Charts</a><a href="#events">Events</a><a href="#left-out">Left out</a></nav></header>
<main>${labelsOf(data)}
${leaderboardSection(data)}
<noscript><p class="label">The charts and events need JavaScript. The page makes no request.</p></noscript>
<section id="charts"></section><section id="events"></section>
${leftOutSection(data)}</main>
<footer class="muted">Made with Reckoner. ${proof}</footer>
${new Markup(`${DATA_OPENS}${json}</script>\n<script>${SCRIPT}</script>`)}
</body></html>
`.text;
}
