import type { Gathered } from '../../../shared/contract/research.ts';
import type { Search, Source } from '../../../shared/model/context.ts';
import { countOf } from '../../../shared/model/format.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import type { RoundRow } from '../../ledger/queries/rounds.ts';
import { currentContext, isOwn, removedSources } from './contexts.ts';
import { isAmong } from './identity.ts';
import { type Candidate, countDropped } from './sift.ts';

function toSource(tx: Transaction, { title, url, date, text, via }: Candidate): Source {
  return {
    title,
    url,
    via,
    publishedAt: date ? toInstant(date.at) : undefined,
    text: text ? tx.putBlob(text, 'private') : undefined,
  };
}

/** An outage takes no news away: what a back end found before stays while it is failing, as far as there is room. */
function carriedOver(earlier: Source[], taken: Source[], { backEnds }: Search, room: number): Source[] {
  const failed = new Set(backEnds.filter(({ error }) => error).map(({ name }) => name));
  const isTaken = isAmong(taken);
  return earlier.filter((source) => failed.has(source.via ?? '') && !isTaken(source)).slice(0, room);
}

/** Makes the round's next context: the user's own sources, then what was found. Edits made during the search hold. */
export function freezeSearch(
  ledger: Ledger,
  round: RoundRow,
  chosen: Candidate[],
  record: Search,
  most: number,
): Promise<Gathered> {
  const written = ledger.stamp();
  return ledger.write((tx) => {
    const current = currentContext(tx, round.seq);
    const own = current.sources.filter(isOwn);
    const removed = removedSources(tx, ledger.author, round.event);
    const [repeatsOwn, wasRemoved] = [isAmong(own), isAmong(removed)];
    const dropped = { ...record.dropped };
    const found = chosen.flatMap((candidate) => {
      if (!repeatsOwn(candidate) && !wasRemoved(candidate)) return [toSource(tx, candidate)];
      countDropped(dropped, repeatsOwn(candidate) ? 'duplicate' : 'removed');
      return [];
    });
    const carried = carriedOver(current.sources, [...own, ...found, ...removed], record, most - found.length);
    const note = `Kept ${countOf(carried.length, 'earlier source')} from back ends that failed this time.`;
    const warnings = [...(record.warnings ?? []), ...(carried.length > 0 ? [note] : [])];
    const search = { ...record, dropped, warnings };
    const sources = [...own, ...found, ...carried];
    const { id } = tx.append('context', { round: current.round, sources, search, written });
    return { round: current.round, context: id, sources: sources.length, search };
  });
}

/** Puts a failed search on record, so that it is never taken for an absence of news. The sources and their leak flag stay. */
export async function freezeFailure(ledger: Ledger, round: RoundRow, record: Search): Promise<void> {
  const written = ledger.stamp();
  await ledger.write((tx) => {
    const current = currentContext(tx, round.seq);
    const search = { ...record, retrospective: current.search?.retrospective ?? false };
    tx.append('context', { ...current, search, written });
  });
}
