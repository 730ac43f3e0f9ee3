import { z } from 'zod';
import { toInstant } from '../../../../shared/model/time.ts';
import { strikeOf } from '../../../../shared/venues/kalshi/read.ts';
import { paragraphs } from '../../../../shared/venues/wire.ts';
import { quoted } from '../../../platform/reading/notes.ts';
import type { StagedSource } from '../staged.ts';
import { headerKey, tidyName } from '../../../platform/reading/cells.ts';
import { fromPercent, parseOutcome } from '../values/numbers.ts';
import { type Cells, columnsNamed, labels, optionalText, recognisedBy, stageCells } from './fixed.ts';
import type { Format, Reading, StagedFile } from './format.ts';

const cents = z.number().min(0).max(100).nullish();

/** Whatever is not listed, such as `result` and `expiration_value`, is dropped here and can reach no entry. */
const marketInfo = z.object({
  ticker: optionalText,
  status: optionalText,
  close_time: optionalText,
  expected_expiration_time: optionalText,
  rules_primary: optionalText,
  rules_secondary: optionalText,
  strike_type: optionalText,
  floor_strike: z.number().nullish(),
  cap_strike: z.number().nullish(),
  yes_bid: cents,
  yes_ask: cents,
  no_bid: cents,
  no_ask: cents,
  volume: z.number().nonnegative().nullish(),
});
type MarketInfo = z.infer<typeof marketInfo>;

const infos = z.record(z.string(), marketInfo.nullable());
const outcomes = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));
const sources = z.array(z.object({ title: optionalText, url: optionalText, summary: optionalText }));

const COLUMNS = [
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
type Column = (typeof COLUMNS)[number];

const PRICES = [
  ['yesBid', 'yes_bid'],
  ['yesAsk', 'yes_ask'],
  ['noBid', 'no_bid'],
  ['noAsk', 'no_ask'],
] as const;

function isTrading({ status }: MarketInfo): boolean {
  return !/^(closed|determined|disputed|amended|settled|finalized)$/.test(status ?? '');
}

/** The small print, where every market that has rules has the same. It is then stated once for the event. */
function sharedRule(markets: MarketInfo[]): string | undefined {
  const ruled = markets.filter((info) => info.rules_primary || info.rules_secondary);
  const rules = new Set(ruled.map((info) => info.rules_secondary));
  return (rules.size === 1 && [...rules][0]) || undefined;
}

function sourcesOf(cells: Cells<Column>): StagedSource[] {
  return (cells.nested('sources', sources) ?? [])
    .filter(({ title, url, summary }) => title || url || summary)
    .map(({ title, url, summary }) => ({
      title: title || url || 'Untitled',
      url: url || undefined,
      summary: summary || undefined,
    }));
}

/** An accent may be one character in one cell and two in another, which nobody can see. */
function byListedLabel<Value>(listed: string[], values: Record<string, Value> | undefined): Map<string, Value> {
  const spellings = new Map(listed.map((label) => [label.normalize(), label]));
  const labelOf = (key: string): string => (listed.includes(key) ? key : (spellings.get(key.normalize()) ?? key));
  return new Map(Object.entries(values ?? {}).map(([key, value]) => [labelOf(key), value]));
}

function stageRow(cells: Cells<Column>, prices: Column): void {
  const { row, staging, notes } = cells;
  for (const column of ['event_ticker', 'title', 'markets'] as const)
    if (!tidyName(cells.text(column))) cells.missing(column);
  const listed = cells.nested('markets', labels) ?? [];
  const byLabel = byListedLabel(listed, cells.nested(prices, infos));
  const [takenAt, closedAt] = [cells.time('snapshot_time', 'start'), cells.time('close_time', 'end')];
  const markets = listed.map((label) => ({ ...byLabel.get(label), label }));
  // Once a market has stopped, the venue overwrites its close with the actual one.
  const closes = markets.filter(isTrading).flatMap((info) => cells.time(prices, 'end', info.close_time ?? '') ?? []);
  const ends = markets
    .filter(isTrading)
    .flatMap((info) => cells.time(prices, 'end', info.expected_expiration_time || info.close_time || '') ?? []);
  const finalResults = [...byListedLabel(listed, cells.nested('market_outcome', outcomes))].map(
    ([label, value]) => [label, parseOutcome(String(value), 'market_outcome')] as const,
  );
  const context = sourcesOf(cells);
  const shared = sharedRule(markets);

  const event = staging.event(cells.text('event_ticker'), row);
  const round = staging.round(event, takenAt ?? null, row);
  const cell = { row, column: prices };
  staging.title(event, tidyName(cells.text('title')), { row, column: 'title' });
  event.terms.category ??= cells.text('category') || undefined;
  event.terms.criteria ??= paragraphs(cells.text('rules'), shared);
  event.terms.resolutionSource = 'Kalshi';
  if (closes.length > 0) event.terms.scheduledClose ??= toInstant(Math.max(...closes));
  if (ends.length > 0 && Math.max(...ends) < Math.max(...closes)) round.expectedEnd = Math.max(...ends);
  event.isUpToDate ||= finalResults.some(([, finalResult]) => finalResult);
  if (context.length > 0) (round.contexts ??= []).push(context);
  round.trading ??= new Set();
  for (const info of markets) {
    const market = staging.market(event, info.label, row);
    market.id ??= info.ticker || undefined;
    market.criteria ??= paragraphs(info.rules_primary, shared ? null : info.rules_secondary);
    market.strike ??= strikeOf(info);
    if (closedAt !== undefined) staging.close(event, market, closedAt, { row, column: 'close_time' });
    // The last prices of a market that has stopped tell its outcome.
    if (!isTrading(info)) continue;
    round.trading.add(market.position);
    for (const [field, key] of PRICES) if (info[key]) staging.quote(round, market, field, fromPercent(info[key]), cell);
    if (typeof info.volume === 'number') staging.quote(round, market, 'volume', info.volume, cell);
  }
  for (const label of byLabel.keys().filter((priced) => !listed.includes(priced)))
    notes.warnings.add(`${quoted(event.id)} has no market ${quoted(label)}, so its price was ignored.`, cell);
  for (const [label, finalResult] of finalResults)
    if (finalResult) staging.outcome(event, label, finalResult, { row, column: 'market_outcome' });
}

async function stage(reading: Reading): Promise<StagedFile> {
  const prices = columnsNamed(reading, 'market_info').length > 0 ? 'market_info' : 'market_data';
  const staged = await stageCells(reading, COLUMNS, (cells) => stageRow(cells, prices));
  return { ...staged, venue: 'kalshi', revealing: columnsNamed(reading, 'market_info', 'market_data') };
}

/** Prophet Arena's published subsets: a row is a Kalshi event at one moment, with its sources and outcome. */
export const subset: Format = {
  id: 'prophet-subset',
  name: 'Prophet Arena subset',
  knows: recognisedBy([], COLUMNS).knows,
  fits(columns) {
    const keys = columns.map(headerKey);
    const has = (name: string): boolean => keys.includes(headerKey(name));
    return has('event_ticker') && has('markets') && ['market_info', 'market_data', 'market_outcome'].some(has);
  },
  stage,
};
