import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { type Horizon, horizonOf } from '../../../shared/scoring/lead-bands.ts';
import type { Counts, Exclusion } from '../../../shared/scoring/wording.ts';
import { admitAll } from './admit.ts';
import { type Candidate, candidatesOf, leadOf, type Selector, selectorOf } from './candidates.ts';
import { promptNamesOf } from './choices.ts';
import { type Derivation, readDerivations } from './derivations.ts';
import { derivedCandidates } from './derive.ts';
import { once, type Source } from './kept.ts';
import { eventsIn, loadEvents, passes, requireKnown, type ScoringEvent, variantsOf } from './load.ts';
import { type Answer, MARKET, type Row, Rows } from './rows.ts';

const EVENTS_A_REPORT = 200;

export interface Selection {
  rows: Row[];
  excluded: Counts<Exclusion>;
}

/** Asked of the forecast that counts, so that a horizon never brings back one which a revision passed over. */
function isInHorizon(horizons: Horizon[], { row, round, time }: Candidate): boolean {
  const horizon = horizonOf(leadOf(round.event, time));
  if (horizon === null) row.excluded.add('unknownHorizon', round.seq);
  return passes(horizons, horizon);
}

/** Today is the time of the last entry: the ledger knows nothing later, and one ledger must always give one score. */
function todayOf(db: Source): number {
  return db.get<{ at: number }>('SELECT recorded_at AS at FROM entries ORDER BY seq DESC LIMIT 1')?.at ?? 0;
}

function keepDue(today: number, candidates: Candidate[]): Candidate[] {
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
  const everyone = variantsIn(events);
  return events.map((candidates) => answeredBy(everyone, candidates));
}

function variantsIn(lists: Candidate[][]): number {
  const variants = new Set<Row['variant']>();
  for (const candidates of lists) for (const { row } of candidates) if (row.variant) variants.add(row.variant);
  return variants.size;
}

function answeredBy(everyone: number, candidates: Candidate[]): Candidate[] {
  return [...Map.groupBy(candidates, ({ round }) => round)].flatMap(([round, inRound]) => {
    if (variantsIn([inRound]) === everyone) return inRound;
    for (const { row } of inRound) row.excluded.add('notCommon', round.seq);
    return [];
  });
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
  const { db, settings } = selector;
  const { horizons } = settings.filter;
  const today = todayOf(db);
  for (const [done, event] of events.entries()) {
    if (done % EVENTS_A_REPORT === 0) db.report?.({ stage: 'Reading forecasts', done, total: events.length });
    const all = candidatesOf(selector, event).concat(derived.get(event) ?? []);
    const candidates = horizons?.length ? all.filter((candidate) => isInHorizon(horizons, candidate)) : all;
    yield settings.afterScheduledClose ? keepDue(today, candidates) : candidates;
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
  db: Source,
  settings: ScoreSettings,
  take: (row: Row, answers: Answer[]) => void,
): Selection {
  const { filter } = settings;
  const variants = variantsOf(db);
  const derivations = once(db, 'derivations', () => readDerivations(db, variants));
  const names = [...db.all<{ name: string }>('SELECT name FROM forecasters'), ...derivations].map(({ name }) => name);
  requireKnown('forecaster', filter.forecasters, [...names, MARKET]);
  requireKnown('prompt', filter.prompts, variants.flatMap(promptNamesOf));
  const rows = new Rows(variants, derivations);
  const inScope = variants.filter(({ arm }) => arm?.study === filter.study);
  const selector = selectorOf(db, settings, inScope, rows);

  const events = loadEvents(db, eventsIn(db, filter), settings.baseline);
  const byEvent = candidatesByEvent(selector, derivations, events);
  const answered = new Set<Row>();
  for (const candidates of settings.common ? keepCommon([...byEvent]) : byEvent) {
    admitAll(rows, candidates).forEach((answers, row) => {
      if (!row.variant) answered.add(row);
      take(row, answers);
    });
  }

  const { excluded } = selector;
  const all = rows.all().sort((a, b) => placeOf(a) - placeOf(b));
  for (const row of all) excluded.absorb(row.excluded);
  return { rows: all.filter((row) => row.variant !== null || answered.has(row)), excluded: excluded.counts() };
}

/** The rows with their answers. Every score and chart starts from the same selection, so they all agree. */
export function select(db: Source, settings: ScoreSettings): Selection {
  return selectByEvent(db, settings, (row, answers) => row.answers.push(...answers));
}
