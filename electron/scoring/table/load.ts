import type { ScoreFilter } from '../../../shared/contract/scores.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { HUB_CLUSTER, isAgentsQuestion } from '../../../shared/model/event-key.ts';
import { DAY, HOUR } from '../../../shared/model/time.ts';
import { type Baseline, DEFAULT_MAX_SPREAD, isWiderThan, marketProbability } from '../../../shared/scoring/price.ts';
import { outcomesOf, type Rule } from '../../../shared/shapes/index.ts';
import { ruleOf } from '../../../shared/shapes/markets.ts';
import type { Observed } from '../../../shared/shapes/shape.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { unreadableEvents } from '../../ledger/queries/privacy.ts';
import { type RoundRow, roundsOf } from '../../ledger/queries/rounds.ts';
import { EVENT_STANDS } from '../../ledger/queries/withdrawals.ts';
import type { Reader } from '../../ledger/sql.ts';
import { emptyVector, HAD_CLOSED, pooledVector, unpackVector, VOID } from '../../ledger/vectors.ts';

const MARKETS = 'markets';

/** Which quotes are taken for prices. */
export interface Pricing {
  maxSpread: number;
  takesCertainties: boolean;
  /** A round's later prices take the place of its own. Where the market had closed, that is the outcome. */
  isLater?: boolean;
}

export const DEFAULT_PRICING: Pricing = { maxSpread: DEFAULT_MAX_SPREAD, takesCertainties: true };

/** Any quote that can be traded at, however wide. */
export const ANY_ASKS: Pricing = { maxSpread: 1, takesCertainties: false };

/** What a challenge is scored against. */
export interface Settlement {
  rule: Rule;
  observed: Observed;
}

/** An event with its outcomes and prices, market by market. */
export interface ScoringEvent {
  row: EventRow;
  cluster: string;
  /** What leads are measured to; null if unknown. */
  end: number | null;
  /** 1 or 0 by slot; NaN for a market that is not scored. */
  outcomes: Float64Array;
  finalAt: Float64Array;
  /** Null for yes/no markets, and for a challenge that is open or cancelled. */
  settlement: Settlement | null;
  hasPrices: boolean;
  rounds: Map<number, ScoringRound>;
}

export interface ScoringRound {
  seq: number;
  event: ScoringEvent;
  takenAt: number | null;
  isReplayed: boolean;
  yesAsks: Float64Array;
  noAsks: Float64Array;
  /** By slot; NaN for a market with no price. */
  baselines: Record<Baseline, Float64Array>;
  /** The baseline that was asked for. */
  prices: Float64Array;
  hasPrices: boolean;
}

export function passes<Value>(allowed: Value[] | undefined, value: Value | null): boolean {
  return !allowed?.length || (value !== null && allowed.includes(value));
}

/** A mistyped name would otherwise give an empty leaderboard and no reason for it. */
export function requireKnown(what: string, wanted: string[] | undefined, known: (string | null)[]): void {
  const unknown = wanted?.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const choices = [...new Set(known)].filter((name) => name !== null).join(', ');
  throw new UserError(`This workspace has no ${what} "${unknown}".${choices && ` It has: ${choices}.`}`);
}

/**
 * Shapes are never pooled, so a filter that names none lets only yes/no markets through. An agent's own question passes
 * only if it or its collection is named, so that it pads no record and no run pays for it unasked.
 */
export function eventsPassing<Event extends { row: EventRow }>(db: Reader, filter: ScoreFilter, all: Event[]): Event[] {
  const unreadable = unreadableEvents(db);
  const events = unreadable.size > 0 ? all.filter(({ row }) => !unreadable.has(row.seq)) : all;
  const named = new Set(filter.events?.map((name) => eventNamed(db, name).seq));
  const [categories, venues] = [events.map(({ row }) => row.category), events.map(({ row }) => row.collection)];
  requireKnown('category', filter.categories, categories);
  requireKnown('venue or data set', filter.venues, venues);
  return events.filter(
    ({ row }) =>
      row.shape === (filter.shape ?? MARKETS) &&
      (named.size === 0 || named.has(row.seq)) &&
      (!isAgentsQuestion(row) || named.size > 0 || filter.venues?.includes(row.collection)) &&
      passes(filter.categories, row.category) &&
      passes(filter.venues, row.collection),
  );
}

/** Every event that has not been withdrawn, sorted by key. */
export function eventsOf(db: Reader): EventRow[] {
  return db.all(`SELECT ${EVENT_COLUMNS} FROM events WHERE ${EVENT_STANDS} ORDER BY key`);
}

/** The events that pass the filter, sorted by key. */
export function eventsIn(db: Reader, filter: ScoreFilter): EventRow[] {
  const events = eventsOf(db).map((row) => ({ row }));
  return eventsPassing(db, filter, events).map(({ row }) => row);
}

export function isShaped({ shape }: EventRow): boolean {
  return shape !== MARKETS;
}

export function clusterOf({ cluster, key }: EventRow): string {
  return cluster ?? key;
}

/** A hub's target with no date of its own takes its cluster's. A season's peak has neither. */
export function weekOf({ cluster, scheduledClose }: EventRow): number | undefined {
  if (!cluster?.startsWith(HUB_CLUSTER)) return undefined;
  const time = scheduledClose ?? Date.parse(cluster.slice(HUB_CLUSTER.length));
  return Number.isNaN(time) ? undefined : Math.floor(time / (7 * DAY));
}

/** Whether a market was already decided at this time. */
export function wasFinal({ finalAt }: ScoringEvent, slot: number, time: number | null): boolean {
  return time !== null && time >= (finalAt[slot] ?? Number.NaN);
}

/** The minimum lead is for events with prices. An unknown lead is NaN, and is kept. */
export function isTooNear(minLeadHours: number, hasPrices: boolean, lead: number): boolean {
  return lead < (hasPrices ? minLeadHours * HOUR : 0);
}

/** A scheduled close stands in for the actual one, unless the outcome was on record before it. */
export function endOf({ endedAt, scheduledClose, settledAt }: EventRow): number | null {
  if (endedAt !== null) return endedAt;
  return scheduledClose !== null && settledAt !== null && scheduledClose <= settledAt ? scheduledClose : null;
}

/** With no schedule on record, a file's close is all that says when it was due. */
export function expectedEndOf({ expectedEnd, endedAt }: EventRow): number | null {
  return expectedEnd ?? endedAt;
}

function filledUp(bytes: Buffer, slots: number): Float64Array {
  const vector = unpackVector(bytes);
  return vector.length < slots ? emptyVector(slots, vector) : vector;
}

function roundOf(event: ScoringEvent, round: RoundRow, baseline: Baseline, pricing: Pricing): ScoringRound {
  const yesAsks = filledUp(round.yesAsks, event.outcomes.length);
  const noAsks = filledUp(round.noAsks, event.outcomes.length);
  const certainties = pricing.takesCertainties && round.certainties.length > 0 ? unpackVector(round.certainties) : [];
  const later = pricing.isLater && round.later ? unpackVector(round.later) : [];
  const under = (kind: Baseline): Float64Array => {
    const prices = pooledVector(yesAsks.length);
    for (let slot = 0; slot < prices.length; slot++) {
      const [yes = Number.NaN, no = Number.NaN] = [yesAsks[slot], noAsks[slot]];
      if (Number.isNaN(yes)) prices[slot] = certainties[slot] ?? Number.NaN;
      else if (!isWiderThan(pricing.maxSpread, yes, no)) prices[slot] = marketProbability(yes, no, kind);
    }
    for (const [slot, price] of later.entries()) {
      if (Number.isNaN(price) || Number.isNaN(prices[slot])) continue;
      prices[slot] = price === HAD_CLOSED ? (event.outcomes[slot] ?? Number.NaN) : price;
    }
    return prices;
  };
  const hasPrices = !yesAsks.every(Number.isNaN) || certainties.length > 0;
  const baselines = { normalized: under('normalized'), mid: under('mid'), ask: under('ask') };
  const prices = baselines[baseline];
  const { seq, takenAt } = round;
  return { seq, event, takenAt, isReplayed: round.replayed !== null, yesAsks, noAsks, baselines, prices, hasPrices };
}

/** Of an event that has a shape. */
export function ruleOfEvent(db: Reader, { version }: EventRow): Rule {
  return required(ruleOf(readVersion(db, version).body), 'rule');
}

export function settlementOf(db: Reader, row: EventRow): Settlement | null {
  if (!isShaped(row)) return null;
  // One that is scored as if it had resolved takes any result, which a verdict then replaces with the worst.
  if (row.settledAt === Infinity) {
    const rule = ruleOfEvent(db, row);
    return { rule, observed: { outcome: outcomesOf(rule)[0], value: '0' } };
  }
  if (row.resolution === null) return null;
  const { body } = readEntry(db, row.resolution, 'resolution');
  return body.cancelled ? null : { rule: ruleOfEvent(db, row), observed: body };
}

export function loadEvent(db: Reader, row: EventRow, baseline: Baseline, pricing: Pricing = ANY_ASKS): ScoringEvent {
  const event: ScoringEvent = {
    row,
    cluster: clusterOf(row),
    end: endOf(row),
    outcomes: unpackVector(row.outcomes).map((outcome) => (outcome === VOID ? Number.NaN : outcome)),
    finalAt: unpackVector(row.finalAt),
    settlement: settlementOf(db, row),
    hasPrices: false,
    rounds: new Map(),
  };
  for (const one of roundsOf(db, row.seq)) {
    const round = roundOf(event, one, baseline, pricing);
    event.hasPrices ||= round.hasPrices;
    event.rounds.set(round.seq, round);
  }
  return event;
}
