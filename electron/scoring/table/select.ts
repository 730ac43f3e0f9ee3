import type { ScoreFilter } from '../../../shared/contract/scores.ts';
import { isOwnQuestion } from '../../../shared/model/event-key.ts';
import { type Horizon, horizonOf } from '../../../shared/scoring/lead-bands.ts';
import { BASELINES } from '../../../shared/scoring/price.ts';
import type { Counts, Exclusion } from '../../../shared/scoring/wording.ts';
import { filterNamesOf, isAmong } from '../../ledger/queries/names.ts';
import { readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import { promptNamesOf, wasAskedAs } from './choices.ts';
import { chooser, type LeaveOut, type LeftOut } from './choose.ts';
import { flagsIn, TRAITS } from './columns.ts';
import { NO_SETTINGS, readDerivations } from './derivations.ts';
import { deriver } from './derive.ts';
import { firstHomes, type Home, homeReader, homesIn } from './home.ts';
import { eventsPassing, isShaped, passes, requireKnown } from './load.ts';
import { questionOf, repeatTest, withoutRepeats } from './once.ts';
import { entryOf, leadOf, MARKET, roundOf, type Row, Rows, type ScoredForecast, scoredForecast } from './rows.ts';
import { type Rules, rulesOf, type Settings } from './rules.ts';
import { pricedBy, readTable, type ScoredEvent, type Source } from './table.ts';
import { Tally } from './tally.ts';
import { type VectorOf, vectorReader } from './vectors.ts';
import { weighByTime } from './weights.ts';

export interface Selection {
  settings: Settings;
  /** The time of the last entry, by any signer's own ledger: none knows anything later, and one ledger gives one score. */
  today: number;
  homeOf: (row: Row) => Home;
  /** Reads the probabilities behind any of its forecasts. */
  vectorOf: VectorOf;
  rows: Row[];
  excluded: Counts<Exclusion>;
  /** All of the rows' forecasts, event by event. */
  forecasts: ScoredForecast[];
  /** Those that pass the filter, in order of key. */
  events: ScoredEvent[];
}

/** Tells whoever listens that a forecast does not count. It gives false, to end a filter's test. */
type Drop = (forecast: ScoredForecast, why: LeftOut) => false;

/** Asked of the forecast that counts, so that a horizon never brings back one which a revision passed over. */
function isInHorizon(horizons: Horizon[], forecast: ScoredForecast, drop: Drop): boolean {
  const horizon = horizonOf(leadOf(forecast));
  if (horizon === null) forecast.row.excluded.add('unknownHorizon', roundOf(forecast));
  return passes(horizons, horizon) || drop(forecast, horizon === null ? 'unknownHorizon' : 'otherHorizon');
}

function isDue(today: number, { row, event }: ScoredForecast): boolean {
  const { seq, scheduledClose } = event.row;
  if (scheduledClose === null) row.flags.add('unknownSchedule', seq);
  const isEarly = scheduledClose !== null && scheduledClose > today;
  if (isEarly) row.excluded.add('beforeScheduledClose', seq);
  return !isEarly;
}

function countVariants(forecasts: ScoredForecast[]): number {
  const variants = new Set<VariantRow>();
  for (const { row } of forecasts) if (row.variant) variants.add(row.variant);
  return variants.size;
}

/** Within each table of one provenance: one model's live and backtest rounds never overlap. */
function keepCommon(byEvent: ScoredForecast[][], { sharesByProvenance }: Rules, drop: Drop): ScoredForecast[][] {
  const tableOf = ({ row }: ScoredForecast): string =>
    sharesByProvenance && row.variant ? row.identity.provenance : '';
  const all = byEvent.flat();
  const everyone = new Map([...Map.groupBy(all, tableOf)].map(([table, own]) => [table, countVariants(own)]));
  // Rounds that nobody answered are common only while there is nobody.
  if (sharesByProvenance) everyone.set('', countVariants(all));
  // Joined events share no round, so there it is enough that everyone answered one of them.
  const questionIn = (one: ScoredForecast): string => `${tableOf(one)} ${questionOf(one.event)}`;
  const joined = Map.groupBy(
    all.filter(({ event }) => event.joined),
    questionIn,
  );
  const answering = (one: ScoredForecast, inRound: ScoredForecast[]): number => {
    const across = joined.get(questionIn(one)) ?? [];
    const inEvent = countVariants(across.filter(({ event }) => event === one.event));
    return countVariants(inRound) + countVariants(across) - inEvent;
  };
  return byEvent.map((forecasts) => {
    const groups = Map.groupBy(forecasts, (one) => `${tableOf(one)} ${roundOf(one)}`).values();
    return [...groups].flatMap((inRound) => {
      if (inRound.every((one) => answering(one, inRound) === everyone.get(tableOf(one)))) return inRound;
      for (const one of inRound) {
        one.row.excluded.add('notCommon', roundOf(one));
        drop(one, 'notCommon');
      }
      return [];
    });
  });
}

/** Adds a forecast to its row if any of it could be scored, and counts the rest. Returns whether any could. */
function admit(forecast: ScoredForecast, rules: Rules, waits: boolean): boolean {
  const { row, event, columns, at } = forecast;
  const { excluded, flags } = row;
  const round = roundOf(forecast);
  // A derived forecast has no entry of its own.
  const key = forecast.derived ? `${columns.variant[at]}/${round}` : (columns.seq[at] ?? 0);
  forecast.loss = columns.loss[at] ?? Number.NaN;
  const isScored = !Number.isNaN(forecast.loss);
  const isOwn = isOwnQuestion(event.row.key);
  if (columns.shapeScores.length > 0) {
    if (!isScored) excluded.add('cancelled', event.row.seq);
  } else {
    excluded.add('void', event.row.seq, event.voids);
    if (!isOwn) excluded.add('unpriced', round, columns.unpriced[at]);
    excluded.add('wideQuote', round, columns.wide[at]);
    excluded.add('alreadyFinal', key, columns.alreadyFinal[at]);
    excluded.add('unanswered', key, columns.unanswered[at]);
  }
  if (!isScored) return false;
  const traits = columns.traits[at] ?? 0;
  if (traits & TRAITS.stale && traits & TRAITS.roundHasPrices) excluded.add('stalePrice', key);
  if (Number.isNaN(columns.lead[at])) flags.add('unknownLead', key);
  if (columns.flags[at] !== 0) for (const flag of flagsIn((columns.flags[at] ?? 0) & rules.flags)) flags.add(flag, key);
  if (waits) excluded.add('waiting', event.row.seq);
  if (isOwn) excluded.add('ownQuestion', event.row.seq);
  forecast.waits = waits;
  row.forecasts.push(forecast);
  return true;
}

/** One event's forecasts. The market has a row for each provenance, over the rounds answered under it. */
function admitAll(
  rows: Rows,
  forecasts: ScoredForecast[],
  rules: Rules,
  selection: Selection,
  drop: Drop,
  isRepeat: (market: ScoredForecast) => boolean,
): void {
  const event = forecasts[0]?.event;
  if (!event) return;
  const baseline = BASELINES.indexOf(selection.settings.baseline);
  const markets: ScoredForecast[] = [];
  /** The rows that are weighed by time, and where this event's forecasts start in each. */
  const starts: [Row, number][] = [];
  /** By the row's number. A row has several forecasts on an event, and what holds for one holds for all. */
  const waits: (boolean | undefined)[] = [];
  for (const forecast of forecasts) {
    const { row, market } = forecast;
    if (waits[row.number] === undefined) {
      waits[row.number] = rules.waits(event, selection.homeOf(row).today);
      if (rules.isTimed(row.variant, event)) starts.push([row, row.forecasts.length]);
    }
    if (!admit(forecast, rules, waits[row.number] === true)) {
      drop(forecast, isShaped(event.row) ? 'cancelled' : 'nothingToScore');
      continue;
    }
    selection.forecasts.push(forecast);
    if (!row.variant || !((event.columns.traits[market] ?? 0) & TRAITS.roundHasPrices)) continue;
    row.beside ??= rows.of(null, row.identity.provenance);
    let last = markets.length - 1;
    while (last >= 0 && (markets[last]?.market !== market || markets[last]?.row !== row.beside)) last -= 1;
    if (last >= 0) continue;
    const beside = scoredForecast(row.beside, event, market + baseline, market);
    beside.waits = forecast.waits;
    markets.push(beside);
  }
  for (const market of markets)
    if (!isRepeat(market) && admit(market, rules, market.waits)) selection.forecasts.push(market);
  for (const [row, start] of starts) {
    const own = row.forecasts.slice(start);
    for (const forecast of own) forecast.isTimed = true;
    weighByTime(own, selection.vectorOf);
  }
}

/** A forecaster's clean and leaky rows are one, where only one of them has anything to score. */
function withoutEmptyTwins(rows: Row[]): Row[] {
  const groups = Map.groupBy(rows, ({ variant, identity }) => `${identity.provenance} ${variant?.seq}`).values();
  return [...groups].flatMap((twins) => {
    const [kept, other] = twins.toSorted((a, b) => b.forecasts.length - a.forecasts.length);
    if (!kept || !other) return twins;
    if (other.forecasts.length === 0) kept.excluded.absorb(other.excluded);
    else for (const { identity } of twins) if (identity.mayHaveKnown) identity.label += ' (may have known)';
    return other.forecasts.length === 0 ? kept : twins;
  });
}

/** Recorded rows lead, then derived ones, then the market's beside them. */
function placeOf({ identity, variant }: Row): number {
  if (identity.derived !== null) return 1;
  return variant === null && identity.provenance !== 'none' ? 2 : 0;
}

/** A challenge takes one answer from a forecaster, however it was asked. So outside a study, all its ways share a row. */
function rowVariants(filter: ScoreFilter, inScope: VariantRow[]): (variant: VariantRow) => VariantRow | null {
  const merged = new Map(inScope.map((one) => [one.forecaster, { ...one, ...NO_SETTINGS }]));
  return (variant) => {
    if (!isAmong(filter.forecasters, variant) || !wasAskedAs(filter, variant)) return null;
    return (filter.shape && !filter.study && merged.get(variant.forecaster)) || variant;
  };
}

/** Decides what counts, by a scan of the table. Every score and chart starts from this selection, so they all agree. */
export function select(db: Source, settings: Settings, leaveOut?: LeaveOut): Selection {
  const { filter } = settings;
  const variants = readVariants(db);
  const derivations = readDerivations(db, variants);
  const everyone = [...variants, ...derivations.map(({ variant }) => variant)];
  const names = [...db.all<{ name: string }>('SELECT name FROM forecasters'), ...derivations].map(({ name }) => name);
  requireKnown('forecaster', filter.forecasters, [...names, ...filterNamesOf(everyone), MARKET]);
  requireKnown('prompt', filter.prompts, variants.flatMap(promptNamesOf));
  const events = pricedBy(db, rulesOf(settings).pricing, eventsPassing(db, filter, readTable(db)));
  return selectAmong(db, settings, events, leaveOut);
}

/** The same, of these events. */
export function selectAmong(db: Source, settings: Settings, events: ScoredEvent[], leaveOut?: LeaveOut): Selection {
  const { filter, minLeadHours } = settings;
  const { forecasters, provenances, modes, prompts, study, horizons } = filter;
  const variants = events.length > 0 ? readVariants(db) : [];
  const derivations = events.length > 0 ? readDerivations(db, variants) : [];
  const rules = rulesOf(settings);
  const inScope = variants.filter(({ arm }) => arm?.study === study);
  const rowVariantOf = rowVariants(filter, inScope);
  const labelled = filter.shape && !study ? inScope.flatMap((one) => rowVariantOf(one) ?? []) : variants;
  const rows = new Rows(labelled, derivations);
  const [excluded, baseline] = [new Tally<Exclusion>(), BASELINES.indexOf(settings.baseline)];
  // Only everyone's forecasts can tell which rounds nobody answered.
  const isEveryone = passes(forecasters, MARKET) && ![provenances, modes, prompts, study].some((only) => only?.length);
  const unanswered = isEveryone ? baseline : null;
  const choose = chooser({ inScope, rowVariantOf, filter, minLeadHours, rules, unanswered, rows, excluded, leaveOut });
  const drop: Drop = (forecast, why) => {
    if (entryOf(forecast) !== null) leaveOut?.(forecast.event, forecast.at, why, forecast.row);
    return false;
  };
  const derived = Map.groupBy(derivations.flatMap(deriver(db, settings, rows, events)), ({ event }) => event);
  const homes = settings.scoringVersion === 1 ? firstHomes(db) : homesIn(db);
  const [today, homeOf] = [homes.today, homeReader(homes, filter.shape ?? 'markets')];

  const byEvent = events.map((event) => {
    const all = derived.has(event) ? choose(event).concat(derived.get(event) ?? []) : choose(event);
    const inHorizon = horizons?.length ? all.filter((forecast) => isInHorizon(horizons, forecast, drop)) : all;
    return settings.afterScheduledClose
      ? inHorizon.filter(
          (forecast) => isDue(homeOf(forecast.row).today, forecast) || drop(forecast, 'beforeScheduledClose'),
        )
      : inHorizon;
  });
  const vectorOf = vectorReader(
    db,
    settings.baseline,
    inScope.flatMap((one) => (rowVariantOf(one) ? one.seq : [])),
  );
  const selection: Selection = { settings, today, homeOf, vectorOf, rows: [], excluded: {}, forecasts: [], events };
  const [once, isRepeat] = [withoutRepeats(byEvent, (one) => drop(one, 'repeated')), repeatTest()];
  for (const own of settings.common ? keepCommon(once, rules, drop) : once)
    admitAll(rows, own, rules, selection, drop, isRepeat);

  const all = withoutEmptyTwins(rows.all()).sort((a, b) => placeOf(a) - placeOf(b));
  for (const row of all) excluded.absorb(row.excluded);
  const shown = all.filter((row) => row.variant || row.forecasts.length > 0);
  return { ...selection, rows: shown, excluded: excluded.counts() };
}
