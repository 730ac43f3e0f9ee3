import type { Entry } from '../../../shared/model/entry.ts';
import type { Outcome, Result } from '../../../shared/model/resolution.ts';
import { readEntry, readVersion } from '../entries.ts';
import { type EventRow, getEvent, type Umpire } from '../queries/events.ts';
import { isFromVenue, resolutionsOf } from '../queries/resolutions.ts';
import { OUTCOME_VALUES, packVector, pooledVector } from '../vectors.ts';
import { maySupersede, referTo, referToVersion, resolutionAt, signerAt, slotsAt, type Target } from './target.ts';

type Results = Map<string, Result | undefined>;

function resultsIn(outcomes: Outcome[]): Results {
  return new Map(outcomes.map(({ market, result }) => [market, result]));
}

/** What an entry brings from the venue. A sync carries over what its owner has overruled, so only its changes count. */
function venueResultsIn(target: Target, seq: number, isCheck: boolean): Results {
  if (isCheck) return resultsIn(readEntry(target.record, seq, 'check').body.outcomes ?? []);
  const body = resolutionAt(target, seq);
  if (!isFromVenue(target.record, body)) return new Map();
  const replaced = body.replaces && resolutionAt(target, referTo(target, body.replaces.id, 'resolution'));
  const [before, after] = [resultsIn(replaced?.outcomes ?? []), resultsIn(body.outcomes)];
  const changed = [...before.keys(), ...after.keys()].filter((market) => before.get(market) !== after.get(market));
  return new Map(changed.map((market) => [market, after.get(market)]));
}

/** The venue's latest result for each market. What this workspace heard itself comes before what a merge brought. */
function venueResults(target: Target, event: number, resolutions: number[]): Results {
  const checks = target.db.column('SELECT seq FROM checks WHERE event = +?', event);
  const isOwn = (seq: number): number => Number(signerAt(target, seq) === target.author);
  const inOrder = [...resolutions, ...checks].sort((a, b) => isOwn(a) - isOwn(b) || a - b);
  return new Map(inOrder.flatMap((seq) => [...venueResultsIn(target, seq, checks.includes(seq))]));
}

function withdrawnResolutions({ db }: Target, event: number): number[] {
  return db.column("SELECT seq FROM withdrawn WHERE event = +? AND kind = 'resolution' ORDER BY seq", event);
}

/** Each market's result before any correction or withdrawal: as it was first recorded here, or as those whom a ruling set aside stated it. */
function firstResults(target: Target, { seq, resolution }: EventRow, resolutions: number[]): Results {
  const isRuled = target.db.get('SELECT 1 FROM rulings WHERE event = +?', seq) !== undefined;
  const isSigners = (one: number): boolean => signerAt(target, one) === signerAt(target, resolution ?? 0);
  const signers = [...resolutions, ...withdrawnResolutions(target, seq)].filter(isSigners).sort((a, b) => a - b);
  // A result that came by a merge after the signer's own corrects nothing.
  const isSetAside = (one: number): boolean => !isSigners(one) && (isRuled || one < Math.min(...signers));
  const inOrder = [...resolutions.filter(isSetAside), ...signers];
  return new Map(inOrder.toReversed().flatMap((one) => [...resultsIn(resolutionAt(target, one).outcomes)]));
}

interface Official {
  umpire: Umpire;
  outcomes: Buffer | null;
  resolution: number | null;
}

function packResults(target: Target, event: number, results: Results): Buffer {
  const slots = slotsAt(target, event);
  const vector = pooledVector(slots.size);
  for (const [market, slot] of slots) {
    const result = results.get(market);
    if (result) vector[slot] = OUTCOME_VALUES[result];
  }
  return packVector(vector);
}

function officialOfMarkets(target: Target, event: EventRow, standing: number, resolutions: number[]): Official {
  const fromVenue = venueResults(target, event.seq, resolutions);
  const own = resolutionAt(target, standing).written ? 'person' : 'file';
  const umpire = event.umpire === 'venue' || fromVenue.size > 0 ? 'venue' : own;
  const results = umpire === 'venue' ? fromVenue : firstResults(target, event, resolutions);
  const outcomes = packResults(target, event.seq, results);
  return { umpire, outcomes: outcomes.equals(event.outcomes) ? null : outcomes, resolution: null };
}

function officialOfShape(target: Target, event: EventRow, standing: number, resolutions: number[]): Official {
  const byRule = resolutions.findLast((seq) => resolutionAt(target, seq).by === 'rule');
  const resolution = byRule ?? Math.min(standing, ...resolutions, ...withdrawnResolutions(target, event.seq));
  const [official, stands] = [resolutionAt(target, resolution), resolutionAt(target, standing)];
  const { resolver } = readVersion(target.record, event.version).body;
  // A local file is written by the owner, whoever reads it.
  const isOwnFile = resolver && [resolver.source, ...resolver.fallbacks][official.source ?? 0]?.kind === 'csv';
  const own = stands.written ? 'person' : 'file';
  const umpire = byRule === undefined || isOwnFile ? own : 'feed';
  const agrees = (['outcome', 'value', 'cancelled'] as const).every((field) => official[field] === stands[field]);
  if (agrees) return { umpire, outcomes: null, resolution: null };
  return { umpire, outcomes: packResults(target, event.seq, resultsIn(official.outcomes)), resolution };
}

/** Works out who decides the event, and where the resolution that stands departs from their result. */
export function restateUmpire(target: Target, seq: number): void {
  const { db, author } = target;
  const event = getEvent(db, seq);
  if (event.resolution === null) {
    const results = event.umpire === 'venue' || event.disputed ? null : firstResults(target, event, []);
    const [ending = null] = results && event.shape !== 'markets' ? withdrawnResolutions(target, seq) : [];
    const official = results && (results.size > 0 || ending) ? packResults(target, seq, results) : null;
    return void db.run('UPDATE events SET official = ?, official_resolution = ? WHERE seq = ?', official, ending, seq);
  }
  const resolutions = resolutionsOf(db, seq, author).map((one) => one.seq);
  const officialOf = event.shape === 'markets' ? officialOfMarkets : officialOfShape;
  const { umpire, outcomes, resolution } = officialOf(target, event, event.resolution, resolutions);
  const sql = 'UPDATE events SET umpire = ?, official = ?, official_resolution = ? WHERE seq = ?';
  db.run(sql, umpire, outcomes, resolution, seq);
}

export function projectCheck(target: Target, { seq, body, recordedAt }: Entry<'check'>): void {
  const { event } = referToVersion(target, body.question);
  const checkedAt = body.written ? Date.parse(body.written.at) : recordedAt;
  target.db.run('INSERT INTO checks VALUES (?, ?)', seq, event);
  const sql = 'UPDATE events SET checked_at = max(coalesce(checked_at, 0), ?) WHERE seq = ?';
  // A teammate's check does not excuse the owner from making one.
  if (maySupersede(target, seq, event)) target.db.run(sql, Math.min(checkedAt, recordedAt), event);
  restateUmpire(target, event);
}
