import type { ScoreFilter } from '../../../shared/contract/scores.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { type Baseline, marketProbability } from '../../../shared/scoring/price.ts';
import { EVENT_COLUMNS, type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { ROUND_COLUMNS, type RoundRow, roundsOf } from '../../ledger/queries/rounds.ts';
import { readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { emptyVector, pooledVector, unpackVector, VOID } from '../../ledger/vectors.ts';
import { once, type Source } from './kept.ts';

export interface ScoringEvent {
  row: EventRow;
  cluster: string;
  /** What leads are measured to; null if unknown. */
  end: number | null;
  /** 1 or 0 by slot; NaN for a market that is not scored. */
  outcomes: Float64Array;
  voids: number;
  /** It has markets, and each resolved YES or NO. */
  isAllScored: boolean;
  finalAt: Float64Array;
  /** No market was decided before this. */
  firstFinalAt: number;
  hasPrices: boolean;
  rounds: Map<number, ScoringRound>;
}

export interface ScoringRound {
  seq: number;
  event: ScoringEvent;
  takenAt: number | null;
  yesAsks: Float64Array;
  noAsks: Float64Array;
  /** The baseline by slot; NaN for a market with no price. */
  prices: Float64Array;
  /** How many markets have no price. */
  unpriced: number;
  hasPrices: boolean;
}

export function countMissing(vector: Float64Array): number {
  let missing = 0;
  for (let slot = 0; slot < vector.length; slot++) if (Number.isNaN(vector[slot])) missing += 1;
  return missing;
}

/** An event's items must stand together, as a row's answers do. That makes it far faster than `Map.groupBy`. */
export function groupByEvent<Item extends { round: ScoringRound }>(items: Item[]): [ScoringEvent, Item[]][] {
  const groups: [ScoringEvent, Item[]][] = [];
  let last: (typeof groups)[number] | undefined;
  for (const item of items) {
    if (last?.[0] === item.round.event) last[1].push(item);
    else groups.push((last = [item.round.event, [item]]));
  }
  return groups;
}

export function variantsOf(db: Source): VariantRow[] {
  return once(db, 'variants', () => readVariants(db));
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

/** The events that pass the filter, sorted by key. */
export function eventsIn(db: Source, filter: ScoreFilter): EventRow[] {
  const named = new Set(filter.events?.map((name) => eventNamed(db, name).seq));
  const events = once(db, 'events', () =>
    db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE shape = 'markets' ORDER BY key`),
  );
  requireKnown(
    'category',
    filter.categories,
    events.map(({ category }) => category),
  );
  requireKnown(
    'venue or data set',
    filter.venues,
    events.map(({ collection }) => collection),
  );
  return events.filter(
    (event) =>
      (named.size === 0 || named.has(event.seq)) &&
      passes(filter.categories, event.category) &&
      passes(filter.venues, event.collection),
  );
}

/** A scheduled close stands in for the actual one, unless the outcome was on record before it. */
function endOf({ endedAt, scheduledClose, settledAt }: EventRow): number | null {
  if (endedAt !== null) return endedAt;
  return scheduledClose !== null && settledAt !== null && scheduledClose <= settledAt ? scheduledClose : null;
}

export function loadEvent(db: Reader, row: EventRow, baseline: Baseline): ScoringEvent {
  return eventOf(row, roundsOf(db, row.seq), baseline);
}

/** With one query for all their rounds, since each query has a cost of its own. */
function readRounds(db: Reader, events: EventRow[]): Map<number, RoundRow[]> {
  const rounds = db.all<RoundRow>(
    `SELECT ${ROUND_COLUMNS} FROM rounds WHERE event IN (SELECT value FROM json_each(?)) ORDER BY event, taken_at`,
    JSON.stringify(events.map(({ seq }) => seq)),
  );
  return Map.groupBy(rounds, ({ event }) => event);
}

export function loadEvents(db: Source, rows: EventRow[], baseline: Baseline): ScoringEvent[] {
  const rounds = once(db, 'rounds', () => new Map<number, RoundRow[]>());
  const unread = rows.filter(({ seq }) => !rounds.has(seq));
  const read = readRounds(db, unread);
  for (const { seq } of unread) rounds.set(seq, read.get(seq) ?? []);
  const known = once(db, `events by ${baseline}`, () => new Map<number, ScoringEvent>());
  return rows.map((row) => {
    const event = known.get(row.seq) ?? eventOf(row, rounds.get(row.seq) ?? [], baseline);
    known.set(row.seq, event);
    return event;
  });
}

function filledUp(bytes: Buffer, slots: number): Float64Array {
  const vector = unpackVector(bytes);
  return vector.length < slots ? emptyVector(slots, vector) : vector;
}

function roundOf(event: ScoringEvent, round: RoundRow, baseline: Baseline): ScoringRound {
  const yesAsks = filledUp(round.yesAsks, event.outcomes.length);
  const noAsks = filledUp(round.noAsks, event.outcomes.length);
  const prices = pooledVector(yesAsks.length);
  for (let slot = 0; slot < prices.length; slot++) {
    prices[slot] = marketProbability(yesAsks[slot] ?? Number.NaN, noAsks[slot] ?? Number.NaN, baseline);
  }
  const unpriced = countMissing(prices);
  const { seq, takenAt } = round;
  return { seq, event, takenAt, yesAsks, noAsks, prices, unpriced, hasPrices: unpriced < prices.length };
}

function eventOf(row: EventRow, rounds: RoundRow[], baseline: Baseline): ScoringEvent {
  const stored = unpackVector(row.outcomes);
  const finalAt = unpackVector(row.finalAt);
  const outcomes = pooledVector(stored.length);
  let voids = 0;
  let firstFinalAt = Infinity;
  for (let slot = 0; slot < stored.length; slot++) {
    if (stored[slot] === VOID) voids += 1;
    else outcomes[slot] = stored[slot] ?? Number.NaN;
    const decidedAt = finalAt[slot] ?? Number.NaN;
    if (decidedAt < firstFinalAt) firstFinalAt = decidedAt;
  }
  const event: ScoringEvent = {
    row,
    cluster: row.cluster ?? row.key,
    end: endOf(row),
    outcomes,
    voids,
    isAllScored: outcomes.length > 0 && countMissing(outcomes) === 0,
    finalAt,
    firstFinalAt,
    hasPrices: false,
    rounds: new Map(),
  };
  for (const one of rounds) {
    const round = roundOf(event, one, baseline);
    event.hasPrices ||= round.hasPrices;
    event.rounds.set(round.seq, round);
  }
  return event;
}
