import type { Betting, Returns, ReturnsRow } from '../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../shared/contract/scores.ts';
import { required } from '../../shared/errors.ts';
import { estimateReturn, restsOnLongShots } from '../../shared/scoring/long-shots.ts';
import { hedgedPayout } from '../../shared/scoring/risk-aversion.ts';
import { sharpe } from '../../shared/scoring/sharpe.ts';
import { SAME_SCORE } from '../../shared/scoring/verdict.ts';
import { toInstant } from '../../shared/time.ts';
import type { Dependencies } from '../dependencies.ts';
import { readMarkets } from '../ledger/queries/markets.ts';
import type { Reader } from '../ledger/sql.ts';
import { measureRows, selectRows } from './analyse.ts';
import { isPriced, type Score, scoreOn, type WeighedEvent, weighEvents } from './stated.ts';

const BEST_BETS = 5;
const MOST_POINTS = 2000;

function payoutUnder({ riskAversion, fee }: Betting): Score {
  return ({ round, slot, probability, outcome }) => {
    const asks = { yes: round.yesAsks[slot] ?? Number.NaN, no: round.noAsks[slot] ?? Number.NaN };
    return (1 - fee) * hedgedPayout(probability, outcome, asks, riskAversion);
  };
}

/** Events of unknown close come last. Ties stay in order of key. */
function curveOf(events: WeighedEvent[], pay: Score): ReturnsRow['curve'] {
  const closeOf = ({ event }: WeighedEvent): number => event.end ?? Number.MAX_SAFE_INTEGER;
  const ordered = events.toSorted((a, b) => closeOf(a) - closeOf(b));
  const stride = Math.ceil(ordered.length / MOST_POINTS);
  let [count, profit] = [0, 0];
  return [...Map.groupBy(ordered, (_, index) => Math.floor(index / stride)).values()].map((own) => {
    count += own.length;
    profit += own.reduce((total, event) => total + scoreOn(event, pay) - 1, 0);
    return {
      events: own.map(({ event }) => event.row.key),
      count,
      at: toInstant(own.at(-1)?.event.end ?? null),
      profit,
    };
  });
}

/** A bet is all that was staked on one market: one long shot bought in four rounds is one stroke of luck. */
function bestBetsOf(
  db: Reader,
  events: WeighedEvent[],
  pay: Score,
): Pick<ReturnsRow, 'bestBets' | 'bestShare' | 'returnWithoutBest'> {
  const bets = events.flatMap(({ event, stated }) =>
    [...Map.groupBy(stated, ({ slot }) => slot)].map(([slot, own]) => {
      const stake = own.reduce((total, { weight }) => total + weight, 0);
      const paid = own.reduce((total, one) => total + one.weight * pay(one), 0);
      return { event: event.row, slot, stake, paid, profit: paid - stake };
    }),
  );
  const total = (some: typeof bets, field: 'stake' | 'paid' | 'profit'): number =>
    some.reduce((sum, bet) => sum + bet[field], 0);
  const winners = bets.filter(({ profit }) => profit > SAME_SCORE).sort((a, b) => b.profit - a.profit);
  const best = winners.slice(0, BEST_BETS);
  const rest = bets.filter((bet) => !best.includes(bet));
  return {
    bestBets: best.map(({ event, slot, stake, paid, profit }) => ({
      event: event.key,
      title: event.title,
      market: required(readMarkets(db, event.seq)[slot], 'market').label,
      payout: paid / stake,
      profit,
    })),
    bestShare: best.length === 0 ? null : total(best, 'profit') / total(winners, 'profit'),
    returnWithoutBest: rest.length === 0 ? null : total(rest, 'paid') / total(rest, 'stake'),
  };
}

/** What $1 an event would have made, spread over its rounds and markets as the leaderboard's return is. */
export function analyseReturns(
  { ledger }: Dependencies,
  { settings, betting }: { settings: ScoreSettings; betting: Betting },
): Returns {
  const pay = payoutUnder(betting);
  const measured = ledger.read((db) =>
    measureRows(selectRows(db, settings), ({ answers }, resample) => {
      const events = weighEvents(answers, isPriced);
      const payouts = events.map((event) => scoreOn(event, pay));
      const averageReturn = estimateReturn(
        events.map((event) => ({ cluster: event.cluster, value: scoreOn(event, pay) })),
        resample,
      );
      return (
        averageReturn && {
          averageReturn,
          sharpe: sharpe(payouts),
          longShots: restsOnLongShots(payouts),
          profit: (averageReturn.mean - 1) * events.length,
          ...bestBetsOf(db, events, pay),
          curve: curveOf(events, pay),
        }
      );
    }),
  );
  return { ...measured, betting };
}
