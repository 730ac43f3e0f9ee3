import { type Gathered, hasFailed } from '../../../shared/contract/research.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { BY_FEED, type Search, type Source } from '../../../shared/model/context.ts';
import { countOf } from '../../../shared/model/format.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { RoundRow } from '../../ledger/queries/rounds.ts';
import { currentContext, isOwn, removedSources } from '../tools/search/contexts.ts';
import { isAmong } from '../tools/search/identity.ts';
import type { SearchResult } from '../tools/search/index.ts';
import { countDropped } from '../tools/search/sift.ts';
import type { SeriesOutput } from '../tools/series/index.ts';
import type { Findings } from './gatherer.ts';

function toSource(tx: Transaction, { text, ...result }: SearchResult): Source {
  return { ...result, text: text ? tx.putBlob(text, 'private') : undefined };
}

function valuesSource(tx: Transaction, { source, values }: SeriesOutput, asOf: string): Source {
  const text = [`From ${source}, the latest first:`, ...values.map(({ period, value }) => `${period}: ${value}`)].join(
    '\n',
  );
  return { title: 'Recent values', publishedAt: asOf, text: tx.putBlob(text, 'private'), via: BY_FEED };
}

/** An outage takes no news away: what a back end found before stays while it is failing, as far as there is room. */
function carriedOver(earlier: Source[], taken: Source[], { backEnds }: Search, room: number): Source[] {
  const failed = new Set(backEnds.filter(({ error }) => error).map(({ name }) => name));
  const isTaken = isAmong(taken);
  return earlier.filter((source) => failed.has(source.via ?? '') && !isTaken(source)).slice(0, room);
}

/** Where and when a context is frozen. */
interface Freezing {
  round: RoundRow;
  /** For a frozen question. */
  asOf: string | undefined;
  maxSources: number;
  written: Stamp;
}

/**
 * Makes the round's next context: the user's own sources, a feed's values, then the news. Edits made during the search
 * hold. A search that failed is put on record too, so that it is never taken for an absence of news.
 */
export function freezeFindings(
  tx: Transaction,
  { series, chosen, search: record }: Findings,
  { round, asOf, maxSources, written }: Freezing,
): Gathered {
  const current = currentContext(tx, round.seq);
  const freeze = (sources: Source[], search: Search): Gathered => {
    const { id } = tx.append('context', { round: current.round, asOf, sources, search, written });
    return { round: current.round, context: id, sources: sources.length, search };
  };
  if (hasFailed(record))
    return freeze(current.sources, { ...record, retrospective: current.search?.retrospective ?? false });
  const own = current.sources.filter(isOwn);
  const removed = removedSources(tx, written.author, round.event);
  const [repeatsOwn, wasRemoved] = [isAmong(own), isAmong(removed)];
  const dropped = { ...record.dropped };
  const found = chosen.flatMap((result) => {
    if (!repeatsOwn(result) && !wasRemoved(result)) return [toSource(tx, result)];
    countDropped(dropped, repeatsOwn(result) ? 'duplicate' : 'removed');
    return [];
  });
  const values = series && asOf ? [valuesSource(tx, series, asOf)] : [];
  const carried = carriedOver(current.sources, [...own, ...found, ...removed], record, maxSources - found.length);
  const note = `Kept ${countOf(carried.length, 'earlier source')} from back ends that failed this time.`;
  const warnings = [...(record.warnings ?? []), ...(carried.length > 0 ? [note] : [])];
  return freeze([...own, ...values, ...found, ...carried], { ...record, dropped, warnings });
}
