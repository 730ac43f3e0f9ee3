import { type RowIdentity, scoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import { toMillis } from '../../../shared/model/time.ts';
import type { Lesson } from '../../../shared/scoring/recalibrate.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Reader } from '../../ledger/sql.ts';
import { wasFinal } from './candidates.ts';
import type { Derivation } from './derivations.ts';
import type { Source } from './kept.ts';
import { eventsIn, loadEvents, type ScoringEvent } from './load.ts';
import { chooseMembers, type MemberForecast } from './members.ts';

type Provenance = RowIdentity['provenance'];

/** Fixed, so that no filter or setting changes a fit. */
const FIT_SETTINGS = scoreSettings.parse({ baseline: 'normalized', minLeadHours: 3 });

/** A fit is renewed once its history has grown this much. Renewing at every event would take quadratic time. */
const GROWTH = 1.05;

export interface PastEvent {
  knownAt: number;
  lessons: Lesson[];
}

function wasOverturned(db: Reader, event: number, { outcomes, replaces }: Resolution): boolean {
  if (!replaces) return false;
  const results = new Map(outcomes.map(({ market, result }) => [market, result]));
  return db
    .all<{ seq: number }>('SELECT seq FROM resolutions WHERE event = ?', event)
    .flatMap(({ seq }) => readEntry(db, seq, 'resolution').body.outcomes)
    .some(({ market, result }) => results.get(market) !== result);
}

/**
 * When an event's outcome can safely be called known: the latest of the times that its resolution states. A live
 * forecast, an overturned result and a resolution that states no time all wait until this ledger recorded it.
 */
function knownAtOf(db: Reader, { row }: ScoringEvent, provenance: Provenance): number {
  const { body, recordedAt } = readEntry(db, required(row.resolution, 'resolution'), 'resolution');
  const stated = [body, ...body.outcomes].flatMap(({ closedAt }) => toMillis(closedAt) ?? []);
  const hasTime = body.closedAt !== undefined || body.knownAt !== undefined;
  const waits = provenance === 'live' || !hasTime || wasOverturned(db, row.seq, body);
  return Math.max(...stated, toMillis(body.knownAt) ?? -Infinity, waits ? recordedAt : -Infinity);
}

/** Weighted as Brier is, so that each event weighs 1 in all. */
function lessonsOf(forecasts: MemberForecast[], needsPrice: boolean): Lesson[] {
  const rounds = forecasts
    .filter(({ time, statement }) => time !== null && !(needsPrice && statement.isStale))
    .map(({ round: { event, prices }, statement, time }) =>
      [...statement.probabilities].flatMap((probability, slot) => {
        const [outcome = Number.NaN, price = Number.NaN] = [event.outcomes[slot], prices[slot]];
        const isUsable = Number.isFinite(probability + outcome + (needsPrice ? price : 0));
        return isUsable && !wasFinal(event, slot, time) ? { probability, price, outcome } : [];
      }),
    )
    .filter((round) => round.length > 0);
  return rounds.flatMap((round) => round.map((lesson) => ({ ...lesson, weight: 1 / (round.length * rounds.length) })));
}

/** All that a derivation's member has had scored, in the order in which it became known. Provenances stay apart. */
export function readHistories(db: Source, { members, method }: Derivation): Map<Provenance, PastEvent[]> {
  const events = loadEvents(db, eventsIn(db, {}), FIT_SETTINGS.baseline);
  const { forecasts } = chooseMembers(db, members, events, FIT_SETTINGS, {});
  const histories = new Map<Provenance, PastEvent[]>();
  for (const [provenance, own] of Map.groupBy(forecasts, ({ row }) => row.identity.provenance)) {
    const history = [...Map.groupBy(own, ({ round }) => round.event)]
      .map(([event, made]) => ({
        knownAt: knownAtOf(db, event, provenance),
        lessons: lessonsOf(made, method === 'blend'),
      }))
      .filter(({ lessons }) => lessons.length > 0);
    histories.set(
      provenance,
      history.sort((a, b) => a.knownAt - b.knownAt),
    );
  }
  return histories;
}

/** Gives the latest fit whose events were all known before a time, or null while they are too few. */
export function fitsOver<Fit>(history: PastEvent[], fit: (lessons: Lesson[]) => Fit): (time: number) => Fit | null {
  const stages: { knownAt: number; events: number; fitted?: Fit }[] = [];
  for (let events = MIN_EVENTS; events <= history.length; events = Math.max(events + 1, Math.floor(events * GROWTH))) {
    stages.push({ knownAt: required(history[events - 1], 'event').knownAt, events });
  }
  return (time) => {
    const stage = stages.findLast(({ knownAt }) => knownAt < time);
    if (!stage) return null;
    stage.fitted ??= fit(history.slice(0, stage.events).flatMap(({ lessons }) => lessons));
    return stage.fitted;
  };
}
