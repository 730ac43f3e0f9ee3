import type { ExitView, Portfolio, PositionView } from '../../../shared/contract/positions.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Execution, Position, Side } from '../../../shared/model/position.ts';
import type { Outcome } from '../../../shared/model/resolution.ts';
import { earliest, toInstant, toMillis } from '../../../shared/model/time.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { averagePrice, contractsIn, exact, sell, valueOf } from '../../../shared/scoring/order-book.ts';
import { type Leg, type PositionResult, positionResult, valuedAt } from '../../../shared/scoring/position.ts';
import { readEntry, readRound } from '../../ledger/entries.ts';
import {
  contractsLeft,
  contractsOf,
  type Holding,
  onEvent,
  readHoldings,
  readTraders,
  stakeLeft,
} from '../../ledger/queries/holdings.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { traderTest } from '../../ledger/queries/names.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOwner } from '../../ledger/teammates.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { lastBook } from '../../questions/venues/books.ts';
import { type MarketClaim, readMarketClaim } from '../market-claim.ts';
import type { ClaimReader } from '../select.ts';
import { untaken } from './book.ts';

function legOf({ mid, execution: { fills, feeUsd } }: { mid: number; execution: Execution }): Leg {
  return { contracts: contractsIn(fills), price: averagePrice(fills), mid, feeUsd };
}

function purchaseOf(position: Position): Leg {
  const { price, mid, execution } = position;
  return { contracts: contractsOf(position), price, mid, feeUsd: execution?.feeUsd ?? 0 };
}

function viewExit({ id, body }: Entry<'exit'>, isLate: boolean): ExitView {
  const { contracts, price, feeUsd } = legOf(body);
  const { fills } = body.execution;
  const proceedsUsd = exact(valueOf(fills) - feeUsd);
  return { id, soldAt: body.written.at, contracts, price, feeUsd, proceedsUsd, fills, isLate };
}

function outcomeOf(db: Reader, { event, slot, market }: MarketClaim): (Outcome & { knownAt: number }) | undefined {
  const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
  const outcome = outcomes.find((one) => one.market === market.id);
  const knownAt = earliest(event.endedAt, valueAt(unpackVector(event.finalAt), slot));
  return outcome && { ...outcome, knownAt: required(knownAt, 'time of the outcome') };
}

/** Undefined for a market that is void with no payout. */
function payoutOf({ result, payout }: Outcome, side: Side): number | undefined {
  const yes = { yes: 1, no: 0, void: payout }[result];
  return yes === undefined || side === 'yes' ? yes : 1 - yes;
}

/** All that is held of one side is offered to the last bids together, and each position has its share of what they pay. */
function markOf(db: Reader, holding: Holding, all: Holding[]): PositionView['mark'] {
  const { event, body } = holding;
  const book = lastBook(db, event, body.market);
  if (!book) return null;
  const sharers = onEvent(all, event);
  const shareOf = ({ market, side }: Position): number =>
    side === body.side
      ? Number(market === body.market)
      : (book.coupled?.find((one) => one.market === market)?.share ?? 0);
  const together = exact(sumOf(sharers.map((one) => shareOf(one.body) * contractsLeft(one))));
  const { fills = [], contracts = 0, price = 0 } = sell(untaken(book, body.market, sharers), body.side, together) ?? {};
  const sellable = exact((contracts * contractsLeft(holding)) / together);
  const { takenAt, isFailing } = book;
  return {
    takenAt,
    isFailing,
    bid: fills[0]?.price ?? 0,
    price,
    sellable,
    gainUsd: sellable * price - stakeLeft(holding),
  };
}

type Progress = Pick<PositionView, 'exits' | 'held' | 'mark' | 'outcome' | 'status' | 'result'>;

function progressOf(db: Reader, holding: Holding, claim: MarketClaim, mark: () => PositionView['mark']): Progress {
  const { body, exits } = holding;
  const outcome = outcomeOf(db, claim);
  const isLate = ({ written }: Pick<Position, 'written'>): boolean =>
    toMillis(written.at) > (outcome?.knownAt ?? Infinity);
  const bought = purchaseOf(body);
  const sales = exits.flatMap((exit) => (isLate(exit.body) ? [] : legOf(exit.body)));
  const held = exact(bought.contracts - contractsIn(sales));
  const standing = (status: Progress['status'], legs: Leg[]): Progress => ({
    exits: exits.map((exit) => viewExit(exit, isLate(exit.body))),
    held,
    mark: status === 'open' ? mark() : null,
    outcome: outcome?.result ?? null,
    status,
    result: legs.length > 0 ? positionResult(bought, legs) : null,
  });
  if (isLate(body)) return standing('late', []);
  const paid = outcome && payoutOf(outcome, body.side);
  // Cancelling a market undoes its sales too.
  if (outcome && paid === undefined) return standing('refunded', []);
  if (held === 0) return standing('sold', sales);
  return paid === undefined ? standing('open', sales) : standing('settled', [...sales, valuedAt(held, paid)]);
}

export function viewPosition(
  db: Reader,
  holding: Holding,
  now: number,
  all: Holding[] = readHoldings(db, holding.body.agent),
): PositionView {
  const { id, body } = holding;
  const claim = readMarketClaim(db, body);
  const { side, stakeUsd, orderUsd = stakeUsd, execution, round } = body;
  const belief = side === 'yes' ? claim.probability : exact(1 - claim.probability);
  const bought = purchaseOf(body);
  return {
    id,
    claimId: `${body.forecast}:${body.market}`,
    claimText: claim.text,
    event: claim.event.key,
    forecaster: claim.variant.displayName,
    belief,
    side,
    stakeUsd,
    orderUsd,
    ...bought,
    fills: execution?.fills ?? null,
    edge: execution ? belief - stakeUsd / bought.contracts : null,
    takenAt: body.written.at,
    quotedAt: (round === undefined ? execution?.quotedAt : readRound(db, round).body.takenAt) ?? null,
    ...progressOf(db, holding, claim, () =>
      !body.agent && isHiddenAt(db, claim.event, now) ? null : markOf(db, holding, all),
    ),
  };
}

/**
 * Taking a position revealed its event. Should one be hidden all the same, it has no mark. An agent's revealed nothing,
 * so the owner is not shown those on hidden events.
 */
function readPortfolio(
  db: Reader,
  now: number,
  agent: string | undefined,
  isAgentReading: boolean,
): Disclosed<Portfolio> {
  const [all, mayTrade] = [readHoldings(db, agent), traderTest(db)];
  const isOthers = agent !== undefined && !isAgentReading;
  const readable = all.filter(({ body }) => isAgentReading || mayTrade(readMarketClaim(db, body).variant));
  const shown = readable.filter(({ event }) => !isOthers || !isHiddenAt(db, getEvent(db, event), now));
  const rows = shown.map((holding) => ({ holding, view: viewPosition(db, holding, now, all) }));
  const positions = rows.map(({ view }) => view);
  const results = positions.flatMap(({ result }) => result ?? []);
  const total = (part: keyof PositionResult): number => sumOf(results.map((result) => result[part]));
  const result = {
    positions,
    openStakeUsd: exact(sumOf(rows.flatMap(({ holding, view }) => (view.status === 'open' ? stakeLeft(holding) : [])))),
    openGainUsd: sumOf(positions.map(({ mark }) => mark?.gainUsd ?? 0)),
    settled: {
      positions: results.length,
      stakeUsd: total('stakeUsd'),
      beliefUsd: total('beliefUsd'),
      priceUsd: total('priceUsd'),
      feesUsd: total('feesUsd'),
      totalUsd: total('totalUsd'),
    },
    now: toInstant(now),
    agents: isOwner(db) ? readTraders(db) : [],
    hidden: readable.length - shown.length,
  };
  return { result, events: positions.flatMap(({ mark, event }) => (mark || isOthers ? event : [])) };
}

/** `reader` is given by the agents' API alone. */
export function listPositions(
  { ledger }: Dependencies,
  asked?: { agent?: string; reader?: ClaimReader },
): Disclosed<Portfolio> {
  const { agent, reader } = asked ?? {};
  return ledger.read((db) => {
    if (agent !== undefined && !readTraders(db).includes(agent))
      throw new UserError(`No agent named "${agent}" has taken a position.`);
    return readPortfolio(db, ledger.now(), reader?.name ?? agent, reader !== undefined);
  });
}
