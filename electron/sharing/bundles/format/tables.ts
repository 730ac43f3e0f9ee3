import type { ForecasterCount } from '../../../../shared/contract/bundles.ts';
import { required } from '../../../../shared/model/errors.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { canonicalJson } from '../../../ledger/hash.ts';
import { EVENT_COLUMNS, type EventRow, readMarkets } from '../../../ledger/queries/events.ts';
import { getRound, roundsOf } from '../../../ledger/queries/rounds.ts';
import { readVariants, type VariantRow } from '../../../ledger/queries/variants.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { closeOf } from '../../../ledger/standing.ts';
import { unpackVector, valueAt, VOID } from '../../../ledger/vectors.ts';
import { type Forecast, readForecasts } from '../../../scoring/table/forecasts.ts';
import { FILES } from './archive.ts';
import {
  type BatchColumns,
  type Cells,
  type Column,
  type Columns,
  csvOf,
  tableOf,
  tableOfBatches,
  type Value,
} from './columns.ts';
import { VARIANT_COLUMNS } from './score-tables.ts';

// The tables are part of the format, byte for byte. They hold no wording, and no stored text that could be withheld.
// `reckoner tables` writes these same two, with columns added at the end.

export function listEventRows(db: Reader, withChallenges: boolean = true): EventRow[] {
  return db.all(
    `SELECT ${EVENT_COLUMNS} FROM events WHERE ? OR shape = 'markets' ORDER BY key`,
    Number(withChallenges),
  );
}

/** An event's forecasts in the tables' order. */
export interface Listing {
  event: EventRow;
  forecasts: Forecast[];
  /** The number, from 1, by which every table knows the first of them. */
  first: number;
}

export function* listForecasts(
  db: Reader,
  events: EventRow[],
  isListed: (seq: number) => boolean = () => true,
): Generator<Listing> {
  const variants = db.column('SELECT seq FROM variants');
  let first = 1;
  for (const event of events) {
    const forecasts = readForecasts(db, event.seq, variants).filter(({ seq }) => isListed(seq));
    if (forecasts.length > 0) yield { event, forecasts, first };
    first += forecasts.length;
  }
}

/** How a question with a shape ended. */
export function endingOf(db: Reader, { shape, resolution }: EventRow): { result?: string; value?: string } {
  if (shape === 'markets' || resolution === null) return {};
  const { cancelled, outcome, value } = readEntry(db, resolution, 'resolution').body;
  return { result: cancelled ? 'void' : outcome, value };
}

export interface Ended {
  event: EventRow;
  ending: ReturnType<typeof endingOf>;
}

export const ABOUT_EVENT = {
  event: ['text', ({ event }) => event.key],
  title: ['text', ({ event }) => event.title],
  category: ['text', ({ event }) => event.category],
  close_time: ['time', ({ event }) => closeOf(event)],
} satisfies Columns<Ended>;

export const ENDING = {
  result: ['text', ({ ending }) => ending.result],
  value: ['decimal', ({ ending }) => ending.value],
} satisfies Columns<Ended>;

export interface ForecastLine extends Ended {
  number: number;
  id: string;
  forecast: Forecast;
  variant: Omit<VariantRow, 'forecaster'> & { forecaster: string };
  roundAt: number | null | undefined;
  answer: string | null;
}

const FORMAT_1_FORECASTS: Columns<ForecastLine> = {
  forecast: ['integer', ({ number }) => number],
  forecast_id: ['text', ({ id }) => id],
  ...ABOUT_EVENT,
  ...Object.fromEntries(
    Object.entries(VARIANT_COLUMNS).map(([name, cell]): [string, Column<ForecastLine>] => [
      name,
      ['text', ({ variant }) => cell(variant)?.toString()],
    ]),
  ),
  provenance: ['text', ({ forecast }) => forecast.standing],
  round_time: ['time', ({ roundAt }) => roundAt],
  forecast_time: ['time', ({ forecast }) => forecast.madeAt],
};

/** With the answer as it was stated and what came of it, which for a number no probability tells. */
export const FORECASTS: Columns<ForecastLine> = {
  ...FORMAT_1_FORECASTS,
  shape: ['text', ({ event }) => event.shape],
  answer: ['text', ({ answer }) => answer],
  ...ENDING,
};

const IDS = 'SELECT entries.id FROM json_each(?) listed CROSS JOIN entries ON seq = listed.value';

export function* forecastLines(db: Reader, listings: Iterable<Listing>): Generator<ForecastLine[]> {
  const variants = new Map(readVariants(db).map((one) => [one.seq, { ...one, forecaster: one.name }]));
  for (const { event, forecasts, first } of listings) {
    const ids = db.column<string>(IDS, JSON.stringify(forecasts.map(({ seq }) => seq)));
    const roundTimes = new Map(roundsOf(db, event.seq).map(({ seq, takenAt }) => [seq, takenAt]));
    const ending = endingOf(db, event);
    yield forecasts.map((forecast, index) => ({
      event,
      ending,
      number: first + index,
      id: required(ids[index], 'id'),
      forecast,
      variant: required(variants.get(forecast.variant), 'variant'),
      roundAt: roundTimes.get(forecast.round),
      answer: event.shape === 'markets' ? null : canonicalJson(readEntry(db, forecast.seq, 'forecast').body.answer),
    }));
  }
}

/** One market in one round, which all of the round's forecasts share. */
interface Quoted {
  round: number;
  slot: number;
  label: string;
  outcome: 1 | 0 | 'void' | undefined;
  yesAsk: number | null;
  noAsk: number | null;
}

/** The probabilities of some forecasts on one event. There are millions in all, so none is an object. */
export interface Stated extends Listing {
  length: number;
  probabilities: Float64Array;
  quotes: Quoted[];
  /** For each probability, the place of its forecast and of its quote. */
  forecastAt: Int32Array;
  quoteAt: Int32Array;
}

function ofQuote(of: (quote: Quoted) => Value): (stated: Stated) => Cells {
  return ({ quotes, quoteAt }) => ({ values: quotes.map(of), at: quoteAt });
}

/** All else about a probability is its forecast's. */
export const PROBABILITIES: BatchColumns<Stated> = {
  forecast: [
    'integer',
    ({ forecasts, first, forecastAt }) => ({ values: forecasts.map((_, at) => first + at), at: forecastAt }),
  ],
  market: ['text', ofQuote(({ label }) => label)],
  probability: ['probability', ({ probabilities }) => ({ values: probabilities })],
  yes_ask: ['probability', ofQuote(({ yesAsk }) => yesAsk)],
  no_ask: ['probability', ofQuote(({ noAsk }) => noAsk)],
  outcome: ['outcome', ofQuote(({ outcome }) => outcome)],
};

const OUTCOMES = new Map<number | undefined, Quoted['outcome']>([
  [1, 1],
  [0, 0],
  [VOID, 'void'],
]);

/** Gives a round's quotes, by slot. */
function quoteReader(db: Reader, event: EventRow): (round: number) => Quoted[] {
  const markets = readMarkets(db, event.seq);
  const outcomes = unpackVector(event.outcomes);
  return (round) => {
    const { yesAsks, noAsks } = getRound(db, round);
    const [yes, no] = [unpackVector(yesAsks), unpackVector(noAsks)];
    return markets.map(({ label }, slot) => {
      return {
        round,
        slot,
        label,
        outcome: OUTCOMES.get(outcomes[slot]),
        yesAsk: valueAt(yes, slot),
        noAsk: valueAt(no, slot),
      };
    });
  };
}

function statedIn(listing: Listing, quotesOf: (round: number) => Quoted[]): Stated {
  const most = listing.forecasts.reduce((sum, { probabilities }) => sum + probabilities.length, 0);
  const [probabilities, forecastAt, quoteAt] = [new Float64Array(most), new Int32Array(most), new Int32Array(most)];
  const quotes: Quoted[] = [];
  const starts = new Map<number, number>();
  let length = 0;
  for (const [at, { round, probabilities: own }] of listing.forecasts.entries()) {
    const start = memoized(starts, round, () => quotes.length);
    if (start === quotes.length) for (const quote of quotesOf(round)) quotes.push(quote);
    for (let slot = 0; slot < own.length; slot++) {
      const probability = own[slot] ?? Number.NaN;
      if (Number.isNaN(probability)) continue;
      probabilities[length] = probability;
      forecastAt[length] = at;
      quoteAt[length++] = start + slot;
    }
  }
  return { ...listing, length, probabilities, quotes, forecastAt, quoteAt };
}

const BATCH = 50_000;

export function* statedBatches(db: Reader, listings: Iterable<Listing>): Generator<Stated> {
  for (const { event, forecasts, first } of listings) {
    const [quotesOf, step] = [quoteReader(db, event), Math.ceil(BATCH / Math.max(1, event.markets))];
    for (let from = 0; from < forecasts.length; from += step)
      yield statedIn({ event, forecasts: forecasts.slice(from, from + step), first: first + from }, quotesOf);
  }
}

/** The tables that repeat the entries, by name. The larger is first, to be zipped while the rest is worked out. */
export function forecastTables(db: Reader, withChallenges: boolean): Record<string, Iterable<string | Uint8Array>> {
  const events = listEventRows(db, withChallenges);
  const columns = withChallenges ? FORECASTS : FORMAT_1_FORECASTS;
  return {
    [FILES.probabilities]: csvOf(tableOfBatches(PROBABILITIES, statedBatches(db, listForecasts(db, events)))),
    [FILES.forecasts]: csvOf(tableOf(columns, forecastLines(db, listForecasts(db, events)))),
  };
}

/** How many of a JSON list of seqs pass. A query gives such a list at a tenth of the cost of a row for each. */
export function countIn(seqs: string, passes: (seq: number) => boolean): number {
  return (JSON.parse(seqs) as number[]).filter(passes).length;
}

const BY_FORECASTER = `SELECT name, v.signer, count(*) AS inLedger, json_group_array(f.seq) AS seqs
  FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN forecasters ON forecasters.seq = v.forecaster
  WHERE sample IS NULL AND f.event NOT IN (SELECT value FROM json_each(?)) GROUP BY 1, 2 ORDER BY 1, 2`;

/** Every forecaster of the ledger, including those of which the bundle holds nothing. Some events may go `uncounted`. */
export function countForecasts(
  db: Reader,
  isInBundle: (seq: number) => boolean,
  uncounted: Iterable<number> = [],
): ForecasterCount[] {
  return db
    .all<Omit<ForecasterCount, 'inBundle'> & { seqs: string }>(BY_FORECASTER, JSON.stringify([...uncounted]))
    .map(({ seqs, ...forecaster }) => ({ ...forecaster, inBundle: countIn(seqs, isInBundle) }));
}
