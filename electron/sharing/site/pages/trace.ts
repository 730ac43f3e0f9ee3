import type { TraceStep } from '../../../../shared/contract/traces.ts';
import { WITHHELD_TEXT } from '../../../../shared/model/common.ts';
import type { Body } from '../../../../shared/model/entry.ts';
import type { Forecast } from '../../../../shared/model/forecast.ts';
import { countOf, formatPercent } from '../../../../shared/model/format.ts';
import { isWebLink } from '../../../../shared/model/links.ts';
import { formatDuration, stepName, tokensInWords } from '../../../../shared/presentation/trace-words.ts';
import { isWithheld } from '../../../ledger/blobs.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { memoized } from '../../../ledger/sql.ts';
import { chainsOfForecast } from '../../../questions/traces/find.ts';
import { viewStep } from '../../../questions/traces/steps.ts';
import { cut, LONGEST_LABEL } from '../../report/events.ts';
import { html, type Markup, prose } from '../../report/parts/html.ts';
import type { ProvenPage } from '../proofs/markup.ts';

/** Of a list that an outsider could make as long as they like. The bundle has the rest. */
const MOST = 100;
const MOST_BELIEFS = 12;

const bodies = new WeakMap<ProvenPage, Map<string, unknown>>();

/** Many forecasts of a page name the same forecaster and context. */
function once<K extends 'forecaster' | 'context'>(page: ProvenPage, id: string, kind: K): Body<K> {
  const known = bodies.get(page) ?? new Map<string, unknown>();
  bodies.set(page, known);
  return memoized(known, id, () => readEntry(page.db, id, kind).body) as Body<K>;
}

/** Only an address on the web becomes a link. */
export function linkTo(url: string | undefined, words: string | undefined): Markup {
  const text = html`<bdi>${cut(words || url || '', LONGEST_LABEL)}</bdi>`;
  return url !== undefined && isWebLink(url) ? html`<a href="${url}" rel="nofollow noreferrer">${text}</a>` : text;
}

function itemsOf<Item>(all: Item[], render: (item: Item) => Markup): Markup {
  return html`${all.slice(0, MOST).map(render)}${all.length > MOST && html`<li class="muted">And ${all.length - MOST} more</li>`}`;
}

function folded(summary: string, body: Markup): Markup {
  return html`<details class="behind"><summary>${summary}</summary>${body}</details>`;
}

function stepOf(step: TraceStep): Markup {
  const { input, latencyMs, error, belief, pages, isSelfReported, isRetried } = step;
  const facts = [
    latencyMs !== null && formatDuration(latencyMs),
    tokensInWords(step),
    isRetried && 'retried',
    isSelfReported && 'as the agent reports it',
  ];
  const believed = belief?.probabilities.slice(0, MOST_BELIEFS).map(formatPercent).join(', ');
  return html`<li><b>${stepName(step)}</b> ${input ? html`<bdi>${input}</bdi> ` : null}<span class="muted">${facts.filter(Boolean).join(' · ')}</span>${[
    error !== null && html`<p>Failed: <bdi>${cut(error, LONGEST_LABEL)}</bdi></p>`,
    believed ? html`<p>Then believed ${believed}</p>` : null,
    belief?.text ? html`<p>${prose(belief.text)}</p>` : null,
    pages.length > 0 && html`<ul>${itemsOf(pages, ({ url, title }) => html`<li>${linkTo(url, title)}</li>`)}</ul>`,
  ]}</li>`;
}

function traceOf(page: ProvenPage, forecast: Forecast): Markup | null {
  const [{ db }, { forecaster, attempts, steps, members }] = [page, forecast];
  if (!attempts?.length && !steps?.length && !members?.length) return null;
  const { settings } = once(page, forecaster, 'forecaster');
  const trials = chainsOfForecast(db, forecast).filter(({ calls }) => calls.length > 0);
  const count = trials.flatMap(({ calls }) => calls).length;
  const lists = trials.map(
    ({ calls }, at) =>
      html`${trials.length > 1 && html`<h4>Trial ${at + 1}</h4>`}<ol>${itemsOf(calls, (call) => stepOf(viewStep(db, call, settings)))}</ol>`,
  );
  return count === 0 ? null : folded(`Trace: ${countOf(count, 'step')}`, html`${lists}`);
}

/** Those of its context keep the numbers that its rationale cites them by. */
function sourcesOf(page: ProvenPage, { context, cites = [], sources = [] }: Forecast): Markup | false {
  const shown = context !== undefined && cites.length > 0 ? once(page, context, 'context').sources : [];
  const all: { number?: number; url?: string; title?: string }[] = [
    ...cites.flatMap((number) => (shown[number - 1] ? { ...shown[number - 1], number } : [])),
    ...sources.filter(({ title, url }) => (title ?? url) !== WITHHELD_TEXT),
  ];
  const items = itemsOf(
    all,
    ({ number, url, title }) => html`<li>${number ? `[${number}] ` : null}${linkTo(url, title)}</li>`,
  );
  return all.length > 0 && folded(`${countOf(all.length, 'source')} cited`, html`<ul>${items}</ul>`);
}

/** What stands behind a forecast. */
export function behindOf(page: ProvenPage, seq: number): Markup {
  const { db } = page;
  const { body } = readEntry(db, seq, 'forecast');
  const isKeptBack = body.rationale !== undefined && isWithheld(db, body.rationale);
  return html`${isKeptBack && html`<p class="muted">Its rationale is not published.</p>`}${sourcesOf(page, body)}${traceOf(page, body)}`;
}
