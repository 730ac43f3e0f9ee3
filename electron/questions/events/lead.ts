import type { EventQuery } from '../../../shared/contract/events.ts';
import { required } from '../../../shared/model/errors.ts';
import { leadMarket } from '../../../shared/presentation/lead-market.ts';
import { readVersion } from '../../ledger/entries.ts';
import { type EventRow, slotsById } from '../../ledger/queries/events.ts';
import { type CurrentQuotes, moveAt, priceAt } from '../../ledger/queries/quotes.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { valueAt } from '../../ledger/vectors.ts';
import { readForecasts } from '../../scoring/table/forecasts.ts';

/** What every row of one list is read with. */
export interface Listing extends Pick<EventQuery, 'sort' | 'forecaster' | 'baseline'> {
  now: number;
  /** Forecasters' names, by variant. */
  names: Map<number, string>;
}

interface Said {
  forecaster: string;
  round: number;
  probability: number;
  currentGap: number | null;
}

/** One market of an event as it stands now. */
export interface Lead {
  id: string;
  label: string;
  slot: number;
  price: number | null;
  move: number | null;
  /** Each forecaster's latest forecast of it. */
  said: Said[];
}

/** The size of the gap or move that the list is sorted by, or null. */
export function sizeOf({ move, said }: Lead, { sort, forecaster }: Listing): number | null {
  const gaps = said.filter((one) => one.forecaster === (forecaster ?? one.forecaster)).map((one) => one.currentGap);
  const sizes = (sort === 'move' ? [move] : sort === 'gap' ? gaps : []).filter((size) => size !== null);
  return sizes.length === 0 ? null : Math.max(...sizes.map(Math.abs));
}

/** Another market takes the place of the usual one only if its gap or move is larger by more than this. */
const TIE = 0.005;

/**
 * The market that stands for an event: that which `happened`, or that with the largest of what the list is sorted by, or
 * else the usual one. It knows nothing of blind mode.
 */
export function readLead(
  db: Reader,
  event: EventRow,
  quotes: CurrentQuotes | undefined,
  listing: Listing,
  happened?: string | null,
): Lead {
  const { now, names, baseline, sort } = listing;
  const { markets, structure } = readVersion(db, event.version).body;
  const slots = slotsById(db, event.seq);
  const live = isOpenAt(event, now) ? quotes : undefined;
  const rounds = db.column('SELECT seq FROM rounds WHERE event = +? ORDER BY taken_at', event.seq);
  const made = readForecasts(db, event.seq, [...names.keys()]).filter(({ standing }) => standing !== 'late');
  const byRound = Map.groupBy(made, ({ round }) => round);
  const forecasts = rounds.flatMap((round) => byRound.get(round) ?? []);
  const slotOf = (id: string): number => required(slots.get(id), 'slot');

  function read(index: number): Lead {
    const { id, label } = required(markets[index], 'market');
    const slot = slotOf(id);
    const price = quotes ? priceAt(quotes, slot, baseline) : null;
    const said = new Map<string, Said>();
    for (const { variant, round, probabilities } of forecasts) {
      const [forecaster, probability] = [required(names.get(variant), 'forecaster'), valueAt(probabilities, slot)];
      if (probability === null) continue;
      const currentGap = live && price !== null ? probability - price : null;
      said.set(forecaster, { forecaster, round, probability, currentGap });
    }
    return { id, label, slot, price, move: live ? moveAt(live, slot) : null, said: [...said.values()] };
  }

  const last = made.at(-1)?.probabilities;
  const beliefs = markets.map(({ id }) =>
    quotes ? priceAt(quotes, slotOf(id), baseline) : last ? valueAt(last, slotOf(id)) : null,
  );
  const winner = markets.findIndex(({ id }) => id === happened);
  const usual = read(winner >= 0 ? winner : leadMarket(structure, beliefs));
  if (!live || (sort !== 'gap' && sort !== 'move')) return usual;
  const size = (lead: Lead): number => sizeOf(lead, listing) ?? -1;
  const largest = markets.map((_, index) => read(index)).reduce((a, b) => (size(b) > size(a) ? b : a));
  return size(largest) > size(usual) + TIE ? largest : usual;
}
