import type { RowIdentity } from '../../../shared/contract/scores.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import { readMarkets } from '../../ledger/queries/events.ts';
import { privateEvents } from '../../ledger/queries/privacy.ts';
import { memoized, type Reader } from '../../ledger/sql.ts';
import { valueAt } from '../../ledger/vectors.ts';
import type { ScoringEvent } from '../../scoring/table/load.ts';
import { brierIn, meansByEvent } from '../../scoring/table/means.ts';
import { entryOf, MARKET } from '../../scoring/table/rows.ts';
import type { ForecastVector } from '../../scoring/table/vectors.ts';
import type { EventView } from './parts/questions.ts';

export const MOST_MARKETS = 12;
export const LONGEST_TEXT = 2000;
export const LONGEST_LABEL = 300;
/** The room for events' figures, and as much again for rationales. */
export const ROOM_BYTES = 3_000_000;

export interface ListedEvents {
  events: EventView[];
  /** For lack of room, like the rationales. */
  eventsLeftOut: number;
  rationalesLeftOut: number;
}

interface Entrant {
  row: number;
  /** Over all of the event's rounds. */
  brier: number | null;
  last: ForecastVector;
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}… [cut]` : text;
}

/** A score's last digits may differ between releases, and must not decide which events there is room for. */
function roomFor(event: EventView): number {
  return Buffer.byteLength(JSON.stringify(event, (key, value: unknown) => (key === 'brier' ? 1 / 3 : value)));
}

function entrantsByEvent(answers: ForecastVector[][]): Map<ScoringEvent, Entrant[]> {
  const byEvent = new Map<ScoringEvent, Entrant[]>();
  for (const [row, all] of answers.entries()) {
    for (const [event, own] of Map.groupBy(all, ({ round }) => round.event)) {
      const last = own.reduce((a, b) => ((a.round.takenAt ?? 0) > (b.round.takenAt ?? 0) ? a : b));
      const forecasts = own.map(({ forecast }) => forecast);
      const brier = meansByEvent(forecasts, brierIn)[0]?.value ?? null;
      memoized(byEvent, event, () => []).push({ row, brier, last });
    }
  }
  return byEvent;
}

/** The scored markets: those that resolved yes, then those that anyone thought likeliest. */
function shownSlots({ outcomes }: ScoringEvent, entrants: Entrant[]): number[] {
  const weightOf = (slot: number): number =>
    (outcomes[slot] ?? 0) * 2 + Math.max(...entrants.map(({ last }) => valueAt(last.probabilities, slot) ?? 0));
  return [...outcomes.keys()]
    .filter((slot) => valueAt(outcomes, slot) !== null)
    .map((slot) => ({ slot, weight: weightOf(slot) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_MARKETS)
    .map(({ slot }) => slot)
    .sort((a, b) => a - b);
}

function describeEvent(
  db: Reader,
  event: ScoringEvent,
  entrants: Entrant[],
  rationaleOf: (answer: ForecastVector) => string | null,
): EventView {
  const { key, title, category, seq, version } = event.row;
  const { criteria } = readVersion(db, version).body;
  const markets = readMarkets(db, seq);
  const slots = shownSlots(event, entrants);
  const spell = (vector: Float64Array): string[] => slots.map((slot) => formatPercent(valueAt(vector, slot)));
  const rounds = [...Map.groupBy(entrants, ({ last }) => last.round)].sort(
    ([a], [b]) => (b.takenAt ?? 0) - (a.takenAt ?? 0),
  );
  return {
    key,
    title: cut(title, LONGEST_LABEL),
    category,
    endedAt: toInstant(event.end),
    criteria: criteria ? cut(criteria, LONGEST_TEXT) : null,
    markets: slots.map((slot) => ({
      label: cut(markets[slot]?.label ?? '', LONGEST_LABEL),
      outcome: event.outcomes[slot] === 1 ? 'Yes' : 'No',
    })),
    otherMarkets: markets.length - slots.length,
    rounds: rounds.map(([round, inRound]) => ({
      takenAt: toInstant(round.takenAt),
      prices: spell(round.prices),
      forecasts: inRound.map(({ row, brier, last }) => ({
        row,
        probabilities: spell(last.probabilities),
        brier,
        rationale: rationaleOf(last),
      })),
    })),
  };
}

/** Whether a forecaster's rationales stay out, by the id of its entry. */
export type Withheld = (forecaster: string) => boolean;

/** Latest first, so that what is cut for room never depends on who did well. `answers` has a list for each row. */
export function listEvents(
  db: Reader,
  rows: RowIdentity[],
  answers: ForecastVector[][],
  isWithheld?: Withheld,
): ListedEvents {
  const hidden = privateEvents(db);
  const scored = [...entrantsByEvent(answers)]
    .filter(([{ row }]) => !hidden.has(row.seq))
    .sort(([a], [b]) => (b.end ?? 0) - (a.end ?? 0) || (a.row.key < b.row.key ? -1 : 1));
  const used = { all: 0, rationales: 0 };
  let rationalesLeftOut = 0;
  const rationaleOf = ({ forecast }: ForecastVector): string | null => {
    const entry = entryOf(forecast);
    const body = entry === null ? undefined : readEntry(db, entry, 'forecast').body;
    if (body?.rationale === undefined || isWithheld?.(body.forecaster)) return null;
    if (used.rationales >= ROOM_BYTES) {
      rationalesLeftOut += 1;
      return null;
    }
    const text = cut(readBlob(db, body.rationale), LONGEST_TEXT);
    used.rationales += Buffer.byteLength(JSON.stringify(text));
    return text;
  };
  const events: EventView[] = [];
  for (const [event, entrants] of scored) {
    if (used.all - used.rationales >= ROOM_BYTES) break;
    const forecasters = entrants.filter(({ row }) => rows[row]?.forecasterId !== MARKET);
    const described = describeEvent(db, event, forecasters.length > 0 ? forecasters : entrants, rationaleOf);
    used.all += roomFor(described);
    events.push(described);
  }
  return { events, eventsLeftOut: scored.length - events.length, rationalesLeftOut };
}
