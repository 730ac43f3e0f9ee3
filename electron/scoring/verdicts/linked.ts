import type { Valued } from '../../../shared/scoring/estimate.ts';
import { findEvent } from '../../ledger/queries/events.ts';
import { type LinkRow, latestByPair, linkDecisions } from '../../ledger/queries/links.ts';
import { memoized } from '../../ledger/sql.ts';
import { unpackVector } from '../../ledger/vectors.ts';
import { type ClusterOf, clustersUnder } from '../links/clusters.ts';
import { canJoin, observedOn, slotPairs } from '../links/joins.ts';
import { candidatesOf, matchEvents } from '../links/match.ts';
import { questionOf } from '../table/once.ts';
import type { Row } from '../table/rows.ts';
import { type Selection, selectAmong } from '../table/select.ts';
import type { ScoredEvent, Source } from '../table/table.ts';
import { winsorized } from './assigned.ts';

// Links can be chosen once it is known how each event went: winners with losers, to narrow an interval, or only those
// questions of two tables on which one side did better. So a verdict has to stand under the links that nobody chose then.

type Gap = Valued & { event: ScoredEvent };

interface LinkDoubts {
  /** The gaps with what joins left out as repeats put back. Null if they left out nothing. */
  withRepeats: Gap[] | null;
  /** Some of the gaps set a forecast on one event against a forecast on another. */
  isAcross: boolean;
  /** The gaps as they would be under other links. */
  readings: (against: 1 | -1) => Valued[][];
}

/** `second` is null for the market, and `gapsIn` gives the two sides' gaps in another selection. */
type DoubtsOn = (first: Row, second: Row | null, gaps: Gap[], gapsIn: (other: Selection) => Gap[]) => LinkDoubts;

const NO_DOUBTS: LinkDoubts = { withRepeats: null, isAcross: false, readings: () => [] };

function wasOpen(db: Source, key: string, time: number): boolean {
  const event = findEvent(db, key);
  const ends = event ? [event.endedAt, event.settledAt, event.expectedEnd, ...unpackVector(event.finalAt)] : [];
  return !ends.some((end) => end !== null && end <= time);
}

/** With no links, with those that stood while both events were open, and with all that were ever made. */
function otherClusters(db: Source, decisions: LinkRow[]): ClusterOf[] {
  const inTime = decisions.filter(
    ({ event, sameAs, madeAt }) => wasOpen(db, event, madeAt) && wasOpen(db, sameAs, madeAt),
  );
  return [[], latestByPair(inTime), decisions].map((rows) =>
    clustersUnder(
      db,
      rows.filter(({ isLink }) => isLink),
    ),
  );
}

/** The pairs of events that were ever joined, or that their titles say could be, each way round. */
function joinable(db: Source, events: ScoredEvent[], decisions: LinkRow[]): [ScoredEvent, ScoredEvent][] {
  const byKey = new Map(events.map((event) => [event.row.key, event]));
  const matches = matchEvents(
    candidatesOf(
      db,
      events.map(({ row }) => row),
    ),
  );
  return [...matches, ...decisions.filter(({ isLink }) => isLink)].flatMap(({ event, sameAs, markets }) => {
    const [own, other] = [byKey.get(event), byKey.get(sameAs)];
    if (!own || !other || !canJoin(db, own.row, other.row, slotPairs(db, own.row, other.row, markets))) return [];
    return [[own, other] as [ScoredEvent, ScoredEvent], [other, own] as [ScoredEvent, ScoredEvent]];
  });
}

function isCorrected({ row }: ScoredEvent): boolean {
  return row.official !== null && row.resolution !== null;
}

function eventsOf({ forecasts }: Row): Set<number> {
  return new Set(forecasts.flatMap(({ event, waits }) => (waits ? [] : event.row.seq)));
}

/** Whether a row answered an event, but has no score on it: it is open or void, or the forecast was withdrawn. */
function unscoredTest(db: Source, { variant }: Row): (event: ScoredEvent) => boolean {
  const seq = variant?.seq ?? 0;
  const withdrawn = new Set(db.column('SELECT event FROM withdrawn WHERE variant = ?', seq));
  return ({ row, columns, voids }) =>
    columns.variant.includes(seq)
      ? row.settledAt === null || voids > 0 || observedOn(db, row) === 'cancelled'
      : withdrawn.has(row.seq);
}

/** The questions that both answered and one has an outcome of, yet are not compared: never joined, or not resolved alike. */
function passedOver(
  db: Source,
  pairs: [ScoredEvent, ScoredEvent][],
  first: Row,
  second: Row,
  gaps: Gap[],
): ScoredEvent[] {
  const [own, theirs] = [eventsOf(first), eventsOf(second)];
  const [isOwnUnscored, isTheirsUnscored] = [unscoredTest(db, first), unscoredTest(db, second)];
  const compared = new Set(gaps.map(({ event }) => questionOf(event)));
  const isCompared = (event: ScoredEvent): boolean => compared.has(questionOf(event));
  const isShared = ({ row }: ScoredEvent): boolean => own.has(row.seq) && theirs.has(row.seq);
  const lacking = pairs.filter(([a, b]) => {
    if (isShared(a) || isShared(b) || (questionOf(a) === questionOf(b) && isCompared(a))) return false;
    return own.has(a.row.seq)
      ? theirs.has(b.row.seq) || (isTheirsUnscored(b) && !isCompared(a))
      : theirs.has(b.row.seq) && isOwnUnscored(a) && !isCompared(b);
  });
  return [...new Set(lacking.map(([a]) => a))];
}

export function linkDoubtsIn(db: Source, selection: Selection): DoubtsOn {
  const decisions = linkDecisions(db).filter(({ isHeeded }) => isHeeded);
  if (!decisions.some(({ isLink }) => isLink)) return () => NO_DOUBTS;
  let apart: Selection | undefined;
  let clusters: ClusterOf[] | undefined;
  let pairs: [ScoredEvent, ScoredEvent][] | undefined;
  const answered = new Map<Row, Set<number>>();

  return (first, second, gaps, gapsIn) => {
    const theirs = second && memoized(answered, second, () => eventsOf(second));
    const isAcross = ({ event }: Gap): boolean => event.joined !== undefined && theirs?.has(event.row.seq) === false;
    let withRepeats: Gap[] | null = null;
    if ([first, second].some((row) => row?.excluded.counts().repeated)) {
      const joined = selection.events.filter((event) => event.joined);
      apart ??= selectAmong(
        db,
        selection.settings,
        joined.map((event) => ({ ...event, joined: undefined })),
      );
      const questions = new Map(joined.map((event) => [event.row.seq, questionOf(event)]));
      const direct = gapsIn(apart);
      const replaced = new Set(direct.map(({ event }) => questions.get(event.row.seq)));
      withRepeats = [...gaps.filter(({ event }) => !replaced.has(questionOf(event))), ...direct];
    }
    function readings(against: 1 | -1): Valued[][] {
      const reclustered = (clusters ??= otherClusters(db, decisions)).map((clusterOf, at) =>
        ((at === 0 && withRepeats) || gaps).map((gap) => ({ ...gap, cluster: clusterOf(gap.event.row) })),
      );
      if (!second || !gaps.some(isAcross)) return reclustered;
      // Outcomes that agree only since a correction count as ones that conflict.
      const corrected = new Set(selection.events.filter(isCorrected).map(questionOf));
      const sound = gaps.filter((gap) => !(isAcross(gap) && corrected.has(questionOf(gap.event))));
      const missing = passedOver(db, (pairs ??= joinable(db, selection.events, decisions)), first, second, sound);
      const bounds = missing.map(({ cluster }) => ({ cluster, value: against * Infinity }));
      return bounds.length === 0 ? reclustered : [...reclustered, winsorized(sound, bounds, against)];
    }
    return { withRepeats, isAcross: gaps.some(isAcross), readings };
  };
}
