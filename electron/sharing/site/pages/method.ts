import { SITE_EXTRAS } from '../../../../shared/contract/site.ts';
import { changedOutcomesInWords } from '../../../../shared/presentation/bundle-words.ts';
import { LEADERBOARD, methodNotes } from '../../../../shared/presentation/score-tables.ts';
import { EXTRA_WORDS } from '../../../../shared/presentation/site-words.ts';
import { MIN_EVENTS } from '../../../../shared/scoring/verdict.ts';
import { html, list, type Markup } from '../../report/parts/html.ts';
import { PROVENANCE_WORDS } from '../../report/parts/scores.ts';
import { PATHS } from '../addresses.ts';
import type { Site } from '../site.ts';
import { type Page, section } from './frame.ts';
import { cautionsOf } from './standings.ts';

const VERDICTS: [string, string][] = [
  ['Beats the market', 'The corrected interval of the gap is all below 0, and no rule stands against it.'],
  ['Trails the market', 'It is all above 0.'],
  ['Could be luck', 'It includes 0.'],
  [`Under ${MIN_EVENTS} shared events`, 'There are too few to tell.'],
  ['Exploratory', 'Ahead or behind, but on a part of the record that was not chosen beforehand.'],
  ['No verdict', 'Something stands in the way, and the verdict’s reasons name it.'],
];

function terms(pairs: [string, string][]): Markup {
  return html`<dl class="card terms">${pairs.map(([term, meaning]) => html`<dt>${term}</dt><dd>${meaning}</dd>`)}</dl>`;
}

function bodyOf(site: Site, hasBundle: boolean): Markup {
  const { brier, gap, ece, averageReturn, rank, events } = LEADERBOARD;
  const columns = [events, brier, gap, ece, averageReturn, rank].map(({ header, meaning = '' }): [string, string] => [
    header,
    meaning,
  ]);
  const keptOut = SITE_EXTRAS.filter((extra) => !site.settings.include.includes(extra)).map(
    (extra) => EXTRA_WORDS[extra],
  );
  const notes = [...methodNotes(site.scores), ...changedOutcomesInWords(site.changedOutcomes)];
  return html`<div class="text"><h1>Method</h1><p class="lede">Did a forecaster beat the market, or was it luck?</p>${cautionsOf(site)}${[
    section(
      'record',
      'The record',
      html`<p>A question’s rule is recorded first. In each round the market’s prices are recorded, and forecasters answer. Every forecast enters a ledger that can only grow, so a revision or a correction is a new entry beside the old one.</p>
<p>A challenge has no market. Each entrant’s last answer before the deadline counts. Until then, only a commitment to it is published: a hash that cannot be guessed, and that the answer must later match.</p>
<p>Each row of the scores has a provenance, and is ranked only within it.</p>${terms(Object.entries(PROVENANCE_WORDS))}`,
    ),
    section(
      'scores',
      'Scores',
      html`${terms(columns)}${list(notes)}<p>Each shape of challenge has its own scores, and is never pooled with another.</p>`,
    ),
    section(
      'verdicts',
      'Verdicts',
      html`<p>Of many forecasters with no skill, one will often look good. So the 5% chance of a false verdict is shared among all that the publisher tried, shown or not. A record that could have been stopped while it was ahead is held to a confidence sequence, which stays valid however often it is looked at.</p>
${terms(VERDICTS)}<p>Only a live record, on a venue’s prices and outcomes, gets the bare sentence. Any other carries its condition. On challenges, the nearest rival stands in for the market.</p>`,
    ),
    section('left-out', 'What this site leaves out', keptOut.length > 0 && list(keptOut)),
    section(
      'data',
      'Data',
      html`<ul><li><a href="${PATHS.scores}">${PATHS.scores}</a> is the leaderboard, as JSON.</li>
${hasBundle && html`<li><a href="${PATHS.bundle}">${PATHS.bundle}</a> is the signed record, as a zip of entries and tables. <a href="${PATHS.check}">Check it</a> to work out the scores again.</li>`}
<li><a href="${PATHS.feed}">${PATHS.feed}</a> announces new and resolved questions.</li></ul>`,
    ),
  ]}</div>`;
}

export function methodPage(site: Site, hasBundle: boolean): Page {
  return { path: PATHS.method, title: 'Method', section: 'Method', body: () => bodyOf(site, hasBundle) };
}
