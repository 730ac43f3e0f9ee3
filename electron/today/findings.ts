import { setImmediate } from 'node:timers/promises';
import { REASON_KINDS, type TodaySettings } from '../../shared/contract/today.ts';
import { isChallenge, isOwnQuestion } from '../../shared/model/event-key.ts';
import { type Change, changesBetween, ruleChanged } from '../../shared/model/rule-change.ts';
import { DAY, earliest, SECOND } from '../../shared/model/time.ts';
import { readEntry, readVersion } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { IS_READABLE, unreadableList } from '../ledger/queries/privacy.ts';
import { isOwner } from '../ledger/teammates.ts';
import { resultMark } from './dismissals.ts';
import { EVENT_COLUMNS, type EventRow } from '../ledger/queries/events.ts';
import { isOwn } from '../ledger/queries/origins.ts';
import { type CurrentQuotes, latestQuotes } from '../ledger/queries/quotes.ts';
import { EVENT_STANDS } from '../ledger/queries/withdrawals.ts';
import { isHiddenAt } from '../ledger/seen.ts';
import { readSetting } from '../ledger/settings.ts';
import type { Reader } from '../ledger/sql.ts';
import { closeOf, isOpenAt } from '../ledger/standing.ts';
import { TODAY_SETTINGS } from '../ledger/thresholds.ts';
import { challengeAt } from '../questions/challenges/store.ts';
import { type Disagreement, disagreementOf, readModelAnswers } from './disagreement.ts';
import { type Move, movesOf } from './moves.ts';
import { type Person, personNamed } from './people.ts';
import { readViews, type View } from './views.ts';

/** How long a result stays on the queue: of an event that you forecast, and of any other. */
export const RESULT_KEPT = { yours: 30 * DAY, others: 7 * DAY };
/** A question that is due comes back this long after it was put off. */
const SNOOZE = DAY / 2;

/** A reason to look at an event, before it is put into words. */
export type Finding =
  | { kind: 'moved'; moves: [Move, ...Move[]] }
  | { kind: 'rule'; changes: Change[] }
  | { kind: 'due' | 'closing' | 'stale' | 'settled'; at: number }
  | Disagreement;

export interface Subject {
  event: Candidate;
  view: View | undefined;
  /** Absent unless the person has a forecast on it, and may see its prices. */
  quotes: CurrentQuotes | undefined;
  /** The most pressing first. */
  findings: Finding[];
}

interface Candidate extends EventRow {
  /** A venue may expect the answer long before the close on paper. */
  endsAt: number | null;
}

/** Agents' own questions are one chore, however many they are. An undated result from a file may be years old, and is no news. */
const CANDIDATES = `SELECT ${EVENT_COLUMNS}, tracked.expected_end AS endsAt FROM events LEFT JOIN tracked ON tracked.event = key
  WHERE events.seq IN (SELECT value FROM json_each(?)) AND asked_by IS NULL AND (+events.seq IN (SELECT value FROM json_each(?)) OR CASE
    WHEN settled_at IS NULL THEN coalesce(ended_at, scheduled_close) <= ? OR tracked.expected_end <= ?
    ELSE iif(frozen, settled_at, min(settled_at, coalesce(ended_at, scheduled_close, iif(tracked.event IS NULL, 0, settled_at)))) >= ? END AND ${EVENT_STANDS})`;

interface Scope {
  db: Reader;
  now: number;
  settings: TodaySettings;
}

/** When it became the user's to resolve, or null. */
function dueSince({ db, now }: Scope, event: EventRow): number | null {
  const at = isOwnQuestion(event.key) ? event.scheduledClose : isChallenge(event.key) ? event.settlesAt : null;
  if (at === null || at > now || event.disputed || !isOwner(db) || !isOwn(db, event.seq)) return null;
  return isOwnQuestion(event.key) || challengeAt(db, event.seq).terms.source.kind === 'manual' ? at : null;
}

function ruleChanges(db: Reader, event: EventRow, view: View): Change[] {
  // An own question is reworded by nobody else.
  if (view.version === event.version || (isOwnQuestion(event.key) && isOwn(db, event.seq))) return [];
  const [before, after] = [readVersion(db, view.version).body, readVersion(db, event.version).body];
  return ruleChanged(before, after) ? changesBetween(before, after) : [];
}

function whenSettled({ db }: Scope, event: EventRow, view: View | undefined, at: number): Finding[] {
  if (view?.result === resultMark(event)) return [];
  const isCancelled =
    event.frozen && event.resolution !== null && readEntry(db, event.resolution, 'resolution').body.cancelled;
  return isCancelled && !view?.forecast ? [] : [{ kind: 'settled', at }];
}

/** All that needs no price and nobody else's forecast, and so is the same in blind mode. */
function plainFindings(scope: Scope, event: Candidate, view: View | undefined): Finding[] {
  const { db, now, settings } = scope;
  if (event.settledAt !== null) return whenSettled(scope, event, view, event.settledAt);
  const lookedAt = view?.isRevisited ? view.at : -Infinity;
  if (!isOpenAt(event, now)) {
    const at = dueSince(scope, event);
    return at !== null && lookedAt < Math.max(at, now - SNOOZE) ? [{ kind: 'due', at }] : [];
  }
  const findings: Finding[] = [];
  const changes = view?.forecast ? ruleChanges(db, event, view) : [];
  if (changes.length > 0) findings.push({ kind: 'rule', changes });
  const [at, near] = [earliest(closeOf(event), event.endsAt), settings.closingDays * DAY];
  if (at !== null && Math.abs(at - now) <= near && lookedAt < at - near) findings.push({ kind: 'closing', at });
  if (view?.forecast && now - view.at >= settings.staleDays * DAY) findings.push({ kind: 'stale', at: view.at });
  return findings;
}

/** A hidden event never gets here, so neither the queue, its order nor an alert can depend on what is hidden. */
function addComparisons({ db, now, settings }: Scope, subjects: (Subject & { view: View })[]): void {
  const seqs = subjects.map(({ event }) => event.seq);
  const quotes = latestQuotes(db, seqs);
  const answers = readModelAnswers(db, seqs, now - settings.staleDays * DAY);
  for (const subject of subjects) {
    const { event, view, findings } = subject;
    subject.quotes = quotes.get(event.seq);
    const [largest, ...others] = subject.quotes ? movesOf(event, view, subject.quotes, settings.movePoints) : [];
    if (largest) findings.push({ kind: 'moved', moves: [largest, ...others] });
    const disagreement = disagreementOf(db, event, view, answers.get(event.seq) ?? [], settings.modelPoints);
    if (disagreement) findings.push(disagreement);
  }
}

const rankOf = ({ kind }: Finding): number => REASON_KINDS.indexOf(kind);

/** Within its kind. The lower, the more pressing. */
function placeOf(finding: Finding): number {
  if (finding.kind === 'moved') return -finding.moves[0].size;
  if (finding.kind === 'models') return -finding.size;
  if (finding.kind === 'rule') return 0;
  return finding.kind === 'settled' ? -finding.at : finding.at;
}

/** The person has forecast it, or must resolve it. */
export function isYours({ view, findings }: Subject): boolean {
  return Boolean(view?.forecast) || findings[0]?.kind === 'due';
}

function inOrder(subjects: Subject[]): Subject[] {
  return subjects
    .flatMap((subject) => {
      const [first] = subject.findings.sort((a, b) => rankOf(a) - rankOf(b));
      if (!first) return [];
      return { subject, rank: rankOf(first) + (isYours(subject) ? 0 : REASON_KINDS.length), place: placeOf(first) };
    })
    .sort((a, b) => a.rank - b.rank || a.place - b.place || a.subject.event.seq - b.subject.event.seq)
    .map(({ subject }) => subject);
}

/** No other can be on a queue. */
function recentEvents(db: Reader, now: number): number[] {
  const sql = `SELECT seq FROM events WHERE coalesce(settled_at >= ?, true) AND ${IS_READABLE}`;
  return db.column(sql, now - RESULT_KEPT.yours, unreadableList(db));
}

/** Those of these events that need a person, in the queue's order. Today and its alerts both read this. */
export function findSubjects(db: Reader, person: Person, now: number, events: number[]): Subject[] {
  const scope = { db, now, settings: readSetting(db, TODAY_SETTINGS) };
  const views = readViews(db, person, events);
  const forecast = JSON.stringify([...views].flatMap(([seq, view]) => (view.forecast ? seq : [])));
  const soon = now + scope.settings.closingDays * DAY;
  const subjects = db
    .all<Candidate>(CANDIDATES, JSON.stringify(events), forecast, soon, soon, now - RESULT_KEPT.others)
    .map((event): Subject => {
      const view = views.get(event.seq);
      return { event, view, quotes: undefined, findings: plainFindings(scope, event, view) };
    });
  const mayCompare = (one: Subject): one is Subject & { view: View } =>
    Boolean(one.view?.forecast) && isOpenAt(one.event, now) && !isHiddenAt(db, one.event, now);
  addComparisons(scope, subjects.filter(mayCompare));
  return inOrder(subjects);
}

/** Longer than the alerts go without looking, so that Today mostly finds their work done. */
const KEPT_FOR = 75 * SECOND;

interface Found {
  revision: string;
  at: number;
  subjects: Subject[];
}

const kept = new WeakMap<Ledger, Map<string, Found>>();

function keep(ledger: Ledger, { name }: Person, found: Found): Subject[] {
  const others = [...(kept.get(ledger) ?? [])].filter(([, { revision }]) => revision === found.revision);
  kept.set(ledger, new Map(others).set(name, found));
  return found.subjects;
}

/** The whole queue, as found a moment ago if nothing has been written since. It may not be called inside a write. */
export function recentSubjects(ledger: Ledger, person: Person): Subject[] {
  const [revision, now] = [ledger.revision(), ledger.now()];
  const known = kept.get(ledger)?.get(person.name);
  if (known?.revision === revision && known.at <= now && now < known.at + KEPT_FOR) return known.subjects;
  const subjects = findSubjects(ledger.db, person, now, recentEvents(ledger.db, now));
  return keep(ledger, person, { revision, at: now, subjects });
}

const EVENTS_A_TURN = 200;

/** The whole queue anew, a part at a time so that the window does not stall. A write meanwhile may show in only some parts. */
export async function surveySubjects(ledger: Ledger, name: string): Promise<Subject[]> {
  const [revision, now] = [ledger.revision(), ledger.now()];
  const [person, events] = [personNamed(ledger.db, name), recentEvents(ledger.db, now)];
  const parts: Subject[][] = [];
  for (let from = 0; from < events.length; from += EVENTS_A_TURN) {
    if (from > 0) await setImmediate();
    parts.push(ledger.read((db) => findSubjects(db, person, now, events.slice(from, from + EVENTS_A_TURN))));
  }
  const subjects = inOrder(parts.flat());
  return ledger.revision() === revision ? keep(ledger, person, { revision, at: now, subjects }) : subjects;
}
