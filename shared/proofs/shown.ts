import type { Forecast } from '../model/forecast.ts';
import { countOf, formatDay, formatPercent, formatQuantity } from '../model/format.ts';
import type { EventTerms } from '../model/question.ts';
import { formatUtc } from '../model/time.ts';

// What a page says of a forecast. The publisher writes it from these functions, and the reader's browser holds the page
// to them, so they may depend on nothing but the entries' bytes.

/** An entry's kind and canonical body, whose hash is its id. */
export type EntryBytes = [kind: string, body: string];

/** What an event's page carries for its check. */
export interface PageProofs {
  /** The forecasters, rounds and versions that its forecasts name. */
  entries: EntryBytes[];
  /** The version whose title heads the page. */
  version?: PlacedEntry;
  /** By their place in the ledger. */
  forecasts: Record<number, ForecastProof>;
}

export interface PlacedEntry {
  seq: number;
  recordedAt: string;
  entry: EntryBytes;
}

export interface ForecastProof extends PlacedEntry {
  /** The text is given only where the page cannot show it to the letter. */
  rationale?: { salt: string; text?: string };
}

/** A forecast as it is stored. Format 1's answers to challenges name their question as `challenge`. */
export type StoredForecast = Partial<Forecast> & { forecaster: string; challenge?: string };

/** A version of an event as it is stored. Format 1's challenges have no key and no markets. */
export type StoredTerms = Partial<EventTerms> & { title: string };

export type Row = [label: string, value: string];

interface StatedAnswer {
  direction?: string;
  confidence?: number;
  probability?: number;
  probabilities?: Record<string, number>;
  mean?: number;
  deviation?: number;
  samples?: number[];
  quantiles?: { level: number; value: number }[];
  cdf?: number[];
  range?: { low: number; high: number };
}

function answerRows(answer: StatedAnswer, spell: (value: number) => string): Row[] {
  const { direction, confidence, probability, probabilities, mean, deviation, samples, quantiles, cdf, range } = answer;
  if (direction !== undefined) return [[direction, formatPercent(confidence ?? null)]];
  if (probability !== undefined) return [['Yes', formatPercent(probability)]];
  if (probabilities) return Object.entries(probabilities).map(([outcome, value]) => [outcome, formatPercent(value)]);
  if (mean !== undefined) return [['Mean ± deviation', `${mean} ± ${deviation}`]];
  if (quantiles) return quantiles.map(({ level, value }) => [`${formatPercent(level)} quantile`, spell(value)]);
  if (samples) {
    const sorted = samples.toSorted((a, b) => a - b);
    return [[countOf(samples.length, 'sample'), `${spell(sorted[0] ?? 0)} to ${spell(sorted.at(-1) ?? 0)}`]];
  }
  if (!cdf || !range) return [];
  return [
    [`Under ${spell(range.low)}`, formatPercent(cdf[0] ?? null)],
    [`Up to ${spell(range.high)}`, formatPercent(cdf.at(-1) ?? null)],
  ];
}

/** The answer as it was stated, or else each answered market with its probability. */
export function rowsOf({ answer, probabilities = [] }: StoredForecast, { markets, rule }: StoredTerms): Row[] {
  if (answer) return answerRows(answer, rule?.isDate ? formatDay : formatQuantity);
  return probabilities.flatMap((value, at): Row[] =>
    value === null ? [] : [[markets?.[at]?.label ?? '', formatPercent(value)]],
  );
}

export function timeOf({ written, statedAt }: StoredForecast): string {
  if (written) return formatUtc(written.at);
  return statedAt ? `${formatUtc(statedAt)}, as stated` : 'Undated';
}

export function placeOf({ seq, recordedAt }: PlacedEntry): string {
  return `Entry ${seq}, recorded ${formatUtc(recordedAt)}`;
}

/** Control codes and direction overrides could reorder the numbers that stand beside a name. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, ' ');
}

/** A text of many lines, as a page shows it. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}
