import type { Disagreement } from '../../shared/contract/compare.ts';
import { required } from '../../shared/errors.ts';
import { SAME_SCORE } from '../../shared/scoring/verdict.ts';
import { toInstant } from '../../shared/time.ts';
import type { PairedRound } from '../evaluation/pairing.ts';
import { readBlob } from '../ledger/blobs.ts';
import { readEntry } from '../ledger/entries.ts';
import { readSources } from '../ledger/queries/contexts.ts';
import { readMarkets } from '../ledger/queries/markets.ts';
import type { Reader } from '../ledger/sql.ts';
import { valueAt } from '../ledger/vectors.ts';

const SHOWN = 10;

interface Split {
  paired: PairedRound;
  slot: number;
  size: number;
}

function opinionOf(db: Reader, { paired, slot }: Split, side: 0 | 1): Disagreement['opinions'][0] {
  const probability = required(valueAt(paired.probabilities[side], slot), 'probability');
  const forecast = paired.answers[side]?.forecast ?? null;
  if (forecast === null) return { probability, rationale: null, sources: [] };
  const { rationale, context } = readEntry(db, forecast, 'forecast').body;
  return {
    probability,
    rationale: rationale === undefined ? null : readBlob(db, rationale),
    sources: context === undefined ? [] : readSources(db, readEntry(db, context, 'context').body),
  };
}

function widestSplit(rounds: PairedRound[]): Split {
  return rounds
    .flatMap((paired) => {
      const [first, second] = paired.probabilities;
      return paired.slots.map((slot) => ({ paired, slot, size: Math.abs((first[slot] ?? 0) - (second[slot] ?? 0)) }));
    })
    .reduce((widest, split) => (split.size > widest.size ? split : widest));
}

/** One for each event, or the two sides of a single match would fill the list. */
export function largestDisagreements(db: Reader, rounds: PairedRound[]): Disagreement[] {
  return [...Map.groupBy(rounds, ({ round }) => round.event).values()]
    .map(widestSplit)
    .filter(({ size }) => size > SAME_SCORE)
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
