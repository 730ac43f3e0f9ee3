import { z } from 'zod';
import type { ChangedOutcomes } from '../../../shared/contract/verdicts.ts';
import { UserError } from '../../../shared/model/errors.ts';
import {
  CHALLENGE_NAMESPACE,
  makeEventKey,
  OWN_NAMESPACE,
  SIMULATED_ENDING,
  SIMULATED_NAMESPACE,
} from '../../../shared/model/event-key.ts';
import type { Market } from '../../../shared/model/question.ts';
import { readVersion } from '../entries.ts';
import type { Reader } from '../sql.ts';
import type { EventTimes } from '../standing.ts';
import { columnFor, noSuchEvent, unreadableEvents } from './privacy.ts';

/** Who decides an event. */
export type Umpire = 'venue' | 'feed' | 'file' | 'person';

export interface EventRow extends EventTimes {
  seq: number;
  collection: string;
  /** The seq of its current version. */
  version: number;
  title: string;
  category: string | null;
  cluster: string | null;
  /** The seq of the resolution that stands. */
  resolution: number | null;
  /** Merged resolutions contradict each other, so none stands. */
  disputed: number;
  /** `markets`, or the shape that its rule names. */
  shape: string;
  frozen: number;
  sealed: number;
  /** How many it has ever had. */
  markets: number;
  outcomes: Buffer;
  finalAt: Buffer;
  /** The venue's, else the scheduled close, as first recorded. */
  expectedEnd: number | null;
  umpire: Umpire;
  /** The venue's or feed's outcomes, or else those that were first recorded. Null where those are the ones that stand. */
  official: Buffer | null;
  /** The same for a question with a shape: the seq of that resolution. */
  officialResolution: number | null;
  /** When its venue or publisher was last asked, and had no result. */
  checkedAt: number | null;
  /** When a challenge may first be settled. */
  settlesAt: number | null;
}

export const EVENT_COLUMNS = `events.seq, key, collection, events.version, title, category, cluster, resolution, outcomes,
  disputed, shape, frozen, sealed, scheduled_close AS scheduledClose, ended_at AS endedAt, settled_at AS settledAt, final_at AS finalAt,
  coalesce(events.expected_end, first_close) AS expectedEnd, json_array_length(events.slots) AS markets,
  umpire, official, official_resolution AS officialResolution, checked_at AS checkedAt, settles_at AS settlesAt`;

/** Looks an event up by its key or its seq. */
export function findEvent(db: Reader, which: string | number): EventRow | undefined {
  return db.get<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE ${columnFor(which)} = ?`, which);
}

export function getEvent(db: Reader, which: string | number): EventRow {
  const event = findEvent(db, which);
  if (!event) throw noSuchEvent(which);
  return event;
}

/** The ids that Reckoner makes up are long, so their first digits will do. */
function eventsStartingWith(db: Reader, name: string): EventRow[] {
  if (!/^([a-z]+:)?[0-9a-f]{4,}$/.test(name)) return [];
  return [OWN_NAMESPACE, CHALLENGE_NAMESPACE].flatMap((namespace) => {
    const key = name.startsWith(`${namespace}:`) ? name : makeEventKey(namespace, name);
    return db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE key >= ? AND key < ?`, key, `${key}g`);
  });
}

/** Finds the event that a user means by a whole key, or by an outside id that only one event has, if they may read it. */
export function eventNamed(db: Reader, name: string): EventRow {
  const [byKey, unreadable] = [findEvent(db, name), unreadableEvents(db)];
  if (byKey && !unreadable.has(byKey.seq)) return byKey;
  const byId = db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE substr(key, instr(key, ':') + 1) = ?`, name);
  const matches = (byId.length > 0 ? byId : eventsStartingWith(db, name)).filter(({ seq }) => !unreadable.has(seq));
  if (matches.length > 1) {
    throw new UserError(
      `Several events have the id "${name}". Name one of: ${matches.map(({ key }) => key).join(', ')}`,
    );
  }
  if (!matches[0]) throw noSuchEvent(name);
  return matches[0];
}

const marketIds = z.compile(z.array(z.string()));

/** The slot of each of the event's markets, by id. */
export function slotsById(db: Reader, event: number): Map<string, number> {
  const [ids = '[]'] = db.column<string>('SELECT slots FROM events WHERE seq = ?', event);
  return new Map(marketIds.parse(JSON.parse(ids)).map((id, slot) => [id, slot]));
}

/** Folds case and width, so that search matches the same way in every script. */
export function searchable(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** Of all events, or `among` some. */
export function countChangedOutcomes(db: Reader, among?: EventRow[]): ChangedOutcomes {
  const sql = `SELECT ${EVENT_COLUMNS} FROM events WHERE official IS NOT NULL`;
  const changed = (among ?? db.all<EventRow>(sql)).filter(
    ({ official, resolution }) => official && resolution !== null,
  );
  const overruled = changed.filter(({ umpire }) => umpire === 'venue' || umpire === 'feed').length;
  const [withdrawnImports] = db.column('SELECT count(DISTINCT import) FROM withdrawals');
  return { overruled, corrected: changed.length - overruled, ...(withdrawnImports ? { withdrawnImports } : {}) };
}

export function holdsSimulated(db: Reader): boolean {
  const patterns = [`${SIMULATED_NAMESPACE}:*`, `${CHALLENGE_NAMESPACE}:*${SIMULATED_ENDING}`];
  return patterns.some((pattern) => db.get('SELECT 1 FROM events WHERE key GLOB ?', pattern));
}

/** The seqs of an event's versions, oldest first. */
export function versionsOf(db: Reader, event: number): number[] {
  return db.column('SELECT seq FROM versions WHERE event = +? ORDER BY seq', event);
}

/** Every market that the event has had, in slot order, each in its latest wording. */
export function readMarkets(db: Reader, event: number): Market[] {
  // A merged version may be later than the current one, and must not reword it.
  const versions = versionsOf(db, event);
  const { version } = getEvent(db, event);
  const inOrder = versions.at(-1) === version ? versions : [...versions, version];
  const markets = inOrder.flatMap((seq) => readVersion(db, seq).body.markets);
  return [...new Map(markets.map((market) => [market.id, market])).values()];
}
