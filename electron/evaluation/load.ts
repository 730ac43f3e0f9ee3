import type { ScoreFilter } from '../../shared/contract/scores.ts';
import { UserError } from '../../shared/errors.ts';
import { type Baseline, marketProbability } from '../../shared/scoring/price.ts';
import { EVENT_COLUMNS, type EventRow, eventNamed } from '../ledger/queries/events.ts';
import { ROUND_COLUMNS, type RoundRow, roundsOf } from '../ledger/queries/rounds.ts';
import type { Reader } from '../ledger/sql.ts';
import { emptyVector, unpackVector, VOID } from '../ledger/vectors.ts';

export interface ScoringEvent {
  row: EventRow;
  cluster: string;
  /** What leads are measured to; null if unknown. */
  end: number | null;
  /** 1 or 0 by slot; NaN for a market that is not scored. */
  outcomes: Float64Array;
  voids: number;
  finalAt: Float64Array;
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
export function eventsIn(db: Reader, filter: ScoreFilter): EventRow[] {
  const named = filter.events?.map((name) => eventNamed(db, name).seq);
  const events = db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events ORDER BY key`);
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
      passes(named, event.seq) && passes(filter.categories, event.category) && passes(filter.venues, event.collection),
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
export function loadEvents(db: Reader, rows: EventRow[], baseline: Baseline): ScoringEvent[] {
  const rounds = db.all<RoundRow>(
    `SELECT ${ROUND_COLUMNS} FROM rounds WHERE event IN (SELECT value FROM json_each(?)) ORDER BY event, taken_at`,
    JSON.stringify(rows.map(({ seq }) => seq)),
  );
  const byEvent = Map.groupBy(rounds, ({ event }) => event);
  return rows.map((row) => eventOf(row, byEvent.get(row.seq) ?? [], baseline));
}

function filledUp(bytes: Buffer, slots: number): Float64Array {
  const vector = unpackVector(bytes);
  return vector.length < slots ? emptyVector(slots, vector) : vector;
}

function eventOf(row: EventRow, rounds: RoundRow[], baseline: Baseline): ScoringEvent {
  const stored = unpackVector(row.outcomes);
  const event: ScoringEvent = {
    row,
    cluster: row.cluster ?? row.key,
    end: endOf(row),
    outcomes: stored.map((outcome) => (outcome === VOID ? Number.NaN : outcome)),
    voids: stored.filter((outcome) => outcome === VOID).length,
    finalAt: unpackVector(row.finalAt),
    hasPrices: false,
    rounds: new Map(),
  };
  for (const round of rounds) {
    const yesAsks = filledUp(round.yesAsks, stored.length);
    const noAsks = filledUp(round.noAsks, stored.length);
    const prices = new Float64Array(yesAsks.length);
    for (let slot = 0; slot < prices.length; slot++) {
      prices[slot] = marketProbability(yesAsks[slot] ?? Number.NaN, noAsks[slot] ?? Number.NaN, baseline);
    }
    event.hasPrices ||= prices.some(Number.isFinite);
    event.rounds.set(round.seq, { seq: round.seq, event, takenAt: round.takenAt, yesAsks, noAsks, prices });
  }
  return event;
}
