import type { Disagreement } from '../../../shared/contract/compare.ts';
import { required } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { SAME_SCORE } from '../../../shared/scoring/verdict.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import { readMarkets } from '../../ledger/queries/events.ts';
import { readSources } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { valueAt } from '../../ledger/vectors.ts';
import type { ScoringRound } from '../table/load.ts';
import type { PairedRound } from '../table/pairing.ts';
import { entryOf } from '../table/rows.ts';
import type { VectorOf } from '../table/vectors.ts';

const SHOWN = 10;

interface Split {
  round: ScoringRound;
  slot: number;
  /** What each side said of that market, and the seq of its entry if it has one. */
  said: [number, number];
  entries: [number | null, number | null];
  size: number;
}

function opinionOf(db: Reader, { said, entries }: Split, side: 0 | 1): Disagreement['opinions'][0] {
  const entry = entries[side];
  const { rationale, context } = entry === null ? {} : readEntry(db, entry, 'forecast').body;
  return {
    probability: said[side],
    rationale: rationale === undefined ? null : readBlob(db, rationale),
    sources: context === undefined ? [] : readSources(db, readEntry(db, context, 'context').body),
  };
}

/** Null where the two sides agree throughout. */
function widestSplit(rounds: PairedRound[], vectorOf: VectorOf): Split | null {
  let widest: Split | null = null;
  for (const { forecast, other } of rounds) {
    const { round, probabilities } = vectorOf(forecast);
    const others = other ? vectorOf(other).probabilities : round.prices;
    const entries: Split['entries'] = [entryOf(forecast), other && entryOf(other)];
    for (let slot = 0; slot < probabilities.length; slot++) {
      const said: Split['said'] = [probabilities[slot] ?? Number.NaN, others[slot] ?? Number.NaN];
      const size = Math.abs(said[0] - said[1]);
      if (size > (widest?.size ?? SAME_SCORE)) widest = { round, slot, said, entries, size };
    }
  }
  return widest;
}

/** One for each event, or the two sides of a single match would fill the list. */
export function largestDisagreements(db: Reader, rounds: PairedRound[], vectorOf: VectorOf): Disagreement[] {
  return [...Map.groupBy(rounds, ({ forecast }) => forecast.event).values()]
    .flatMap((own) => widestSplit(own, vectorOf) ?? [])
    .sort((a, b) => b.size - a.size)
    .slice(0, SHOWN)
    .map((split) => {
      const { event, takenAt, prices } = split.round;
      return {
        event: event.row.key,
        title: event.row.title,
        market: required(readMarkets(db, event.row.seq)[split.slot], 'market').label,
        roundAt: toInstant(takenAt),
        price: valueAt(prices, split.slot),
        result: event.outcomes[split.slot] === 1 ? 'yes' : 'no',
        opinions: [opinionOf(db, split, 0), opinionOf(db, split, 1)],
      };
    });
}
