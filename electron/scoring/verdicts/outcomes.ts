import { DAY } from '../../../shared/model/time.ts';
import { brier } from '../../../shared/scoring/brier.ts';
import { checkLastsFor, OVERDUE_AFTER } from '../../../shared/scoring/overdue.ts';
import { VENUE_IDS, VENUES } from '../../../shared/venues/index.ts';
import { readHead } from '../../ledger/entries.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import { originOf } from '../../ledger/queries/origins.ts';
import { replayedEvents } from '../../ledger/queries/rounds.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { memoized } from '../../ledger/sql.ts';
import { emptyVector, packVector, unpackVector, valueAt } from '../../ledger/vectors.ts';
import { expectedEndOf, isShaped } from '../table/load.ts';
import { othersIn, type PairedRound } from '../table/pairing.ts';
import type { Row } from '../table/rows.ts';
import { type Selection, selectAmong } from '../table/select.ts';
import { rescorer, type ScoredEvent, type Source } from '../table/table.ts';
import type { VectorOf } from '../table/vectors.ts';
import { challengeAtWorst, challengeDoubt } from './challenges.ts';

// Nobody umpires their own verdict. These score a selection's doubtful events again, under other outcomes.

/** The venues at which an early result leaves no trace of the end that was scheduled. */
const UNSCHEDULED = new Set<string>(VENUE_IDS.filter((venue) => VENUES[venue].past.end === null));

/** Some events under other outcomes, and the events of the selection whose place they take. */
export interface Alternative {
  selection: Selection;
  replaces: Set<number>;
}

export interface Alternatives {
  /** Under their venue's or feed's outcomes, where the owner's differ. */
  overruled: Alternative;
  /** Under their first outcomes, where there is only a file or a person. */
  corrected: Alternative;
  /** Under the prices of the last moment that an imported forecast's time could mean. */
  later: () => Alternative;
  /** Those overdue for these rows, as if they had resolved. A market whose outcome is unknown has no final time. */
  overdue: (rows: Row[]) => Alternative;
}

function underOfficial(row: EventRow): EventRow {
  const outcomes = row.official ?? row.outcomes;
  const [stands, official] = [unpackVector(row.outcomes), unpackVector(outcomes)];
  const isOpen = (slot: number): boolean => Number.isNaN(official[slot]) && !Number.isNaN(stands[slot]);
  const finalAt = packVector(unpackVector(row.finalAt).map((time, slot) => (isOpen(slot) ? Number.NaN : time)));
  // A file's outcomes were withdrawn, and none has taken their place.
  const wasSettled =
    (row.resolution === null && row.officialResolution !== null) ||
    (row.umpire !== 'venue' && official.some((one, slot) => !Number.isNaN(one) && valueAt(stands, slot) === null));
  const settledAt = official.some((_, slot) => isOpen(slot))
    ? null
    : (row.settledAt ?? (wasSettled ? Number.MAX_SAFE_INTEGER : null));
  return { ...row, outcomes, finalAt, settledAt, resolution: row.officialResolution ?? row.resolution };
}

function asIfResolved(row: EventRow): EventRow {
  const outcomes = emptyVector(row.markets, unpackVector(row.outcomes)).map((one) => (Number.isNaN(one) ? 0 : one));
  return { ...row, settledAt: Number.POSITIVE_INFINITY, outcomes: packVector(outcomes) };
}

/**
 * A venue must have been asked in the last week, and a publisher at all since the end. That week's grace does not hold for
 * an event that was passed over: one that was due with others which ended early, or before others' results were fetched.
 */
function overdueTest({ events, today }: Pick<Selection, 'events' | 'today'>): (row: EventRow) => boolean {
  const earlyEnds = events.flatMap(({ row, end }) => {
    const expected = row.expectedEnd ?? Infinity;
    return row.settledAt !== null && end !== null && end < expected - DAY && expected <= today ? expected : [];
  });
  const latestEarly = earlyEnds.reduce((a, b) => Math.max(a, b), -Infinity);
  const lastFetched = events.reduce(
    (last, { row }) => (row.umpire === 'venue' ? Math.max(last, row.settledAt ?? last) : last),
    -Infinity,
  );
  return (row) => {
    const { settledAt, checkedAt } = row;
    const [expected, hasVenue] = [expectedEndOf(row), row.umpire === 'venue'];
    if (settledAt !== null || expected === null) return false;
    if (checkedAt === null || checkedAt < expected)
      return today > expected + OVERDUE_AFTER || expected <= latestEarly || (hasVenue && expected <= lastFetched);
    return (
      hasVenue && (today > checkedAt + OVERDUE_AFTER || lastFetched > checkedAt + checkLastsFor(expected, checkedAt))
    );
  };
}

/**
 * The seqs of replayed events that have outlasted others of their time, which ended early, most often YES, and are scored
 * already: those that still trade, and unresolved ones with no scheduled end.
 */
export function outlastingReplays(db: Source, events: ScoredEvent[]): Set<number> {
  const replayed = replayedEvents(db);
  const unresolved = events.flatMap(({ row }) => (replayed.has(row.seq) && row.settledAt === null ? row : []));
  return new Set(unresolved.flatMap((row) => (row.endedAt === null || row.expectedEnd === null ? row.seq : [])));
}

/** The events that these signers resolved or forecast. Others came by a merge, and say nothing of what they passed over. */
function eventsOf(db: Source, signers: (string | null)[], events: ScoredEvent[]): ScoredEvent[] {
  const { author } = readHead(db);
  if (signers.includes(author) && !db.get('SELECT 1 FROM origins')) return events;
  const variants = new Set(readVariants(db).flatMap(({ seq, signer }) => (signers.includes(signer) ? seq : [])));
  return events.filter(
    ({ row, columns }) =>
      columns.variant.some((seq) => variants.has(seq)) ||
      (row.resolution !== null && signers.includes(originOf(db, row.resolution)?.signer ?? author)),
  );
}

export function alternativesTo(db: Source, selection: Selection): Alternatives {
  const rescore = rescorer(db);
  const among = (events: ScoredEvent[]): Alternative => ({
    selection: selectAmong(db, selection.settings, events),
    replaces: new Set(events.map(({ row }) => row.seq)),
  });
  const differing = selection.events.filter(({ row }) => row.official !== null);
  const official = new Map(differing.map((event) => [event, rescore(event, 'official', underOfficial)]));
  const isOverruled = ({ row }: ScoredEvent): boolean => row.umpire === 'venue' || row.umpire === 'feed';
  const known = new Map<string, Alternative>();
  const overdue = (rows: Row[]): Alternative => {
    const signers = [...new Set(rows.map(({ identity }) => identity.signer))];
    const today = Math.max(...rows.map((row) => selection.homeOf(row).today));
    const isBacktest = rows.some(({ identity }) => identity.provenance === 'backtest');
    const isImported = rows.some(({ identity }) => identity.provenance === 'imported');
    return memoized(known, `${signers.join()} ${today} ${isBacktest} ${isImported}`, () => {
      // Elsewhere a file's early results wait for their expected end.
      const mayOutlast = ({ row }: ScoredEvent): boolean =>
        isBacktest || (isImported && UNSCHEDULED.has(row.collection));
      const outlasting = outlastingReplays(db, selection.events.filter(mayOutlast));
      const events = eventsOf(db, signers, selection.events);
      const isOverdue = overdueTest({ events, today });
      const isInDoubt = challengeDoubt(db, events, today - OVERDUE_AFTER);
      return among(
        selection.events
          .map((event) => (isOverruled(event) && official.get(event)) || event)
          .filter(({ row }) => (row.sealed ? isInDoubt(row) : isOverdue(row) || outlasting.has(row.seq)))
          .map((event) => rescore(event, 'resolved', asIfResolved)),
      );
    });
  };
  const later = (): Alternative =>
    memoized(known, 'later', () => {
      const sql = 'SELECT event FROM rounds WHERE replayed IS NOT NULL AND later IS NOT NULL';
      const seqs = new Set(db.column(sql));
      const events = selection.events.filter(({ row }) => seqs.has(row.seq));
      const umpired = events.map((event) => (isOverruled(event) && official.get(event)) || event);
      return among(umpired.map((event) => rescore(event, 'later', (row) => row, { ...event.pricing, isLater: true })));
    });
  return {
    later,
    overruled: among([...official.values()].filter(isOverruled)),
    corrected: among([...official.values()].filter((event) => !isOverruled(event))),
    overdue,
  };
}

/** An overdue event's round, with each unknown outcome falling against the first side (1) or for it (−1). */
export function atWorst(db: Source, round: PairedRound, against: 1 | -1, vectorOf: VectorOf): PairedRound {
  if (isShaped(round.forecast.event.row)) return challengeAtWorst(db, round, against);
  const { round: scored, probabilities } = vectorOf(round.forecast);
  const others = othersIn(round, vectorOf);
  const { outcomes, finalAt } = scored.event;
  let [total, count] = [0, 0];
  probabilities.forEach((own, slot) => {
    const gapIf = (outcome: number): number => brier(own, outcome) - brier(others[slot] ?? Number.NaN, outcome);
    const isKnown = !Number.isNaN(finalAt[slot] ?? Number.NaN);
    const gap = isKnown ? gapIf(outcomes[slot] ?? 0) : against * Math.max(against * gapIf(0), against * gapIf(1));
    if (Number.isNaN(gap)) return;
    total += gap;
    count += 1;
  });
  return { ...round, value: total / count };
}
