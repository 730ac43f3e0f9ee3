import type { ScoreFilter, ScoreSettings } from '../../../shared/contract/scores.ts';
import { HOUR, toMillis } from '../../../shared/model/time.ts';
import type { Exclusion } from '../../../shared/scoring/wording.ts';
import { type FailureRow, failuresOf } from '../../ledger/queries/forecasts.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { isOpenAt, standingOf } from '../../ledger/standing.ts';
import { promptNamesOf } from './choices.ts';
import { once, type Source } from './kept.ts';
import { passes, type ScoringEvent, type ScoringRound } from './load.ts';
import { type Made, type MadeByRound, madeReader, type Statement } from './made.ts';
import { MARKET, type Row, type Rows } from './rows.ts';
import { eventsWithFailures } from './stored-forecasts.ts';
import { Tally } from './tally.ts';

export interface Selector {
  db: Source;
  settings: ScoreSettings;
  /** By seq. Any other variant's forecasts are passed over as if they had never been made. */
  inScope: Set<number>;
  /** Those in scope that pass the filter. */
  wanted: Map<number, VariantRow>;
  wantsUnanswered: boolean;
  from: number | null;
  to: number | null;
  madeIn: (event: ScoringEvent) => MadeByRound;
  eventsWithFailures: Set<number>;
  rows: Rows;
  /** What belongs to no row. */
  excluded: Tally<Exclusion>;
}

/** What would count for a row in a round. The market's row states nothing but the round's own prices. */
export interface Candidate {
  row: Row;
  round: ScoringRound;
  statement: Statement | null;
  time: number | null;
}

/** Whether the way in which a variant was asked passes the filter. */
export function wasAskedAs(filter: ScoreFilter, variant: VariantRow): boolean {
  const hasPrompt = !filter.prompts?.length || promptNamesOf(variant).some((name) => passes(filter.prompts, name));
  return hasPrompt && passes(filter.modes, variant.mode);
}

export function selectorOf(db: Source, settings: ScoreSettings, inScope: VariantRow[], rows: Rows): Selector {
  const { filter } = settings;
  const { forecasters, provenances, modes, prompts, study } = filter;
  const wanted = inScope.filter((variant) => passes(forecasters, variant.name) && wasAskedAs(filter, variant));
  const wantsUnanswered =
    passes(forecasters, MARKET) && ![provenances, modes, prompts, study].some((only) => only?.length);
  // Only everyone's forecasts can tell which rounds nobody answered.
  const needed = (wantsUnanswered ? inScope : wanted).map(({ seq }) => seq);
  return {
    db,
    settings,
    inScope: new Set(inScope.map(({ seq }) => seq)),
    wanted: new Map(wanted.map((variant) => [variant.seq, variant])),
    wantsUnanswered,
    from: toMillis(filter.from),
    to: toMillis(filter.to),
    madeIn: madeReader(db, needed),
    eventsWithFailures: once(db, 'events with failures', () => eventsWithFailures(db)),
    rows,
    excluded: new Tally(),
  };
}

function isInPeriod({ from, to }: Selector, time: number | null): boolean {
  if (from === null && to === null) return true;
  return time !== null && time >= (from ?? time) && time <= (to ?? time);
}

export function leadOf({ end }: ScoringEvent, time: number | null): number | null {
  return end === null || time === null ? null : end - time;
}

/** Whether a market was already decided at this time. */
export function wasFinal({ finalAt }: ScoringEvent, slot: number, time: number | null): boolean {
  return time !== null && time >= (finalAt[slot] ?? Number.NaN);
}

export function isTooNear(minLeadHours: number, { end, hasPrices }: ScoringEvent, time: number | null): boolean {
  return end !== null && time !== null && end - time < (hasPrices ? minLeadHours * HOUR : 0);
}

/**
 * A backtest's first answer counts; otherwise the last one that keeps the minimum lead, so that a revision at the last
 * minute cannot withdraw a forecast that was going badly.
 */
function chooseAmong(selector: Selector, row: Row, round: ScoringRound, forecasts: Made[]): Candidate | null {
  let chosen: Made | null = null;
  for (const made of forecasts) {
    if (!isTooNear(selector.settings.minLeadHours, round.event, made.time) && (!chosen || !made.looksBack))
      chosen = made;
  }
  if (!chosen) {
    row.excluded.add('insideMinLead', round.seq);
    return null;
  }
  for (const other of forecasts) if (other !== chosen) row.excluded.add('superseded', other.key);
  return { row, round, statement: chosen, time: chosen.time };
}

function whyUnsettled({ event }: ScoringRound): Exclusion {
  return event.row.disputed ? 'disputed' : 'unresolved';
}

function addForecasts(selector: Selector, round: ScoringRound, forecasts: Made[], candidates: Candidate[]): void {
  const byRow = new Map<Row, Made[]>();
  for (const made of forecasts) {
    if (!selector.wanted.has(made.variant.seq) || !isInPeriod(selector, made.time)) continue;
    if (made.standing === 'late') {
      selector.excluded.add('late', made.key);
    } else if (passes(selector.settings.filter.provenances, made.standing)) {
      const row = selector.rows.of(made.variant, made.standing);
      const earlier = byRow.get(row);
      if (earlier) earlier.push(made);
      else byRow.set(row, [made]);
    }
  }
  byRow.forEach((own, row) => {
    if (round.event.row.settledAt === null) return row.excluded.add(whyUnsettled(round), round.event.row.seq);
    const candidate = chooseAmong(selector, row, round, own);
    if (candidate) candidates.push(candidate);
  });
}

/** The market's own answer in a round that nobody answered. */
function addUnanswered(selector: Selector, round: ScoringRound, candidates: Candidate[]): void {
  if (!selector.wantsUnanswered || !isInPeriod(selector, round.takenAt)) return;
  const row = round.event.hasPrices ? selector.rows.of(null, 'none') : null;
  const excluded = row?.excluded ?? selector.excluded;
  if (round.event.row.settledAt === null) excluded.add(whyUnsettled(round), round.event.row.seq);
  else if (isTooNear(selector.settings.minLeadHours, round.event, round.takenAt))
    excluded.add('insideMinLead', round.seq);
  else if (row) candidates.push({ row, round, statement: null, time: round.takenAt });
}

function countFailure(selector: Selector, event: ScoringEvent, failure: FailureRow): void {
  const variant = selector.wanted.get(failure.variant);
  if (!variant) return;
  const roundAt = event.rounds.get(failure.round)?.takenAt ?? null;
  const standing = standingOf(event.row, {
    forecasterType: variant.type,
    writtenHere: true,
    madeAt: failure.madeAt,
    roundAt,
  });
  const time = isOpenAt(event.row, failure.madeAt) ? failure.madeAt : roundAt;
  if (standing === 'late' || !isInPeriod(selector, time)) return;
  if (passes(selector.settings.filter.provenances, standing)) {
    selector.rows.of(variant, standing).excluded.add('failed', failure.seq);
  }
}

export function candidatesOf(selector: Selector, event: ScoringEvent): Candidate[] {
  const { db, inScope } = selector;
  const { seq } = event.row;
  if (selector.eventsWithFailures.has(seq)) {
    const failures = once(db, `failures on ${seq}`, () => failuresOf(db, seq));
    for (const failure of failures) countFailure(selector, event, failure);
  }
  const byRound = selector.madeIn(event);
  const candidates: Candidate[] = [];
  for (const round of event.rounds.values()) {
    const forecasts = byRound.get(round.seq) ?? [];
    addForecasts(selector, round, forecasts, candidates);
    const isAnswered = forecasts.some(({ variant, standing }) => standing !== 'late' && inScope.has(variant.seq));
    if (!isAnswered) addUnanswered(selector, round, candidates);
  }
  return candidates;
}
