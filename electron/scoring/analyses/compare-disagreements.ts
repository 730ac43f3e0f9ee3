import type { Disagreement } from '../../../shared/contract/compare.ts';
import { required } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { SAME_SCORE } from '../../../shared/scoring/verdict.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import { readSources } from '../../ledger/queries/contexts.ts';
import { readMarkets } from '../../ledger/queries/markets.ts';
import type { Reader } from '../../ledger/sql.ts';
import { valueAt } from '../../ledger/vectors.ts';
import { groupByEvent } from '../table/load.ts';
import { type PairedRound, saidBy } from '../table/pairing.ts';

const SHOWN = 10;

interface Split {
  paired: PairedRound;
  slot: number;
  size: number;
}

function opinionOf(db: Reader, { paired, slot }: Split, side: 0 | 1): Disagreement['opinions'][0] {
  const probability = required(valueAt(saidBy(paired, side), slot), 'probability');
  const forecast = paired.answers[side]?.forecast ?? null;
  if (forecast === null) return { probability, rationale: null, sources: [] };
  const { rationale, context } = readEntry(db, forecast, 'forecast').body;
  return {
    probability,
    rationale: rationale === undefined ? null : readBlob(db, rationale),
    sources: context === undefined ? [] : readSources(db, readEntry(db, context, 'context').body),
  };
}

/** Null where the two sides agree throughout. */
function widestSplit(rounds: PairedRound[]): Split | null {
  let widest: Split | null = null;
  for (const paired of rounds) {
    const [first, second] = [saidBy(paired, 0), saidBy(paired, 1)];
    for (let slot = 0; slot < first.length; slot++) {
      const size = Math.abs((first[slot] ?? Number.NaN) - (second[slot] ?? Number.NaN));
      if (size > (widest?.size ?? SAME_SCORE)) widest = { paired, slot, size };
    }
  }
  return widest;
}

/** One for each event, or the two sides of a single match would fill the list. */
export function largestDisagreements(db: Reader, rounds: PairedRound[]): Disagreement[] {
  return groupByEvent(rounds)
    .flatMap(([, own]) => widestSplit(own) ?? [])
    .sort((a, b) => b.size - a.size)
    .slice(0, SHOWN)
    .map((split) => {
      const { event, takenAt, prices } = split.paired.round;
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
