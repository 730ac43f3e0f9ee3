import type { Market } from '../../../../shared/model/question.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { paragraphs } from '../../../../shared/venues/wire.ts';
import { quoted } from '../notes.ts';
import type { StagedEvent, StagedSource } from '../staged.ts';
import { headerKey } from '../values/cells.ts';
import { fromPercent } from '../values/numbers.ts';
import { columnsNamed, recognisedBy, stageCells } from './fixed.ts';
import type { Format, Reading, StagedFile } from './format.ts';
import type { Pass } from './pass.ts';
import { type MarketInfo, pricesColumnOf, readSubsetRow, SUBSET_COLUMNS, type SubsetRow } from './subset-rows.ts';

const PRICES = [
  ['yesBid', 'yes_bid'],
  ['yesAsk', 'yes_ask'],
  ['noBid', 'no_bid'],
  ['noAsk', 'no_ask'],
] as const;

function isTrading({ status }: MarketInfo): boolean {
  return !/^(closed|determined|disputed|amended|settled|finalized)$/.test(status ?? '');
}

function strikeOf({ strike_type, floor_strike, cap_strike }: MarketInfo): Market['strike'] {
  const [floor, cap] = [floor_strike ?? undefined, cap_strike ?? undefined];
  return strike_type && (floor ?? cap) !== undefined ? { type: strike_type, floor, cap } : undefined;
}

/** The small print, where every market that has rules has the same. It is then stated once for the event. */
function sharedRule({ markets }: SubsetRow): string | undefined {
  const rules = new Set(
    markets.filter(({ info }) => info.rules_primary || info.rules_secondary).map(({ info }) => info.rules_secondary),
  );
  return (rules.size === 1 && [...rules][0]) || undefined;
}

function stageTerms(event: StagedEvent, values: SubsetRow): void {
  // Once a market has stopped, the venue overwrites its close with the actual one.
  const closes = values.markets.flatMap(({ info }) => (isTrading(info) ? (info.closesAt ?? []) : []));
  event.terms.category ??= values.category || undefined;
  event.terms.criteria ??= paragraphs(values.rules, sharedRule(values));
  event.terms.resolutionSource = 'Kalshi';
  if (closes.length > 0) event.terms.scheduledClose ??= toInstant(Math.max(...closes));
}

function sourcesOf({ sources }: SubsetRow): StagedSource[] {
  return sources
    .filter(({ title, url, summary }) => title || url || summary)
    .map(({ title, url, summary }) => ({
      title: title || url || 'Untitled',
      url: url || undefined,
      summary: summary || undefined,
    }));
}

function stageRow({ staging, notes }: Pass, values: SubsetRow, row: number, prices: string): void {
  const event = staging.event(values.ticker, row);
  const round = staging.round(event, values.takenAt ?? null, row);
  const shared = sharedRule(values);
  staging.title(event, values.title, { row, column: 'title' });
  round.trading ??= new Set();
  for (const { label, info } of values.markets) {
    const market = staging.market(event, label, row);
    market.id ??= info.ticker || undefined;
    market.criteria ??= paragraphs(info.rules_primary, shared ? null : info.rules_secondary);
    market.strike ??= strikeOf(info);
    if (values.closedAt !== undefined) staging.close(event, market, values.closedAt, { row, column: 'close_time' });
    // The last prices of a market that has stopped tell its outcome.
    if (!isTrading(info)) continue;
    round.trading.add(market.position);
    for (const [field, key] of PRICES) {
      const cents = info[key];
      if (cents) staging.quote(event, round, market, field, fromPercent(cents), { row, column: prices });
    }
    if (typeof info.volume === 'number')
      staging.quote(event, round, market, 'volume', info.volume, { row, column: prices });
  }
  stageTerms(event, values);
  for (const label of values.strayPrices) {
    notes.warnings.add(`${quoted(event.id)} has no market ${quoted(label)}, so its price was ignored.`, {
      row,
      column: prices,
    });
  }
  for (const [label, verdict] of values.outcomes) {
    if (verdict) staging.outcome(event, label, verdict, { row, column: 'market_outcome' });
  }
  const sources = sourcesOf(values);
  if (sources.length > 0) (round.contexts ??= []).push(sources);
}

async function stage(reading: Reading): Promise<StagedFile> {
  const prices = pricesColumnOf(reading.sheet.columns);
  const staged = await stageCells(reading, SUBSET_COLUMNS, (pass, cells) =>
    stageRow(pass, readSubsetRow(cells, prices), cells.row, prices),
  );
  return { ...staged, venue: 'kalshi', revealing: columnsNamed(reading, 'market_info', 'market_data') };
}

/** Prophet Arena's published subsets: a row is a Kalshi event at one moment, with its sources and outcome. */
export const subset: Format = {
  id: 'prophet-subset',
  name: 'Prophet Arena subset',
  knows: recognisedBy([], SUBSET_COLUMNS).knows,
  fits(columns) {
    const keys = columns.map(headerKey);
    const has = (name: string): boolean => keys.includes(headerKey(name));
    return has('event_ticker') && has('markets') && ['market_info', 'market_data', 'market_outcome'].some(has);
  },
  stage,
};
