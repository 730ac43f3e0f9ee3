import type { ScoreSettings } from '../../shared/contract/scores.ts';
import { required } from '../../shared/errors.ts';
import type { Provenance } from '../../shared/model/common.ts';
import { horizonOf } from '../../shared/scoring/lead-bands.ts';
import type { Counts, Exclusion } from '../../shared/scoring/wording.ts';
import { HOUR, toMillis } from '../../shared/time.ts';
import { type FailureRow, type ForecastRow, failuresOf, forecastsOf } from '../ledger/queries/forecasts.ts';
import { readVariants, type VariantRow } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { isOpenAt, standingOf } from '../ledger/standing.ts';
import { unpackVector } from '../ledger/vectors.ts';
import { promptNamesOf } from './choices.ts';
import { flagsOf } from './flags.ts';
import { eventsIn, loadEvent, passes, requireKnown, type ScoringEvent, type ScoringRound } from './load.ts';
import { MARKET, type Row, Rows } from './rows.ts';
import { Tally } from './tally.ts';

const FRESH_QUOTES = HOUR;

export interface Selection {
  rows: Row[];
  excluded: Counts<Exclusion>;
}

interface Selector {
  db: Reader;
  settings: ScoreSettings;
  variants: Map<number, VariantRow>;
  rows: Rows;
  /** When the last entry was recorded. The ledger knows nothing later, and the same ledger must give the same scores. */
  asOf: number;
  /** What belongs to no row. */
  excluded: Tally<Exclusion>;
}

/** The forecast that would count for a row in a round, or the round's own prices for the market's row. */
interface Candidate {
  row: Row;
  round: ScoringRound;
  forecast: ForecastRow | null;
  time: number | null;
}

function isInPeriod({ settings: { filter } }: Selector, time: number | null): boolean {
  const [from, to] = [toMillis(filter.from), toMillis(filter.to)];
  if (from === null && to === null) return true;
  return time !== null && time >= (from ?? time) && time <= (to ?? time);
}

function isWanted({ settings: { filter } }: Selector, variant: VariantRow): boolean {
  const hasPrompt = !filter.prompts?.length || promptNamesOf(variant).some((name) => passes(filter.prompts, name));
  return hasPrompt && passes(filter.forecasters, variant.name) && passes(filter.modes, variant.mode);
}

/** A later answer to an earlier context. In a simulation it is not called a backtest, but it is timed like one. */
function looksBack({ row }: ScoringEvent, { writtenHere, inTime, madeAt }: ForecastRow): boolean {
  return writtenHere === 1 && madeAt !== null && !(inTime === 1 && isOpenAt(row, madeAt));
}

function timeOf(round: ScoringRound, forecast: ForecastRow): number | null {
  return looksBack(round.event, forecast) ? round.takenAt : forecast.madeAt;
}

function leadOf({ end }: ScoringEvent, time: number | null): number | null {
  return end === null || time === null ? null : end - time;
}

function isTooNear({ settings }: Selector, event: ScoringEvent, time: number | null): boolean {
  const lead = leadOf(event, time);
  return lead !== null && lead < (event.hasPrices ? settings.minLeadHours * HOUR : 0);
}

/**
 * A backtest's first answer counts; otherwise the last one that keeps the minimum lead, so that a revision at the last
 * minute cannot withdraw a forecast that was going badly.
 */
function chooseAmong(selector: Selector, row: Row, round: ScoringRound, forecasts: ForecastRow[]): Candidate | null {
  const eligible = forecasts.filter((forecast) => !isTooNear(selector, round.event, timeOf(round, forecast)));
  const forecast = eligible.findLast((one) => !looksBack(round.event, one)) ?? eligible[0];
  if (!forecast) {
    row.excluded.add('insideMinLead', round.seq);
    return null;
  }
  for (const other of forecasts) if (other !== forecast) row.excluded.add('superseded', other.seq);
  return { row, round, forecast, time: timeOf(round, forecast) };
}

function forecastCandidates(selector: Selector, round: ScoringRound, forecasts: ForecastRow[]): Candidate[] {
  const byRow = new Map<Row, ForecastRow[]>();
  for (const forecast of forecasts) {
    const variant = required(selector.variants.get(forecast.variant), 'variant');
    if (!isWanted(selector, variant) || !isInPeriod(selector, timeOf(round, forecast))) continue;
    if (forecast.standing === 'late') {
      selector.excluded.add('late', forecast.seq);
    } else if (passes(selector.settings.filter.provenances, forecast.standing)) {
      const row = selector.rows.of(variant, forecast.standing);
      byRow.set(row, [...(byRow.get(row) ?? []), forecast]);
    }
  }
  return [...byRow].flatMap(([row, own]) => {
    if (round.event.row.settledAt !== null) return chooseAmong(selector, row, round, own) ?? [];
    row.excluded.add('unresolved', round.event.row.seq);
    return [];
  });
}

/** The market's own answer in a round that nobody answered. */
function unansweredCandidate(selector: Selector, round: ScoringRound): Candidate[] {
  const { forecasters, provenances, modes, prompts, study } = selector.settings.filter;
  const isAskedFor = passes(forecasters, MARKET) && ![provenances, modes, prompts, study].some((only) => only?.length);
  if (!isAskedFor || !isInPeriod(selector, round.takenAt)) return [];
  const row = round.event.hasPrices ? selector.rows.of(null, 'none') : null;
  const excluded = row?.excluded ?? selector.excluded;
  if (round.event.row.settledAt === null) excluded.add('unresolved', round.event.row.seq);
  else if (isTooNear(selector, round.event, round.takenAt)) excluded.add('insideMinLead', round.seq);
  else if (row) return [{ row, round, forecast: null, time: round.takenAt }];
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

function candidatesOf(selector: Selector, event: ScoringEvent): Candidate[] {
  for (const failure of failuresOf(selector.db, event.row.seq)) countFailure(selector, event, failure);
  const byRound = Map.groupBy(forecastsOf(selector.db, event.row.seq), ({ round }) => round);
  return [...event.rounds.values()].flatMap((round) => {
    const forecasts = byRound.get(round.seq) ?? [];
    const isAnswered = forecasts.some(({ standing }) => standing !== 'late');
    return [
      ...forecastCandidates(selector, round, forecasts),
      ...(isAnswered ? [] : unansweredCandidate(selector, round)),
    ];
  });
}

/** Asked of the forecast that counts, so that a horizon never brings back one which a revision passed over. */
function isInHorizon({ settings: { filter } }: Selector, { row, round, time }: Candidate): boolean {
  if (!filter.horizons?.length) return true;
  const horizon = horizonOf(leadOf(round.event, time));
  if (horizon === null) row.excluded.add('unknownHorizon', round.seq);
  return passes(filter.horizons, horizon);
}

function isDue({ settings, asOf }: Selector, { row, round }: Candidate): boolean {
  if (!settings.afterScheduledClose) return true;
  const { seq, scheduledClose } = round.event.row;
  if (scheduledClose === null) row.flags.add('unknownSchedule', seq);
  const isEarly = scheduledClose !== null && scheduledClose > asOf;
  if (isEarly) row.excluded.add('beforeScheduledClose', seq);
  return !isEarly;
}

/** A forecaster's rounds count toward this under any provenance: one model's live and backtest rounds never overlap. */
function keepCommon(candidates: Candidate[]): Candidate[] {
  const variantsIn = (some: Candidate[]): number => new Set(some.map(({ row }) => row.variant).filter(Boolean)).size;
  const everyone = variantsIn(candidates);
  return [...Map.groupBy(candidates, ({ round }) => round)].flatMap(([round, inRound]) => {
    if (variantsIn(inRound) === everyone) return inRound;
    for (const { row } of inRound) row.excluded.add('notCommon', round.seq);
    return [];
  });
}

/** Blanks each market that cannot be scored, counts why, and gives the row what remains. Returns whether any did. */
function admit({ db }: Selector, { row, round, forecast, time }: Candidate): boolean {
  const { event } = round;
  const stated = forecast ? unpackVector(forecast.probabilities) : round.prices;
  const counts = { scored: 0, alreadyFinal: 0, unanswered: 0, unpriced: 0 };
  const probabilities = event.outcomes.map((outcome, slot) => {
    if (Number.isNaN(outcome)) return Number.NaN;
    const probability = stated[slot] ?? Number.NaN;
    const wasFinal = time !== null && time >= (event.finalAt[slot] ?? Number.NaN);
    if (!wasFinal && Number.isNaN(round.prices[slot])) counts.unpriced += 1;
    if (!Number.isNaN(probability)) counts[wasFinal ? 'alreadyFinal' : 'scored'] += 1;
    else if (forecast && !wasFinal) counts.unanswered += 1;
    return wasFinal ? Number.NaN : probability;
  });
  row.excluded.add('void', event.row.seq, event.voids);
  row.excluded.add('unpriced', round.seq, counts.unpriced);
  row.excluded.add('alreadyFinal', forecast?.seq ?? round.seq, counts.alreadyFinal);
  row.excluded.add('unanswered', forecast?.seq ?? round.seq, counts.unanswered);
  if (counts.scored === 0) return false;

  const lead = leadOf(event, time);
  const isLive = forecast !== null && forecast.writtenHere === 1 && !looksBack(event, forecast);
  const isStale = isLive && (time === null || round.takenAt === null || time - round.takenAt >= FRESH_QUOTES);
  if (isStale && round.prices.some(Number.isFinite)) row.excluded.add('stalePrice', forecast.seq);
  if (lead === null) row.flags.add('unknownLead', forecast?.seq ?? round.seq);
  if (forecast && row.variant) {
    for (const flag of flagsOf(db, forecast, row.variant, round.takenAt)) row.flags.add(flag, forecast.seq);
  }
  row.answers.push({ round, forecast: forecast?.seq ?? null, probabilities, lead, isComparable: !isStale });
  return true;
}

/** Decides what counts. Every score and chart starts from this, so they all agree. */
export function select(db: Reader, settings: ScoreSettings): Selection {
  const variants = readVariants(db);
  const names = db.all<{ name: string }>('SELECT name FROM forecasters').map(({ name }) => name);
  requireKnown('forecaster', settings.filter.forecasters, [...names, MARKET]);
  requireKnown('prompt', settings.filter.prompts, variants.flatMap(promptNamesOf));
  const rows = new Rows(variants);
  const excluded = new Tally<Exclusion>();
  const selector = {
    db,
    settings,
    rows,
    excluded,
    asOf: db.get<{ at: number }>('SELECT recorded_at AS at FROM entries ORDER BY seq DESC LIMIT 1')?.at ?? 0,
    variants: new Map(variants.map((variant) => [variant.seq, variant])),
  };

  const candidates = eventsIn(db, settings.filter)
    .flatMap((row) => candidatesOf(selector, loadEvent(db, row, settings.baseline)))
    .filter((candidate) => isInHorizon(selector, candidate) && isDue(selector, candidate));
  const admitted = (settings.common ? keepCommon(candidates) : candidates).filter((candidate) =>
    admit(selector, candidate),
  );
  for (const [round, inRound] of Map.groupBy(admitted, (candidate) => candidate.round)) {
    if (!round.prices.some(Number.isFinite)) continue;
    const provenances = new Set(inRound.map(({ row }) => row.identity.provenance));
    for (const provenance of provenances.values().filter((name): name is Provenance => name !== 'none')) {
      admit(selector, { row: rows.of(null, provenance), round, forecast: null, time: round.takenAt });
    }
  }

  for (const row of rows.all()) excluded.absorb(row.excluded);
  return {
    rows: rows.all().filter((row) => row.variant !== null || row.answers.length > 0),
    excluded: excluded.counts(),
  };
}
