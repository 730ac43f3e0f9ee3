import { required } from '../../../shared/model/errors.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { fitIsotonic, predictIsotonic } from '../../../shared/scoring/isotonic.ts';
import { applyPlatt, blend, fitMarketWeight, fitPlatt, type Example } from '../../../shared/scoring/recalibrate.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import type { Exclusion } from '../../../shared/scoring/wording.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Reader } from '../../ledger/sql.ts';
import { chooseMembers } from './choose.ts';
import type { Derivation } from './derivations.ts';
import { isShaped } from './load.ts';
import type { Provenance, ScoredForecast } from './rows.ts';
import { FIRST_RULES, type Rules } from './rules.ts';
import { pricedBy, readTable, type ScoredEvent, type Source } from './table.ts';
import { type ForecastVector, variantsIn, vectorReader } from './vectors.ts';

/** A derived probability, from what each member said of one market and from its price. */
export type Pooling = (said: number[], price: number) => number;

/** Fixed, so that no filter or setting changes a fit. */
const MIN_LEAD_HOURS = 3;

/** A fit is renewed once its history has grown this much. Renewing at every event would take quadratic time. */
const GROWTH = 1.05;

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
export function knownAtOf(db: Reader, { row }: ScoredEvent, provenance: Provenance): number {
  const { body, recordedAt } = readEntry(db, required(row.resolution, 'resolution'), 'resolution');
  const stated = [body, ...body.outcomes].flatMap(({ closedAt }) => toMillis(closedAt) ?? []);
  const hasTime = body.closedAt !== undefined || body.knownAt !== undefined;
  const waits = provenance === 'live' || !hasTime || wasOverturned(db, row.seq, body);
  return Math.max(...stated, toMillis(body.knownAt) ?? -Infinity, waits ? recordedAt : -Infinity);
}

/** Weighted as Brier is, so that each event weighs 1 in all. */
function examplesOf(vectors: ForecastVector[], needsPrice: boolean): Example[] {
  const rounds = vectors
    .filter(({ forecast: { columns, at } }) => !Number.isNaN(columns.time[at]))
    .filter(({ isComparable }) => isComparable || !needsPrice)
    .map(({ round: { event, prices }, probabilities }) =>
      [...probabilities].flatMap((probability, slot) => {
        const [outcome = Number.NaN, price = Number.NaN] = [event.outcomes[slot], prices[slot]];
        const isUsable = Number.isFinite(probability + outcome + (needsPrice ? price : 0));
        return isUsable ? { probability, price, outcome } : [];
      }),
    )
    .filter((round) => round.length > 0);
  return rounds.flatMap((round) =>
    round.map((example) => ({ ...example, weight: 1 / (round.length * rounds.length) })),
  );
}

export function blendAt(marketWeight: number): Pooling {
  return ([said = Number.NaN], price) => blend(marketWeight, said, price);
}

/** What a fitted blend comes to when its forecaster has added nothing to the price. */
export const MARKET_ALONE: Pooling = blendAt(1);

function fitRule({ method }: Derivation, examples: Example[]): Pooling {
  if (method === 'blend') {
    const marketWeight = fitMarketWeight(examples);
    return marketWeight === 1 ? MARKET_ALONE : blendAt(marketWeight);
  }
  if (method === 'platt') {
    const line = fitPlatt(examples);
    return ([said = Number.NaN]) => applyPlatt(line, said);
  }
  const steps = fitIsotonic(examples.map(({ probability: x, outcome: y, weight }) => ({ x, y, weight })));
  return ([said = Number.NaN]) => predictIsotonic(steps, said);
}

/** Gives the latest fit whose events were all known before a time, or null while they are too few. */
type FitAt = (time: number) => Pooling | null;

/** On these forecasts of one provenance, in the order in which their outcomes became known. */
function fitsOver(db: Source, derivation: Derivation, provenance: Provenance, forecasts: ScoredForecast[]): FitAt {
  const vectorOf = vectorReader(db, 'normalized', variantsIn(forecasts));
  const history = [...Map.groupBy(forecasts, ({ event }) => event)]
    .map(([event, own]) => ({
      knownAt: knownAtOf(db, event, provenance),
      examples: examplesOf(own.map(vectorOf), derivation.method === 'blend'),
    }))
    .filter(({ examples }) => examples.length > 0)
    .sort((a, b) => a.knownAt - b.knownAt);
  const stages: { knownAt: number; events: number; fitted?: Pooling }[] = [];
  for (let events = MIN_EVENTS; events <= history.length; events = Math.max(events + 1, Math.floor(events * GROWTH))) {
    stages.push({ knownAt: required(history[events - 1], 'event').knownAt, events });
  }
  const examplesIn = (events: number): Example[] => history.slice(0, events).flatMap(({ examples }) => examples);
  return (time) => {
    const stage = stages.findLast(({ knownAt }) => knownAt < time);
    return stage ? (stage.fitted ??= fitRule(derivation, examplesIn(stage.events))) : null;
  };
}

/** By the first event that they learn from, and then by derivation. They hold until any of their events is scored again. */
const fitted = new WeakMap<ScoredEvent, Map<string, { events: ScoredEvent[]; fits: Map<Provenance, FitAt> }>>();

/** The rule for a forecast of this provenance and time, or why there is none. */
export type RuleFor = (provenance: Provenance, time: number) => Pooling | Exclusion;

export function fittedRules(db: Source, derivation: Derivation, rules: Rules): RuleFor {
  const markets = pricedBy(
    db,
    rules.fitPricing,
    readTable(db).filter(({ row }) => !isShaped(row)),
  );
  const { forecasts } = chooseMembers(derivation.members, markets, MIN_LEAD_HOURS, {}, FIRST_RULES);
  const events = [...new Set(forecasts.map(({ event }) => event))];
  const [first] = events;
  const earlier = first && fitted.get(first)?.get(derivation.id);
  const holds = earlier?.events.length === events.length && earlier.events.every((event, at) => event === events[at]);
  const byProvenance = [...Map.groupBy(holds ? [] : forecasts, ({ row }) => row.identity.provenance)];
  const fits = holds
    ? earlier.fits
    : new Map(byProvenance.map(([one, own]) => [one, fitsOver(db, derivation, one, own)]));
  if (first) fitted.set(first, new Map(fitted.get(first)).set(derivation.id, { events, fits }));
  return (provenance, time) => (Number.isNaN(time) ? 'untimed' : (fits.get(provenance)?.(time) ?? 'tooEarlyToFit'));
}
