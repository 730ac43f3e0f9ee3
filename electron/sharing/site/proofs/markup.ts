import { required } from '../../../../shared/model/errors.ts';
import {
  type EntryBytes,
  type ForecastProof,
  type PageProofs,
  type PlacedEntry,
  placeOf,
  printableLines,
  rowsOf,
  type StoredForecast,
  type StoredTerms,
  timeOf,
} from '../../../../shared/proofs/shown.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { PROOF_PATHS } from '../../../../shared/proofs/tiles.ts';
import { findBlob, readBlob, unpackBlob } from '../../../ledger/blobs.ts';
import { ENTRY_COLUMNS, type EntryRow } from '../../../ledger/entries.ts';
import { entryLeaf } from '../../../ledger/hash.ts';
import { inlineTextsOf } from '../../../ledger/references.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { html, Markup, prose } from '../../report/parts/html.ts';

/** One event's page while it is written. It gathers what `proofData` then puts at its end. */
export interface ProvenPage {
  /** The `readerFor` the event, which alone knows what stays out. */
  db: Reader;
  /** The way to the site's root, such as `../`. */
  toRoot: string;
  named: Map<string, EntryRow>;
  proofs: Omit<PageProofs, 'entries'>;
}

/** What stands around a forecast, and is not checked. */
export interface Frame {
  /** The forecaster's page. */
  href?: string;
  /** A class of the style sheet. */
  colour?: string;
  /** Such as its variant, standing and score. */
  aside?: Markup | string;
  /** Below it, such as its trace. */
  after?: Markup;
}

export function provenPage(db: Reader, toRoot: string): ProvenPage {
  return { db, toRoot, named: new Map(), proofs: { forecasts: {} } };
}

function rowOf(db: Reader, which: string | number): EntryRow {
  const sql = `SELECT ${ENTRY_COLUMNS} FROM entries WHERE ${typeof which === 'string' ? 'id' : 'seq'} = +?`;
  return required(db.get<EntryRow>(sql, which), `entry ${which}`);
}

const bodies = new WeakMap<EntryRow, unknown>();

function bodyOf<Body>(row: EntryRow): Body {
  if (!bodies.has(row)) bodies.set(row, JSON.parse(row.body));
  return bodies.get(row) as Body;
}

/** An entry's bytes cannot go without a text that is inside them. */
function isPublic(db: Reader, row: EntryRow): boolean {
  return !inlineTextsOf({ kind: row.kind, body: bodyOf(row) }).some((text) => db.withholds?.(text));
}

function placed({ seq, recordedAt, kind, body }: EntryRow): PlacedEntry {
  return { seq, recordedAt: toInstant(recordedAt), entry: [kind, body] };
}

/** The body of an entry that a forecast names, which the page must then carry. */
function follow<Body>({ db, named }: ProvenPage, id: string): Body {
  return bodyOf(memoized(named, id, () => rowOf(db, id)));
}

function termsOf(page: ProvenPage, { round, challenge }: StoredForecast): StoredTerms {
  const body = follow<StoredTerms | { question: string }>(page, required(round ?? challenge, 'round'));
  return 'question' in body ? follow(page, body.question) : body;
}

function head(name: string, forecast: StoredForecast, { href, colour = '', aside }: Frame): Markup {
  const who = html`<bdi class="name ${colour}" data-shows="name">${name}</bdi>`;
  return html`<header><h4>${href === undefined ? who : html`<a href="${href}">${who}</a>`}</h4><span class="muted" data-shows="time">${timeOf(forecast)}</span>${aside ? html`<span class="muted">${aside}</span>` : null}</header>`;
}

/** Without the script, it stays as it is written here. */
function statusOf(more: Markup | null = null): Markup {
  return html`<details class="proof"><summary data-status>Not checked</summary><p data-reason>The check needs this site’s script.</p>${more}</details>`;
}

function foot(row: EntryRow): Markup {
  return statusOf(
    html`<p><span data-shows="place">${placeOf(placed(row))}</span>. Commitment <code data-shows="leaf">${entryLeaf(row).toString('hex')}</code></p>`,
  );
}

function rationaleOf({ db }: ProvenPage, hash?: string): { text: string; proof: ForecastProof['rationale'] } | null {
  const blob = hash !== undefined && findBlob(db, hash);
  if (!blob) return null;
  const text = unpackBlob(blob) ?? readBlob(db, blob.hash);
  return { text, proof: { salt: blob.salt.toString('hex'), ...(printableLines(text) !== text && { text }) } };
}

/** The page's heading: the title of one version of its event. Every forecast on the page is held to that event. */
export function titleOf(page: ProvenPage, version: number): Markup {
  const row = rowOf(page.db, version);
  if (isPublic(page.db, row)) page.proofs.version = placed(row);
  return html`<h1><bdi data-shows="title">${(JSON.parse(row.body) as StoredTerms).title}</bdi></h1>`;
}

/** A whole forecast, as the reader's browser can check it: who, when, the numbers and the rationale. */
export function proofOf(page: ProvenPage, seq: number, frame: Frame = {}): Markup {
  const row = rowOf(page.db, seq);
  const forecast = bodyOf<StoredForecast>(row);
  const { name } = follow<{ name: string }>(page, forecast.forecaster);
  const rows = rowsOf(forecast, termsOf(page, forecast)).map(
    ([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`,
  );
  const rationale = rationaleOf(page, forecast.rationale);
  if (isPublic(page.db, row)) page.proofs.forecasts[seq] = { ...placed(row), rationale: rationale?.proof };
  return html`<article class="card forecast" id="entry-${seq}" data-forecast="${seq}">${head(name, forecast, frame)}<dl>${rows}</dl>${rationale && html`<p data-shows="rationale">${prose(rationale.text)}</p>`}${frame.after ?? null}${foot(row)}</article>\n`;
}

/**
 * A sealed forecast: who, when and its leaf hash. Nothing else of it reaches the page. One from a file has no nonce, so its
 * hash hides nothing and is no commitment.
 */
export function commitmentOf(page: ProvenPage, seq: number, frame: Frame = {}): Markup {
  const row = rowOf(page.db, seq);
  const forecast = bodyOf<StoredForecast>(row);
  const { name } = JSON.parse(rowOf(page.db, forecast.forecaster).body) as { name: string };
  if (!forecast.written)
    return html`<article class="card forecast" id="entry-${seq}">${head(name, forecast, frame)}<p class="muted">Not shown yet. It came from a file, and so is not sealed: a guess at it can be tested against the ledger.</p></article>\n`;
  return html`<article class="card forecast" id="entry-${seq}" data-commitment="${seq}">${head(name, forecast, frame)}<p class="muted">Sealed. Commitment <code data-shows="leaf">${entryLeaf(row).toString('hex')}</code></p>${statusOf()}</article>\n`;
}

/** Heads a summary's column of probabilities. */
export function columnOf(market: string, label: string): Markup {
  return html`<span data-market="${market}">${label}</span>`;
}

/** Heads a summary's row, which repeats a forecast of this page or of another page of its event. */
export function repeatOf(page: ProvenPage, seq: number, name: Markup): Markup {
  const row = rowOf(page.db, seq);
  const forecast = bodyOf<StoredForecast>(row);
  follow(page, forecast.forecaster);
  termsOf(page, forecast);
  if (isPublic(page.db, row)) page.proofs.forecasts[seq] ??= placed(row);
  return html`<span data-repeats="${seq}">${name}</span>`;
}

/** A table of forecasters by market. Any row but the outcome's and the market's must be headed by `repeatOf`. */
export function summaryOf(table: Markup): Markup {
  return html`<div class="card" data-summary>${table}${statusOf()}</div>`;
}

/** Loads the site's script. On any page, it checks the ledger against the one that the reader saw before. */
export function proofScript(toRoot: string): Markup {
  return html`<script src="${toRoot}${PROOF_PATHS.script}" defer></script>`;
}

/** The end of an event's page: the entries behind its forecasts, and the script. */
export function proofData({ db, named, proofs, toRoot }: ProvenPage): Markup {
  const entries = [...named.values()]
    .filter((row) => row.seq !== proofs.version?.seq && isPublic(db, row))
    .map(({ kind, body }): EntryBytes => [kind, body]);
  const json = JSON.stringify({ ...proofs, entries } satisfies PageProofs).replaceAll('<', '\\u003c');
  return html`<script type="application/json" id="proofs">${new Markup(json)}</script>${proofScript(toRoot)}`;
}
