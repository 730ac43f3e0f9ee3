import type { Source } from '../../../shared/model/context.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { formatCount } from '../../../shared/model/format.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import type { EventTerms, Market } from '../../../shared/model/question.ts';
import { quote, type Round } from '../../../shared/model/round.ts';
import { formatUtc } from '../../../shared/model/time.ts';
import type { Distribution } from '../../../shared/shapes/distribution.ts';
import type { FinalResult } from '../../../shared/venues/venue.ts';
import { likenessOf, nameKey } from '../../platform/reading/cells.ts';
import { type Notes, type Place, quoted } from '../../platform/reading/notes.ts';
import { outcomeIn } from './values/numbers.ts';

/** Values by the position of their market in `StagedEvent.markets`, with gaps. Plain numbers keep millions of rows small. */
type ByMarket = number[];

export const QUOTE_FIELDS = quote.omit({ market: true }).keyof().options;
type QuoteField = (typeof QUOTE_FIELDS)[number];

/** The label of the market of an event whose file names none. */
export const SOLE_MARKET = '';
/** What the ledger calls that market. */
export const SOLE_LABEL = 'Yes';

export interface StagedMarket extends Partial<Market> {
  label: string;
  position: number;
  row: number;
  closedAt?: number;
  /** A link, ticker or slug, where the event's own id is none. */
  link?: string;
}

export interface StagedForecast {
  row: number;
  probabilities: ByMarket;
  rationales?: { market: string; text: string }[];
  /** The name of the crowd that it is one member's answer for. Its key in the round is then that member's own. */
  crowd?: string;
  /** Of a number, in place of probabilities. */
  answer?: () => Distribution;
  /** When it was made, if not with the rest of its round. */
  statedAt?: number;
  /** When it was withdrawn or expired, unless another took its place at once. */
  standsUntil?: number;
}

export type StagedSource = Omit<Source, 'text'> & { summary?: string };

export interface StagedRound {
  event: StagedEvent;
  row: number;
  takenAt: number | null;
  /** When its forecasts were made, if not at the round's own time. */
  statedAt?: number;
  /** When the venue then expected the answer, if that was ahead of the close. */
  expectedEnd?: number;
  /** Some of its prices are from the venue's history. */
  isFromHistory?: boolean;
  later?: Round['later'];
  quotes: Partial<Record<QuoteField, ByMarket>>;
  /** The positions of the markets that were trading. Absent if the file does not say. */
  trading?: Set<number>;
  contexts?: StagedSource[][];
  /** By the forecaster's name. */
  forecasts: Map<string, StagedForecast>;
}

/** How a number came out. With no value it is void. */
export interface StagedEnding extends Cell {
  value: number | undefined;
  /** In words, where the value is only the end of the range that it lies beyond. */
  outcome?: string;
}

/** What a file says of one event. Every format yields these, and none of them reads the ledger. */
export interface StagedEvent {
  /** Its id within the format's namespace. */
  id: string;
  /** Where the id starts with a title that its author can change: the rest of it. */
  idEnding?: string;
  /** That of the workspace's event, if it is attached to one outside that namespace. */
  key?: string;
  row: number;
  terms: Partial<Omit<EventTerms, 'event' | 'markets'>>;
  /** The terms are the publisher's wording at this time, which other files may give otherwise for other times. */
  wordedAt?: number;
  /** Some of its markets are still open, so the closes of the others are not the event's. */
  isOpen?: boolean;
  /** Its publisher gives its outcomes so far, so any market that has none is open. */
  isUpToDate?: boolean;
  knownAt?: number;
  /** Where the file gives the close without naming the markets. */
  closedAt?: number;
  /** An outcome of the whole event, as written. What it means depends on the markets, which the ledger may hold. */
  winner?: Winner;
  ending?: StagedEnding;
  /** By label. */
  markets: Map<string, StagedMarket>;
  /** By label, which may be that of a market known only to the ledger, or to nobody. */
  outcomes: Map<string, FinalResult & Cell>;
  rounds: Map<number | null, StagedRound>;
}

/** A spreadsheet keeps fewer digits than a double has, and saving a file through one changes no forecast. */
export function isSameNumber(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-9;
}

/** The same, whatever the size of the numbers. */
export function isSameAnswer(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return isSameNumber(0, (a - b) / Math.max(1, Math.abs(a)));
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const others = new Map(Object.entries(b));
  return (
    Object.keys(a).length === others.size &&
    Object.entries(a).every(([key, part]) => isSameAnswer(part, others.get(key)))
  );
}

export function nameMarket(event: string, label: string): string {
  return label === SOLE_MARKET ? quoted(event) : `${quoted(label)} of ${quoted(event)}`;
}

export function nameTime(takenAt: number | null): string {
  return takenAt === null ? 'with no time' : `at ${formatUtc(takenAt)}`;
}

/** The place in the file that a value comes from. */
interface Cell {
  row: number;
  column: string | undefined;
}

export interface Winner extends Cell {
  label: string;
  /** Its column is known to name markets. */
  isAmongNames?: boolean;
}

/** A question's own words are the same in any case and with any quotes. A code may not be. */
export function isWorded(id: string): boolean {
  return /\p{L} \S+ \p{L}/u.test(id.replaceAll(' · ', '·'));
}

export type Clash = 'event' | 'outcome' | 'forecast';

/** Its forecasts may have grown with each new market, as all do in a wide table. A copy has no reserve. */
function trimFirstRound({ rounds }: StagedEvent): void {
  const [first] = rounds.values();
  for (const forecast of first?.forecasts.values() ?? []) forecast.probabilities = forecast.probabilities.slice();
}

/** Gathers a file's events. Rows that contradict each other are a problem: their order must decide nothing. */
export class Staging {
  readonly events = new Map<string, StagedEvent>();
  /** Those that go by their wording, by its `likenessOf`. */
  private readonly worded = new Map<string, StagedEvent>();
  private readonly problems: Notes['problems'];
  /** A table's rows come in long runs of one event. */
  private lastEvent: StagedEvent | undefined;
  private newestEvent: StagedEvent | undefined;
  private readonly warnings: Notes['warnings'];
  /** Each forecaster's first spelling, by every spelling and by its `likenessOf`. */
  private readonly names = { bySpelling: new Map<string, string>(), byKey: new Map<string, string>() };
  /** What rows have contradicted each other on. */
  readonly clashes = new Set<Clash>();

  constructor({ problems, warnings }: Notes) {
    this.problems = problems;
    this.warnings = warnings;
  }

  clash(on: Clash, message: string, place: Place): void {
    this.clashes.add(on);
    this.problems.add(message, place);
  }

  /** Names that differ only in case, spacing or what autocorrect changes are one forecaster. */
  spellingOf(name: string, row: number): string {
    const { bySpelling, byKey } = this.names;
    const known = bySpelling.get(name);
    if (known !== undefined) return known;
    const first = byKey.get(likenessOf(name)) ?? name;
    byKey.set(likenessOf(name), first);
    bySpelling.set(name, first);
    if (first !== name) this.warnings.add(`${quoted(name)} counts as the forecaster ${quoted(first)}.`, { row });
    return first;
  }

  event(id: string, row: number): StagedEvent {
    if (this.lastEvent?.id === id) return this.lastEvent;
    let event = this.events.get(id) ?? (isWorded(id) ? this.worded.get(likenessOf(id)) : undefined);
    if (!event) {
      event = { id, row, terms: {}, markets: new Map(), outcomes: new Map(), rounds: new Map() };
      this.events.set(id, event);
      if (isWorded(id)) this.worded.set(likenessOf(id), event);
      if (this.newestEvent) trimFirstRound(this.newestEvent);
      this.newestEvent = event;
    }
    this.lastEvent = event;
    return event;
  }

  market(event: StagedEvent, label: string, row: number): StagedMarket {
    let market = event.markets.get(label);
    if (!market) {
      if (event.markets.size === LIMITS.marketsPerEvent) throw tooManyMarkets(event.id, row);
      market = { label, row, position: event.markets.size };
      event.markets.set(label, market);
    }
    return market;
  }

  round(event: StagedEvent, takenAt: number | null, row: number): StagedRound {
    let round = event.rounds.get(takenAt);
    if (!round) {
      round = { event, row, takenAt, quotes: {}, forecasts: new Map() };
      event.rounds.set(takenAt, round);
    }
    return round;
  }

  title(event: StagedEvent, title: string, cell: Cell): void {
    const earlier = (event.terms.title ??= title);
    if (earlier !== title)
      this.clash(
        'event',
        `${quoted(event.id)} has two titles: ${quoted(title)} here and ${quoted(earlier)} above.`,
        cell,
      );
  }

  outcome({ id, outcomes }: StagedEvent, label: string, { result, payout }: FinalResult, cell: Cell): void {
    const earlier = outcomes.get(label);
    if (!earlier) outcomes.set(label, { result, payout, row: cell.row, column: cell.column });
    else if (earlier.result !== result) {
      const both = `${result} here and ${earlier.result} in row ${earlier.row}`;
      this.clash('outcome', `${nameMarket(id, label)} has two outcomes: ${both}.`, cell);
    }
  }

  winner(event: StagedEvent, label: string, cell: Omit<Winner, 'label'>): void {
    const earlier = (event.winner ??= { ...cell, label });
    if (earlier.label === label || nameKey(earlier.label) === nameKey(label)) return;
    const [one, other] = [label, earlier.label].map(outcomeIn);
    if (other === undefined) event.winner = { ...cell, label };
    else if (one !== undefined && !(one && one.result === other?.result)) {
      const both = `${quoted(label)} here and ${quoted(earlier.label)} in row ${earlier.row}`;
      this.clash('outcome', `${quoted(event.id)} has two outcomes: ${both}.`, cell);
    }
  }

  ending(event: StagedEvent, ending: StagedEnding): void {
    const earlier = (event.ending ??= ending);
    if (isSameAnswer(earlier.value, ending.value)) return;
    const both = `${ending.value ?? 'void'} here and ${earlier.value ?? 'void'} in row ${earlier.row}`;
    this.clash('outcome', `${quoted(event.id)} has two outcomes: ${both}.`, ending);
  }

  /** Of a number. Of two in one round, the later stands. */
  answer(round: StagedRound, forecaster: string, forecast: StagedForecast): void {
    const earlier = round.forecasts.get(forecaster);
    const [place, later] = [{ row: forecast.row }, (forecast.statedAt ?? 0) - (earlier?.statedAt ?? 0)];
    if (!earlier || later > 0) round.forecasts.set(forecaster, forecast);
    if (!earlier) return;
    const twice = `${quoted(forecaster)} forecasts ${quoted(round.event.id)} twice in the round ${nameTime(round.takenAt)}`;
    if (later !== 0) this.warnings.add(`${twice}. The later one counts.`, place);
    else if (!isSameAnswer(earlier.answer?.(), forecast.answer?.()))
      this.clash('forecast', `${twice}, and differently.`, place);
  }

  /** Of the whole event, if there is no market. */
  close(event: StagedEvent, market: StagedMarket | undefined, closedAt: number, cell: Cell): void {
    const earlier = ((market ?? event).closedAt ??= closedAt);
    if (earlier === closedAt) return;
    const both = `${formatUtc(closedAt)} here and ${formatUtc(earlier)} above`;
    this.clash('event', `${nameMarket(event.id, market?.label ?? SOLE_MARKET)} has two close times: ${both}.`, cell);
  }

  quote(round: StagedRound, { label, position }: StagedMarket, field: QuoteField, value: number, cell: Cell): void {
    const values = (round.quotes[field] ??= []);
    const earlier = (values[position] ??= value);
    if (isSameNumber(earlier, value) || field === 'volume') return;
    const market = nameMarket(round.event.id, label);
    this.clash('forecast', `${market} has two different prices ${nameTime(round.takenAt)}: here and above.`, cell);
  }

  /** True if it repeats an earlier row. `remedy` says what to do if it contradicts one. */
  forecast(
    round: StagedRound,
    { label, position }: StagedMarket,
    { forecaster, probability, rationale }: { forecaster: string; probability: number; rationale?: string },
    cell: Cell & Place,
    remedy?: string,
  ): boolean {
    let forecast = round.forecasts.get(forecaster) ?? round.forecasts.get(this.spellingOf(forecaster, cell.row));
    if (!forecast) {
      // An array that grows keeps half as much again in reserve.
      forecast = { row: cell.row, probabilities: Array<number>(round.event.markets.size) };
      round.forecasts.set(this.spellingOf(forecaster, cell.row), forecast);
    }
    if (rationale && !forecast.rationales?.some(({ text }) => text === rationale))
      (forecast.rationales ??= []).push({ market: label, text: rationale });
    const earlier = forecast.probabilities[position];
    if (earlier === undefined) forecast.probabilities[position] = probability;
    else if (isSameNumber(earlier, probability)) return true;
    else {
      const clash = `${quoted(forecaster)} gives ${nameMarket(round.event.id, label)} two different probabilities ${nameTime(round.takenAt)}: here and above.`;
      this.clash('forecast', remedy ? `${clash} ${remedy}` : clash, cell);
    }
    return false;
  }
}

export function tooManyMarkets(event: string, row: number): UserError {
  return new UserError(
    `Row ${row}: ${quoted(event)} passes the limit of ${formatCount(LIMITS.marketsPerEvent)} markets in an event.`,
  );
}

/** An event closes with the last of its markets. */
export function lastCloseOf(event: StagedEvent): number | undefined {
  const closes = [event, ...event.markets.values()].flatMap(({ closedAt }) => closedAt ?? []);
  return closes.length > 0 && !event.isOpen ? Math.max(...closes) : undefined;
}
