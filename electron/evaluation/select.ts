import type { ScoreSettings } from '../../shared/contract/scores.ts';
import type { Provenance } from '../../shared/model/common.ts';
import { horizonOf } from '../../shared/scoring/lead-bands.ts';
import type { Counts, Exclusion } from '../../shared/scoring/wording.ts';
import { readVariants } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { emptyVector } from '../ledger/vectors.ts';
import { type Candidate, candidatesOf, leadOf, type Selector, wasFinal } from './candidates.ts';
import { promptNamesOf } from './choices.ts';
import { type Derivation, readDerivations } from './derivations.ts';
import { derivedCandidates } from './derive.ts';
import { eventsIn, loadEvents, passes, requireKnown, type ScoringEvent } from './load.ts';
import { type Answer, MARKET, type Row, Rows } from './rows.ts';
import { eventsWithFailures } from './stored-forecasts.ts';
import { Tally } from './tally.ts';

export interface Selection {
  rows: Row[];
  excluded: Counts<Exclusion>;
}

/** Asked of the forecast that counts, so that a horizon never brings back one which a revision passed over. */
function isInHorizon({ settings: { filter } }: Selector, { row, round, time }: Candidate): boolean {
  if (!filter.horizons?.length) return true;
  const horizon = horizonOf(leadOf(round.event, time));
  if (horizon === null) row.excluded.add('unknownHorizon', round.seq);
  return passes(filter.horizons, horizon);
}

/** Today is the time of the last entry: the ledger knows nothing later, and one ledger must always give one score. */
function keepDue(db: Reader, candidates: Candidate[]): Candidate[] {
  const today = db.get<{ at: number }>('SELECT recorded_at AS at FROM entries ORDER BY seq DESC LIMIT 1')?.at ?? 0;
  return candidates.filter(({ row, round }) => {
    const { seq, scheduledClose } = round.event.row;
    if (scheduledClose === null) row.flags.add('unknownSchedule', seq);
    const isEarly = scheduledClose !== null && scheduledClose > today;
    if (isEarly) row.excluded.add('beforeScheduledClose', seq);
    return !isEarly;
  });
}

/** A forecaster's rounds count toward this under any provenance: one model's live and backtest rounds never overlap. */
function keepCommon(events: Candidate[][]): Candidate[][] {
  const everyone = variantsIn(events.flat());
  return events.map((candidates) => answeredBy(everyone, candidates));
}

function variantsIn(candidates: Candidate[]): number {
  return new Set(candidates.map(({ row }) => row.variant).filter(Boolean)).size;
}

function answeredBy(everyone: number, candidates: Candidate[]): Candidate[] {
  return [...Map.groupBy(candidates, ({ round }) => round)].flatMap(([round, inRound]) => {
    if (variantsIn(inRound) === everyone) return inRound;
    for (const { row } of inRound) row.excluded.add('notCommon', round.seq);
    return [];
  });
}

interface Scorable {
  probabilities: Float64Array;
  scored: number;
  alreadyFinal: number;
  unanswered: number;
  unpriced: number;
}

/** Blanks each market that cannot be scored, and counts why. A vector is copied only if something in it must change. */
function scorableOf({ round, statement, time }: Candidate): Scorable {
  const { event, prices } = round;
  const { outcomes } = event;
  const stated = statement?.probabilities ?? prices;
  let probabilities =
    stated.length === outcomes.length ? stated : emptyVector(outcomes.length, stated.subarray(0, outcomes.length));
  const counts = { probabilities, scored: 0, alreadyFinal: 0, unanswered: 0, unpriced: 0 };
  for (let slot = 0; slot < outcomes.length; slot++) {
    const isStated = !Number.isNaN(probabilities[slot]);
    const isScored = !Number.isNaN(outcomes[slot]);
    if (isScored && !wasFinal(event, slot, time)) {
      if (Number.isNaN(prices[slot])) counts.unpriced += 1;
      if (isStated) counts.scored += 1;
      else if (statement) counts.unanswered += 1;
    } else if (isStated) {
      if (isScored) counts.alreadyFinal += 1;
      if (probabilities === stated) counts.probabilities = probabilities = stated.slice();
      probabilities[slot] = Number.NaN;
    }
  }
  return counts;
}

/** Adds what can be scored to the row's answers, and counts the rest. Returns whether anything could. */
function admit(candidate: Candidate, answers: Map<Row, Answer[]>): boolean {
  const { row, round, statement, time } = candidate;
  const { event } = round;
  const { key = round.seq, forecast = null, isStale = false, flags = [], shown = null } = statement ?? {};
  const scorable = scorableOf(candidate);
  row.excluded.add('void', event.row.seq, event.voids);
  row.excluded.add('unpriced', round.seq, scorable.unpriced);
  row.excluded.add('alreadyFinal', key, scorable.alreadyFinal);
  row.excluded.add('unanswered', key, scorable.unanswered);
  if (scorable.scored === 0) return false;

  const lead = leadOf(event, time);
  if (isStale && round.prices.some(Number.isFinite)) row.excluded.add('stalePrice', key);
  if (lead === null) row.flags.add('unknownLead', key);
  for (const flag of flags) row.flags.add(flag, key);
  if (!answers.has(row)) answers.set(row, []);
  answers
    .get(row)
    ?.push({ round, forecast, probabilities: scorable.probabilities, lead, isComparable: !isStale, shown });
  return true;
}

/** The market has a row for each provenance, over the rounds that were answered under it. */
function admitMarket(rows: Rows, admitted: Candidate[], answers: Map<Row, Answer[]>): void {
  for (const [round, inRound] of Map.groupBy(admitted, (candidate) => candidate.round)) {
    if (!round.prices.some(Number.isFinite)) continue;
    const provenances = new Set(inRound.map(({ row }) => row.identity.provenance));
    for (const provenance of provenances.values().filter((name): name is Provenance => name !== 'none')) {
      admit({ row: rows.of(null, provenance), round, statement: null, time: round.takenAt }, answers);
    }
  }
}

function* candidatesByEvent(
  selector: Selector,
  derivations: Derivation[],
  events: ScoringEvent[],
): Generator<Candidate[]> {
  const derived = Map.groupBy(
    derivations.flatMap((derivation) => derivedCandidates(selector, derivation, events)),
    ({ round }) => round.event,
  );
  for (const event of events) {
    const candidates = [...candidatesOf(selector, event), ...(derived.get(event) ?? [])].filter((candidate) =>
      isInHorizon(selector, candidate),
    );
    yield selector.settings.afterScheduledClose ? keepDue(selector.db, candidates) : candidates;
  }
}

/** Recorded rows lead, then derived ones, then the market's beside them. */
function placeOf({ identity, variant }: Row): number {
  if (identity.derived !== null) return 1;
  return variant === null && identity.provenance !== 'none' ? 2 : 0;
}

/**
 * Decides what counts, and hands `take` each row's answers on one event after another. It keeps none of them, so a
 * caller that needs only totals never holds every vector at once.
 */
export function selectByEvent(
  db: Reader,
  settings: ScoreSettings,
  take: (row: Row, answers: Answer[]) => void,
): Selection {
  const { filter } = settings;
  const variants = readVariants(db);
  const derivations = readDerivations(db, variants);
  const names = [...db.all<{ name: string }>('SELECT name FROM forecasters'), ...derivations].map(({ name }) => name);
  requireKnown('forecaster', filter.forecasters, [...names, MARKET]);
  requireKnown('prompt', filter.prompts, variants.flatMap(promptNamesOf));
  const rows = new Rows(variants, derivations);
  const excluded = new Tally<Exclusion>();
  const inScope = variants.filter(({ arm }) => arm?.study === filter.study);
  const selector = {
    db,
    settings,
    rows,
    excluded,
    variants: new Map(inScope.map((one) => [one.seq, one])),
    eventsWithFailures: eventsWithFailures(db),
  };

  const events = loadEvents(db, eventsIn(db, filter), settings.baseline);
  const byEvent = candidatesByEvent(selector, derivations, events);
  const answered = new Set<Row>();
  for (const candidates of settings.common ? keepCommon([...byEvent]) : byEvent) {
    const answers = new Map<Row, Answer[]>();
    admitMarket(
      rows,
      candidates.filter((candidate) => admit(candidate, answers)),
      answers,
    );
    for (const [row, own] of answers) {
      answered.add(row);
      take(row, own);
    }
  }

  const all = rows.all().sort((a, b) => placeOf(a) - placeOf(b));
  for (const row of all) excluded.absorb(row.excluded);
  return { rows: all.filter((row) => row.variant !== null || answered.has(row)), excluded: excluded.counts() };
}

/** The rows with their answers. Every score and chart starts from the same selection, so they all agree. */
export function select(db: Reader, settings: ScoreSettings): Selection {
  return selectByEvent(db, settings, (row, answers) => row.answers.push(...answers));
}
