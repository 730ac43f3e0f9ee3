import type { ScoredProbabilities, ScoredProbabilitiesQuery } from '../../shared/contract/scores.ts';
import { required } from '../../shared/errors.ts';
import { brier } from '../../shared/scoring/brier.ts';
import { binOf } from '../../shared/scoring/ece.ts';
import { toInstant } from '../../shared/time.ts';
import type { Dependencies } from '../dependencies.ts';
import { readMarkets } from '../ledger/queries/markets.ts';
import { valueAt } from '../ledger/vectors.ts';
import { select } from './select.ts';

export function listScoredProbabilities(
  { ledger }: Dependencies,
  query: ScoredProbabilitiesQuery,
): ScoredProbabilities {
  return ledger.read((db) => {
    const answers = select(db, query.settings).rows.find(({ identity }) => identity.row === query.row)?.answers ?? [];
    const all = answers.flatMap(({ round, probabilities }) =>
      [...probabilities].flatMap((probability, slot) => {
        if (Number.isNaN(probability) || (query.bin !== undefined && binOf(probability) !== query.bin)) return [];
        const outcome = required(valueAt(round.event.outcomes, slot), 'outcome');
        return { round, slot, probability, outcome, error: brier(probability, outcome) };
      }),
    );
    const worst = all.sort((a, b) => b.error - a.error).slice(0, query.limit);
    const events = new Set(worst.map(({ round }) => round.event));
    const markets = new Map([...events].map((event) => [event, readMarkets(db, event.row.seq)]));
    return {
      total: all.length,
      items: worst.map(({ round, slot, probability, outcome, error }) => ({
        event: round.event.row.key,
        title: round.event.row.title,
        market: required(markets.get(round.event)?.[slot], 'market').label,
        roundAt: toInstant(round.takenAt),
        probability,
        price: valueAt(round.prices, slot),
        result: outcome === 1 ? 'yes' : 'no',
        brier: error,
      })),
    };
  });
}
