import { type ContextMode, showsSources } from '../../../shared/model/common.ts';
import type { EventTerms, Market } from '../../../shared/model/question.ts';
import type { Quote } from '../../../shared/model/round.ts';
import { isWithheld, readBlob } from '../../ledger/blobs.ts';
import { readEntry, readRound, readVersion } from '../../ledger/entries.ts';
import { readQuotes } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { foldLabel } from '../replies/labels.ts';
import { asData } from './fence.ts';
import type { Form } from './forms.ts';

export interface AskedMarket extends Market {
  /** What the forecaster calls it. No two are alike, even with case and spacing folded. */
  name: string;
  /** Its place among the markets of the event's version. */
  index: number;
}

export interface BriefSource {
  /** From 1, in order of rank. */
  position: number;
  title: string;
  url?: string;
  publishedAt?: string;
  text: string;
}

/** All that a forecaster may be told. It is read from a round and its context, and never from the event as it is now. */
export interface Brief {
  terms: EventTerms;
  /** The round's time. */
  today: string | null;
  markets: AskedMarket[];
  /** Null where the mode withholds them. */
  quotes: Map<string, Quote> | null;
  sources: BriefSource[] | null;
  form?: Form | null;
}

export interface BriefKey {
  round: number;
  roundEntry: number;
  context: number | null;
  mode: ContextMode;
  form?: Form | null;
}

export function showsPrices(mode: ContextMode): boolean {
  return mode === 'both' || mode === 'market' || mode === 'reduced';
}

/** A forecaster who lacks a withheld text was not shown what the others were, and so has a mode of its own. */
export function modeOn(db: Reader, context: number | null, mode: ContextMode): ContextMode {
  if (!showsSources(mode)) return mode;
  const sources = context === null ? [] : readEntry(db, context, 'context').body.sources;
  const isReduced = sources.some(({ text }) => text !== undefined && isWithheld(db, text));
  if (showsPrices(mode)) return isReduced ? 'reduced' : 'both';
  return isReduced ? 'reduced-sources' : 'sources';
}

export function closedMarkets(db: Reader, round: number): Set<string> {
  const sql = `SELECT closed.value AS id FROM round_entries JOIN entries USING (seq), json_each(body, '$.closed') closed
    WHERE round = +?`;
  return new Set(db.all<{ id: string }>(sql, round).map(({ id }) => id));
}

export function askedMarkets(markets: Market[], closed: Set<string> = new Set()): AskedMarket[] {
  const open = markets
    .map((market, index) => ({ ...market, index, name: asData(market.label).replace(/\s+/g, ' ').trim() }))
    .filter(({ id }) => !closed.has(id));
  const byLabel = Map.groupBy(open, ({ name }) => foldLabel(name));
  return open.map((market) => {
    if (market.name && byLabel.get(foldLabel(market.name))?.length === 1) return market;
    let { name } = market;
    do name = `${name} #${market.index + 1}`.trim();
    while (byLabel.has(foldLabel(name)));
    return { ...market, name };
  });
}

function readSources(db: Reader, context: number | null): BriefSource[] {
  if (context === null) return [];
  return readEntry(db, context, 'context').body.sources.map(({ title, url, publishedAt, text }, index) => ({
    position: index + 1,
    title,
    url,
    publishedAt,
    text: text === undefined ? '' : readBlob(db, text),
  }));
}

export function readBrief(db: Reader, { round, roundEntry, context, mode, form }: BriefKey): Brief {
  const { question, takenAt } = readRound(db, roundEntry).body;
  const terms = readVersion(db, question).body;
  return {
    terms,
    today: takenAt ?? null,
    markets: askedMarkets(terms.markets, closedMarkets(db, round)),
    quotes: showsPrices(mode) ? readQuotes(db, round) : null,
    sources: showsSources(mode) ? readSources(db, context) : null,
    form,
  };
}
