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

/** What one side said of each market, and the seq of its entry if it has one. */
interface Side {
  probabilities: Float64Array;
  entry: number | null;
}

interface Split {
  round: ScoringRound;
  sides: [Side, Side];
  slot: number;
  size: number;
}

function opinionOf(db: Reader, { probabilities, entry }: Side, slot: number): Disagreement['opinions'][0] {
  const probability = required(valueAt(probabilities, slot), 'probability');
  if (entry === null) return { probability, rationale: null, sources: [] };
  const { rationale, context } = readEntry(db, entry, 'forecast').body;
  return {
    probability,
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
    const sides: Split['sides'] = [
      { probabilities, entry: entryOf(forecast) },
      { probabilities: others, entry: other && entryOf(other) },
    ];
    for (let slot = 0; slot < probabilities.length; slot++) {
      const size = Math.abs((probabilities[slot] ?? Number.NaN) - (others[slot] ?? Number.NaN));
      if (size > (widest?.size ?? SAME_SCORE)) widest = { round, sides, slot, size };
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
        opinions: [opinionOf(db, split.sides[0], split.slot), opinionOf(db, split.sides[1], split.slot)],
      };
    });
}
