import type { ScoreFilter, ScoreSettings } from '../../shared/contract/scores.ts';
import { required } from '../../shared/errors.ts';
import type { Exclusion, Flag } from '../../shared/scoring/wording.ts';
import { HOUR, toMillis } from '../../shared/time.ts';
import { type FailureRow, failuresOf } from '../ledger/queries/forecasts.ts';
import type { VariantRow } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { isOpenAt, standingOf } from '../ledger/standing.ts';
import { promptNamesOf } from './choices.ts';
import { flagsOf } from './flags.ts';
import { passes, type ScoringEvent, type ScoringRound } from './load.ts';
import { MARKET, type Row, type Rows } from './rows.ts';
import { type StoredForecast, storedForecasts } from './stored-forecasts.ts';
import type { Tally, Thing } from './tally.ts';

const FRESH_QUOTES = HOUR;

export interface Selector {
  db: Reader;
  settings: ScoreSettings;
  /** Any other variant's forecasts are passed over as if they had never been made. */
  variants: Map<number, VariantRow>;
  eventsWithFailures: Set<number>;
  rows: Rows;
  /** What belongs to no row. */
  excluded: Tally<Exclusion>;
}

/** A forecast, recorded or derived. */
export interface Statement {
  key: Thing;
  /** Its seq; null if it is derived. */
  forecast: number | null;
  probabilities: Float64Array;
  isStale: boolean;
  flags: Flag[];
  shown: string | null;
}

/** What would count for a row in a round. The market's row states nothing but the round's own prices. */
export interface Candidate {
  row: Row;
  round: ScoringRound;
  statement: Statement | null;
  time: number | null;
}

function isInPeriod({ settings: { filter } }: Selector, time: number | null): boolean {
  if (filter.from === undefined && filter.to === undefined) return true;
  const [from, to] = [toMillis(filter.from), toMillis(filter.to)];
  return time !== null && time >= (from ?? time) && time <= (to ?? time);
}

/** Whether the way in which a variant was asked passes the filter. */
export function wasAskedAs(filter: ScoreFilter, variant: VariantRow): boolean {
  const hasPrompt = !filter.prompts?.length || promptNamesOf(variant).some((name) => passes(filter.prompts, name));
  return hasPrompt && passes(filter.modes, variant.mode);
}

function isWanted({ settings: { filter } }: Selector, variant: VariantRow): boolean {
  return passes(filter.forecasters, variant.name) && wasAskedAs(filter, variant);
}

/** A later answer to an earlier context. In a simulation it is not called a backtest, but it is timed like one. */
function looksBack({ row }: ScoringEvent, { writtenHere, inTime, madeAt }: StoredForecast): boolean {
  return writtenHere === 1 && madeAt !== null && !(inTime === 1 && isOpenAt(row, madeAt));
}

function timeOf(round: ScoringRound, forecast: StoredForecast): number | null {
  return looksBack(round.event, forecast) ? round.takenAt : forecast.madeAt;
}

export function leadOf({ end }: ScoringEvent, time: number | null): number | null {
  return end === null || time === null ? null : end - time;
}

/** Whether a market was already decided at this time. */
export function wasFinal({ finalAt }: ScoringEvent, slot: number, time: number | null): boolean {
  return time !== null && time >= (finalAt[slot] ?? Number.NaN);
}

function isTooNear({ settings }: Selector, event: ScoringEvent, time: number | null): boolean {
  const lead = leadOf(event, time);
  return lead !== null && lead < (event.hasPrices ? settings.minLeadHours * HOUR : 0);
}

/** A forecaster who is shown no sources is shown the same whichever context its round has. */
function shownTo({ mode }: VariantRow, { context }: StoredForecast): string | null {
  if (mode === 'market' || mode === 'none') return mode;
  return mode === null && context === null ? null : `${mode ?? 'both'}/${context}`;
}

function statementOf({ db, variants }: Selector, round: ScoringRound, forecast: StoredForecast): Statement {
  const variant = required(variants.get(forecast.variant), 'variant');
  const time = timeOf(round, forecast);
  const isLive = forecast.writtenHere === 1 && !looksBack(round.event, forecast);
  return {
    key: forecast.seq,
    forecast: forecast.seq,
    probabilities: forecast.probabilities,
    isStale: isLive && (time === null || round.takenAt === null || time - round.takenAt >= FRESH_QUOTES),
    flags: flagsOf(db, forecast, variant, round.takenAt),
    shown: shownTo(variant, forecast),
  };
}

/**
 * A backtest's first answer counts; otherwise the last one that keeps the minimum lead, so that a revision at the last
 * minute cannot withdraw a forecast that was going badly.
 */
function chooseAmong(selector: Selector, row: Row, round: ScoringRound, forecasts: StoredForecast[]): Candidate | null {
  const eligible = forecasts.filter((forecast) => !isTooNear(selector, round.event, timeOf(round, forecast)));
  const forecast = eligible.findLast((one) => !looksBack(round.event, one)) ?? eligible[0];
  if (!forecast) {
    row.excluded.add('insideMinLead', round.seq);
    return null;
  }
  for (const other of forecasts) if (other !== forecast) row.excluded.add('superseded', other.seq);
  return { row, round, statement: statementOf(selector, round, forecast), time: timeOf(round, forecast) };
}

function whyUnsettled({ event }: ScoringRound): Exclusion {
  return event.row.disputed ? 'disputed' : 'unresolved';
}

function forecastCandidates(selector: Selector, round: ScoringRound, forecasts: StoredForecast[]): Candidate[] {
  const byRow = new Map<Row, StoredForecast[]>();
  for (const forecast of forecasts) {
    const variant = required(selector.variants.get(forecast.variant), 'variant');
    if (!isWanted(selector, variant) || !isInPeriod(selector, timeOf(round, forecast))) continue;
    if (forecast.standing === 'late') {
      selector.excluded.add('late', forecast.seq);
    } else if (passes(selector.settings.filter.provenances, forecast.standing)) {
      const row = selector.rows.of(variant, forecast.standing);
      const earlier = byRow.get(row);
      byRow.set(row, earlier ? [...earlier, forecast] : [forecast]);
    }
  }
  return [...byRow].flatMap(([row, own]) => {
    if (round.event.row.settledAt !== null) return chooseAmong(selector, row, round, own) ?? [];
    row.excluded.add(whyUnsettled(round), round.event.row.seq);
    return [];
  });
}

function wantsUnanswered({ settings }: Selector): boolean {
  const { forecasters, provenances, modes, prompts, study } = settings.filter;
  return passes(forecasters, MARKET) && ![provenances, modes, prompts, study].some((only) => only?.length);
}

/** The market's own answer in a round that nobody answered. */
function unansweredCandidate(selector: Selector, round: ScoringRound): Candidate[] {
  if (!wantsUnanswered(selector) || !isInPeriod(selector, round.takenAt)) return [];
  const row = round.event.hasPrices ? selector.rows.of(null, 'none') : null;
  const excluded = row?.excluded ?? selector.excluded;
  if (round.event.row.settledAt === null) excluded.add(whyUnsettled(round), round.event.row.seq);
  else if (isTooNear(selector, round.event, round.takenAt)) excluded.add('insideMinLead', round.seq);
  else if (row) return [{ row, round, statement: null, time: round.takenAt }];
  return [];
}

function countFailure(selector: Selector, event: ScoringEvent, failure: FailureRow): void {
  const variant = required(selector.variants.get(failure.variant), 'variant');
  const roundAt = event.rounds.get(failure.round)?.takenAt ?? null;
  const standing = standingOf(event.row, {
    forecasterType: variant.type,
    writtenHere: true,
    madeAt: failure.madeAt,
    roundAt,
  });
  const time = isOpenAt(event.row, failure.madeAt) ? failure.madeAt : roundAt;
  if (standing === 'late' || !isWanted(selector, variant) || !isInPeriod(selector, time)) return;
  if (passes(selector.settings.filter.provenances, standing)) {
    selector.rows.of(variant, standing).excluded.add('failed', failure.seq);
  }
}

export function candidatesOf(selector: Selector, event: ScoringEvent): Candidate[] {
  const isInScope = ({ variant }: { variant: number }): boolean => selector.variants.has(variant);
  const failures = selector.eventsWithFailures.has(event.row.seq) ? failuresOf(selector.db, event.row.seq) : [];
  for (const failure of failures.filter(isInScope)) countFailure(selector, event, failure);
  // Only everyone's forecasts can tell which rounds nobody answered.
  const needed = [...selector.variants.values()].filter((one) => wantsUnanswered(selector) || isWanted(selector, one));
  const stored = storedForecasts(
    selector.db,
    event.row.seq,
    needed.map(({ seq }) => seq),
  );
  const byRound = Map.groupBy(stored, ({ round }) => round);
  return [...event.rounds.values()].flatMap((round) => {
    const forecasts = byRound.get(round.seq) ?? [];
    const isAnswered = forecasts.some(({ standing }) => standing !== 'late');
    return [
      ...forecastCandidates(selector, round, forecasts),
      ...(isAnswered ? [] : unansweredCandidate(selector, round)),
    ];
  });
}
