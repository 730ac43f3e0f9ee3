import type { ScoreSettings } from '../../shared/contract/scores.ts';
import type { Provenance } from '../../shared/model/common.ts';
import { horizonOf } from '../../shared/scoring/lead-bands.ts';
import type { Counts, Exclusion } from '../../shared/scoring/wording.ts';
import { readVariants } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { type Candidate, candidatesOf, leadOf, type Selector, wasFinal } from './candidates.ts';
import { promptNamesOf } from './choices.ts';
import { readDerivations } from './derivations.ts';
import { derivedCandidates } from './derive.ts';
import { eventsIn, loadEvent, passes, requireKnown } from './load.ts';
import { MARKET, type Row, Rows } from './rows.ts';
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
function admit({ row, round, statement, time }: Candidate): boolean {
  const { event } = round;
  const { key = round.seq, forecast = null, isStale = false, flags = [], shown = null } = statement ?? {};
  const stated = statement?.probabilities ?? round.prices;
  const counts = { scored: 0, alreadyFinal: 0, unanswered: 0, unpriced: 0 };
  const probabilities = event.outcomes.map((outcome, slot) => {
    if (Number.isNaN(outcome)) return Number.NaN;
    const probability = stated[slot] ?? Number.NaN;
    const isFinal = wasFinal(event, slot, time);
    if (!isFinal && Number.isNaN(round.prices[slot])) counts.unpriced += 1;
    if (!Number.isNaN(probability)) counts[isFinal ? 'alreadyFinal' : 'scored'] += 1;
    else if (statement && !isFinal) counts.unanswered += 1;
    return isFinal ? Number.NaN : probability;
  });
  row.excluded.add('void', event.row.seq, event.voids);
  row.excluded.add('unpriced', round.seq, counts.unpriced);
  row.excluded.add('alreadyFinal', key, counts.alreadyFinal);
  row.excluded.add('unanswered', key, counts.unanswered);
  if (counts.scored === 0) return false;

  const lead = leadOf(event, time);
  if (isStale && round.prices.some(Number.isFinite)) row.excluded.add('stalePrice', key);
  if (lead === null) row.flags.add('unknownLead', key);
  for (const flag of flags) row.flags.add(flag, key);
  row.answers.push({ round, forecast, probabilities, lead, isComparable: !isStale, shown });
  return true;
}

/** The market has a row for each provenance, over the rounds that were answered under it. */
function admitMarket(rows: Rows, admitted: Candidate[]): void {
  for (const [round, inRound] of Map.groupBy(admitted, (candidate) => candidate.round)) {
    if (!round.prices.some(Number.isFinite)) continue;
    const provenances = new Set(inRound.map(({ row }) => row.identity.provenance));
    for (const provenance of provenances.values().filter((name): name is Provenance => name !== 'none')) {
      admit({ row: rows.of(null, provenance), round, statement: null, time: round.takenAt });
    }
  }
}

/** Decides what counts. Every score and chart starts from this, so they all agree. */
export function select(db: Reader, settings: ScoreSettings): Selection {
  const { filter } = settings;
  const variants = readVariants(db);
  const derivations = readDerivations(db, variants);
  const names = [...db.all<{ name: string }>('SELECT name FROM forecasters'), ...derivations].map(({ name }) => name);
  requireKnown('forecaster', filter.forecasters, [...names, MARKET]);
  requireKnown('prompt', filter.prompts, variants.flatMap(promptNamesOf));
  const rows = new Rows(variants, derivations);
  const excluded = new Tally<Exclusion>();
  const inScope = variants.filter(({ arm }) => arm?.study === filter.study);
  const selector = { db, settings, rows, excluded, variants: new Map(inScope.map((one) => [one.seq, one])) };

  const events = eventsIn(db, filter).map((row) => loadEvent(db, row, settings.baseline));
  const order = new Map(events.map((event, index) => [event, index]));
  const candidates = [
    ...events.flatMap((event) => candidatesOf(selector, event)),
    ...derivations.flatMap((derivation) => derivedCandidates(selector, derivation, events)),
  ]
    .filter((candidate) => isInHorizon(selector, candidate))
    .sort((a, b) => (order.get(a.round.event) ?? 0) - (order.get(b.round.event) ?? 0));
  const due = settings.afterScheduledClose ? keepDue(db, candidates) : candidates;
  admitMarket(rows, (settings.common ? keepCommon(due) : due).filter(admit));

  for (const row of rows.all()) excluded.absorb(row.excluded);
  return {
    rows: rows.all().filter((row) => row.variant !== null || row.answers.length > 0),
    excluded: excluded.counts(),
  };
}
