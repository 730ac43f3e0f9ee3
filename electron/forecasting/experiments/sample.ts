import { z } from 'zod';
import { scoreSettings } from '../../../shared/contract/scores.ts';
import type { EventChoice } from '../../../shared/contract/event-choice.ts';
import type { ContextMode } from '../../../shared/model/common.ts';
import { BY_FEED } from '../../../shared/model/context.ts';
import { isWithheld } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import { type ForecastRow, forecastsOf } from '../../ledger/queries/forecasts.ts';
import { meantBy } from '../../ledger/queries/names.ts';
import { type RoundRow, roundsOf } from '../../ledger/queries/rounds.ts';
import { readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import {
  eventsIn,
  expectedEndOf,
  isTooNear,
  loadEvent,
  type ScoringEvent,
  wasFinal,
} from '../../scoring/table/load.ts';
import { reasonToSkip } from '../jobs/rounds.ts';
import { modeOn } from '../prompts/brief.ts';
import { drawEvents } from '../runs/choose.ts';
import type { Definition } from './grid-design.ts';
import { isSealedFromJudges } from './judge-job.ts';
import { at, FileError } from './mistake.ts';
import { canBeAudited } from './seen.ts';

/** One event of a sample, by seqs. */
export const drawn = z.object({
  event: z.int(),
  round: z.int(),
  context: z.int().nullable(),
  forecasts: z.array(z.int()).describe('Those to judge'),
});
export type Drawn = z.infer<typeof drawn>;

const { baseline, minLeadHours } = scoreSettings.parse({});

function drawnAt({ event, seq, context }: RoundRow, forecasts: number[] = []): Drawn {
  return { event, round: seq, context, forecasts };
}

/** No money is spent on a round that the scores would leave out. */
function wouldCount(event: ScoringEvent, { takenAt }: RoundRow): boolean {
  if (isTooNear(minLeadHours, event.hasPrices, (event.end ?? Number.NaN) - (takenAt ?? Number.NaN))) return false;
  if (event.settlement) return true;
  return event.outcomes.some((outcome, slot) => !Number.isNaN(outcome) && !wasFinal(event, slot, takenAt));
}

/** Without both, some arms of a context study would be the same, and the differences would shrink for no reason. */
function hasPricesAndSources(db: Reader, { rounds }: ScoringEvent, { seq, context }: RoundRow): boolean {
  const sources = context === null ? [] : readEntry(db, context, 'context').body.sources;
  // A challenge's recent values stand where a market has prices.
  const hasPrices = rounds.get(seq)?.hasPrices || sources.some(({ via }) => via === BY_FEED);
  return hasPrices && sources.some(({ via }) => via !== BY_FEED);
}

function modesOf(definition: Definition): ContextMode[] {
  if (definition.kind === 'grid') return definition.contexts;
  if (definition.kind === 'elicitation') return [definition.mode];
  return definition.kind === 'context' ? ['both'] : [];
}

/** An arm is one condition, so it is never shown a context whose text was withheld. */
function isWhole(db: Reader, definition: Definition, { context }: RoundRow): boolean {
  return modesOf(definition).every((mode) => modeOn(db, context, mode) === mode);
}

function wantsOpen(definition: Definition): boolean {
  return 'status' in definition && definition.status === 'open';
}

function roundToAsk(
  db: Reader,
  definition: Definition,
  row: EventRow,
  rounds: RoundRow[],
  now: number,
): Drawn | undefined {
  const isOpen = wantsOpen(definition);
  // One that resolved early joins no gap until its expected end, and would keep a gate undecided that long.
  if (definition.kind === 'grid' && !isOpen && !row.sealed && (expectedEndOf(row) ?? 0) > now) return undefined;
  const event = loadEvent(db, row, baseline);
  const latest = roundsOf(db, row.seq).at(-1)?.seq;
  const round = rounds.findLast(
    (one) =>
      (isOpen ? one.seq === latest && !one.replayed : wouldCount(event, one)) &&
      (definition.kind !== 'context' || hasPricesAndSources(db, event, one)) &&
      isWhole(db, definition, one) &&
      reasonToSkip(db, row, one, now) === null,
  );
  return round && drawnAt(round);
}

/** The judge must be able to read the rationale, and the sources as their forecaster read them. */
function canBeJudged(
  db: Reader,
  { seq, standing, context }: Omit<ForecastRow, 'variant'>,
  variant: VariantRow,
): boolean {
  const { rationale } = readEntry(db, seq, 'forecast').body;
  const mode = variant.mode ?? 'sources';
  return (
    standing !== 'late' && rationale !== undefined && !isWithheld(db, rationale) && modeOn(db, context, mode) === mode
  );
}

function mayHaveLeaked(db: Reader, { seq, standing }: Omit<ForecastRow, 'variant'>): boolean {
  return standing !== 'late' && canBeAudited(db, readEntry(db, seq, 'forecast').body);
}

/** The latest round in which every forecaster gave a rationale, or for leaks used its tools, so that all are judged on the same material. */
function roundToJudge(
  db: Reader,
  { kind, forecasters: names }: Definition,
  variants: VariantRow[],
  event: EventRow,
  rounds: RoundRow[],
  now: number,
): Drawn | undefined {
  if (isSealedFromJudges(db, event, now)) return undefined;
  const hasOutcome =
    event.settledAt !== null &&
    event.resolution !== null &&
    !readEntry(db, event.resolution, 'resolution').body.cancelled;
  if (kind === 'leak' && !hasOutcome) return undefined;
  const isFit = kind === 'leak' ? mayHaveLeaked : canBeJudged;
  const given = forecastsOf(db, event.seq).flatMap((forecast) => {
    const variant = variants.find(({ seq }) => seq === forecast.variant);
    return variant ? [{ ...forecast, variant }] : [];
  });
  if (kind === 'judge' && event.frozen) {
    // Entrants come and go, so nobody is left out because another skipped. An answer that was revised is not judged.
    const inTime = given.filter(({ standing }) => standing !== 'late');
    const counted = [...new Map(inTime.map((one) => [`${one.variant.forecaster} ${one.standing}`, one])).values()];
    const chosen = counted.filter((one) => canBeJudged(db, one, one.variant)).map(({ seq }) => seq);
    const round = rounds.at(-1);
    return round && chosen.length > 0 ? drawnAt(round, chosen) : undefined;
  }
  const forecasts = given.filter((one) => isFit(db, one, one.variant));
  for (const round of rounds.toReversed()) {
    const chosen = names.flatMap((name) => {
      const own = forecasts.filter(
        (one) => one.round === round.seq && (one.variant.name === name || one.variant.displayName === name),
      );
      return (own.findLast(({ variant }) => variant.mode === 'both') ?? own.at(-1))?.seq ?? [];
    });
    if (chosen.length === names.length) return drawnAt(round, chosen);
  }
  return undefined;
}

/** What an event needs to be drawn, in words. */
export function suitableEvents(definition: Definition): string {
  const events = definition.shape ? `${definition.shape} challenges` : 'events';
  if (definition.kind === 'judge')
    return definition.shape
      ? `closed ${events} that a chosen forecaster answered in time, with a rationale`
      : 'events in which every chosen forecaster gave a rationale in one round';
  if (definition.kind === 'leak')
    return `resolved ${events} in which every chosen forecaster got results from its tools in one round`;
  const both = ` with ${definition.shape ? 'recent values' : 'prices'} and sources`;
  const needs = definition.kind === 'context' ? both : definition.shape ? '' : ' with a round';
  if (wantsOpen(definition)) return `open ${events}${needs}`;
  if (definition.shape) return `settled ${events}${needs}`;
  return `resolved events${needs} from at least ${minLeadHours} hours before the close`;
}

export function choiceOf(definition: Definition): EventChoice {
  const { categories, venues, shape, from, to, horizons, seed, events: limit } = definition;
  const status = 'judge' in definition ? undefined : wantsOpen(definition) ? 'open' : 'resolved';
  return { categories, venues, shape, status, from, to, horizons, seed, limit };
}

export function drawSample(db: Reader, definition: Definition, now: number): Drawn[] {
  const { categories, venues, from, to, horizons, forecasters } = definition;
  const ordinary = readVariants(db).filter(({ arm }) => arm === null);
  const variants = forecasters.flatMap((name) => meantBy(name, ordinary));
  if (categories.length > 0) at(['events', 'category'], () => eventsIn(db, { categories }));
  const sample = at(['events', 'dataset'], () =>
    drawEvents(db, choiceOf(definition), now, (event, rounds) =>
      'judge' in definition
        ? roundToJudge(db, definition, variants, event, rounds, now)
        : roundToAsk(db, definition, event, rounds, now),
    ),
  );
  if (sample.length > 0) return sample;
  const where = categories.length + venues.length > 0 ? 'The chosen categories and venues have' : 'This workspace has';
  const shapes = definition.shape
    ? []
    : db.column<string>("SELECT DISTINCT shape FROM events WHERE frozen AND shape != 'markets'");
  const hint = shapes.length > 0 ? ` For challenges, name a shape: ${shapes.sort().join(', ')}.` : '';
  throw new FileError(
    ['events'],
    `${where} no ${suitableEvents(definition)}${from || to || horizons ? ', at the chosen times' : ''}.${hint}`,
  );
}
