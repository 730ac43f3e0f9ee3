import { z } from 'zod';
import { headerKey, tidyName } from '../values/cells.ts';
import { parseOutcome, type Verdict } from '../values/outcomes.ts';
import type { Cells } from './fixed.ts';

const cents = z.number().min(0).max(100).nullish();
const text = z.string().nullish();

/** Whatever is not listed, such as `result` and `expiration_value`, is dropped here and can reach no entry. */
const marketInfo = z.object({
  ticker: text,
  status: text,
  close_time: text,
  rules_primary: text,
  rules_secondary: text,
  strike_type: text,
  floor_strike: z.number().nullish(),
  cap_strike: z.number().nullish(),
  yes_bid: cents,
  yes_ask: cents,
  no_bid: cents,
  no_ask: cents,
  volume: z.number().nonnegative().nullish(),
});
export type MarketInfo = z.infer<typeof marketInfo> & { closesAt?: number };

export const labels = z
  .array(z.union([z.string().min(1), z.number().transform(String)]))
  .min(1, 'it lists no market')
  .refine((all) => new Set(all).size === all.length, 'it lists a market twice');
const infos = z.record(z.string(), marketInfo.nullable());
const outcomes = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));
const sources = z.array(z.object({ title: text, url: text, summary: text }));

export const SUBSET_COLUMNS = [
  'event_ticker',
  'title',
  'category',
  'markets',
  'snapshot_time',
  'close_time',
  'market_info',
  'market_data',
  'market_outcome',
  'rules',
  'sources',
] as const;
type Column = (typeof SUBSET_COLUMNS)[number];

export interface SubsetRow extends Record<'ticker' | 'title' | 'category' | 'rules', string> {
  takenAt: number | undefined;
  closedAt: number | undefined;
  markets: { label: string; info: MarketInfo }[];
  /** Labels that have a price and are not among the markets. */
  strayPrices: string[];
  outcomes: [label: string, verdict: Verdict | undefined][];
  sources: z.infer<typeof sources>;
}

export function pricesColumnOf(columns: string[]): Column {
  return columns.map(headerKey).includes('marketinfo') ? 'market_info' : 'market_data';
}

export function readSubsetRow(cells: Cells<Column>, prices: Column): SubsetRow {
  for (const column of ['event_ticker', 'title', 'markets'] as const)
    if (!tidyName(cells.text(column))) cells.missing(column);
  const listed = cells.nested('markets', labels) ?? [];
  const byLabel = new Map(Object.entries(cells.nested(prices, infos) ?? {}));
  return {
    ticker: cells.text('event_ticker'),
    title: tidyName(cells.text('title')),
    category: cells.text('category'),
    rules: cells.text('rules'),
    takenAt: cells.time('snapshot_time', 'start'),
    closedAt: cells.time('close_time', 'end'),
    markets: listed.map((label) => {
      const info = byLabel.get(label);
      return { label, info: { ...info, closesAt: cells.time(prices, 'end', info?.close_time ?? '') } };
    }),
    strayPrices: [...byLabel.keys()].filter((label) => !listed.includes(label)),
    outcomes: Object.entries(cells.nested('market_outcome', outcomes) ?? {}).map(([label, value]) => [
      label,
      parseOutcome(String(value), 'market_outcome'),
    ]),
    sources: cells.nested('sources', sources) ?? [],
  };
}
