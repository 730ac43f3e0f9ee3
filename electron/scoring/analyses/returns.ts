import type { Betting, Returns, ReturnsRow } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Valued } from '../../../shared/scoring/estimate.ts';
import { estimateReturn, restsOnLongShots } from '../../../shared/scoring/long-shots.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { hedgedPayout } from '../../../shared/scoring/risk-aversion.ts';
import { sharpe } from '../../../shared/scoring/sharpe.ts';
import { SAME_SCORE } from '../../../shared/scoring/verdict.ts';
import { readMarkets } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { pooledVector } from '../../ledger/vectors.ts';
import type { ScoringEvent } from '../table/load.ts';
import type { Source } from '../table/table.ts';
import { measureRows, selectRows } from './analyse.ts';
import { eachStated, isPriced, type Score, type WeighedEvent, weighEvents } from './stated.ts';

const BEST_BETS = 5;
const MOST_POINTS = 2000;

function payoutUnder({ riskAversion, fee }: Betting): Score {
  return ({ round, slot, probability, outcome }) => {
    const asks = { yes: round.yesAsks[slot] ?? Number.NaN, no: round.noAsks[slot] ?? Number.NaN };
    return (1 - fee) * hedgedPayout(probability, outcome, asks, riskAversion);
  };
}

/** A bet is all that was staked on one market: one long shot bought in four rounds is one stroke of luck. */
interface PaidEvent extends Valued {
  event: ScoringEvent;
  /** Those that were bet on. */
  slots: number[];
  /** By slot. */
  stakes: Float64Array;
  paid: Float64Array;
}

function payEvent(weighed: WeighedEvent, pay: Score): PaidEvent {
  const { event, cluster } = weighed;
  const [stakes, paid] = [pooledVector(event.outcomes.length).fill(0), pooledVector(event.outcomes.length).fill(0)];
  const own: PaidEvent = { event, cluster, value: 0, slots: [], stakes, paid };
  eachStated(weighed, (stated, weight) => {
    const { slot } = stated;
    const payout = weight * pay(stated);
    if (stakes[slot] === 0) own.slots.push(slot);
    stakes[slot] = (stakes[slot] ?? 0) + weight;
    paid[slot] = (paid[slot] ?? 0) + payout;
    own.value += payout;
  });
  return own;
}

/** Events of unknown close come last. Ties stay in order of key. */
function curveOf(events: PaidEvent[]): ReturnsRow['curve'] {
  const closeOf = ({ event }: PaidEvent): number => event.end ?? Number.MAX_SAFE_INTEGER;
  const ordered = events.toSorted((a, b) => closeOf(a) - closeOf(b));
  const stride = Math.ceil(ordered.length / MOST_POINTS);
  let [count, profit] = [0, 0];
  return [...Map.groupBy(ordered, (_, index) => Math.floor(index / stride)).values()].map((own) => {
    count += own.length;
    profit += own.reduce((total, { value }) => total + value - 1, 0);
    return {
      events: own.map(({ event }) => event.row.key),
      count,
      at: toInstant(own.at(-1)?.event.end ?? null),
      profit,
    };
  });
}

interface Bet {
  event: ScoringEvent;
  slot: number;
  payout: number;
  profit: number;
}

/** The most profitable bets, and the profit of all that made any. Of equals, the earlier leads. */
function findBest(events: PaidEvent[]): { best: Bet[]; winnings: number } {
  let best: Bet[] = [];
  let toBeat = SAME_SCORE;
  let winnings = 0;
  for (const { event, slots, stakes, paid } of events) {
    for (const slot of slots) {
      const profit = (paid[slot] ?? 0) - (stakes[slot] ?? 0);
      if (profit > SAME_SCORE) winnings += profit;
      if (profit <= toBeat) continue;
      best.push({ event, slot, payout: (paid[slot] ?? 0) / (stakes[slot] ?? 0), profit });
      best = best.sort((a, b) => b.profit - a.profit).slice(0, BEST_BETS);
      toBeat = best[BEST_BETS - 1]?.profit ?? SAME_SCORE;
    }
  }
  return { best, winnings };
}

function returnWithout(best: Bet[], events: PaidEvent[]): number | null {
  let staked = 0;
  let returned = 0;
  for (const { event, slots, stakes, paid } of events) {
    const skipped = best.filter((bet) => bet.event === event).map(({ slot }) => slot);
    for (const slot of slots) {
      if (skipped.includes(slot)) continue;
      staked += stakes[slot] ?? 0;
      returned += paid[slot] ?? 0;
    }
  }
  return staked === 0 ? null : returned / staked;
}

function bestBetsOf(db: Reader, events: PaidEvent[]): Pick<ReturnsRow, 'bestBets' | 'bestShare' | 'returnWithoutBest'> {
  const { best, winnings } = findBest(events);
  return {
    bestBets: best.map(({ event: { row }, slot, payout, profit }) => ({
      event: row.key,
      title: row.title,
      market: required(readMarkets(db, row.seq)[slot], 'market').label,
      payout,
      profit,
    })),
    // The two sums run in different orders, so rounding could take the share past 1.
    bestShare: best.length === 0 ? null : Math.min(1, sumOf(best.map(({ profit }) => profit)) / winnings),
    returnWithoutBest: returnWithout(best, events),
  };
}

/** What $1 an event would have made, spread over its rounds and markets as the leaderboard's return is. */
export function analyseReturns(
  db: Source,
  { settings, betting }: { settings: ScoreSettings; betting: Betting },
): Returns {
  const pay = payoutUnder(betting);
  const measured = measureRows(db, selectRows(db, settings), (_, readVectors) => {
    const events = weighEvents(readVectors(), isPriced).map((event) => payEvent(event, pay));
    const payouts = events.map(({ value }) => value);
    const averageReturn = estimateReturn(events);
    return (
      averageReturn && {
        averageReturn,
        sharpe: sharpe(payouts),
        longShots: restsOnLongShots(payouts),
        profit: (averageReturn.mean - 1) * events.length,
        ...bestBetsOf(db, events),
        curve: curveOf(events),
      }
    );
  });
  return { ...measured, betting };
}
