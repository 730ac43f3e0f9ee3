import type { Market } from '../../../../shared/model/question.ts';
import { type EventRow, slotsById } from '../../../ledger/queries/events.ts';
import { OUTCOME_VALUES, unpackVector, valueAt } from '../../../ledger/vectors.ts';
import { quoted } from '../../../platform/reading/notes.ts';
import type { Plan } from './plan.ts';
import {
  isSameNumber,
  nameMarket,
  nameTime,
  QUOTE_FIELDS,
  type StagedEvent,
  type StagedMarket,
  type StagedRound,
} from '../staged.ts';

/** Moves all that a file says of one of its markets to a market of another event. Several links may lead to one. */
export function moveMarket(
  { notes }: Plan,
  from: StagedEvent,
  own: StagedMarket,
  to: StagedEvent,
  { id, label }: Market,
): void {
  const closedAt = own.closedAt ?? from.closedAt;
  const market = to.markets.get(label) ?? { id, label, row: own.row, position: to.markets.size, closedAt };
  to.markets.set(label, market);
  const clash = (what: string, row: number): void =>
    notes.problems.add(`${nameMarket(to.id, label)} has two ${what}: here, and under another name.`, { row });
  const outcome = from.outcomes.get(own.label);
  if (outcome && (to.outcomes.get(label) ?? outcome).result !== outcome.result) clash('outcomes', outcome.row);
  else if (outcome) to.outcomes.set(label, outcome);
  if (from.winner) to.winner = from.winner;
  for (const { takenAt, statedAt, row, quotes, forecasts } of from.rounds.values()) {
    const put = (values: number[], value: number, what: string): void => {
      if (!isSameNumber((values[market.position] ??= value), value)) clash(`${what} ${nameTime(takenAt)}`, row);
    };
    const round: StagedRound = to.rounds.get(takenAt) ?? {
      event: to,
      row,
      takenAt,
      statedAt,
      quotes: {},
      forecasts: new Map(),
    };
    for (const field of QUOTE_FIELDS) {
      const value = quotes[field]?.[own.position];
      if (value !== undefined) put((round.quotes[field] ??= []), value, 'prices');
    }
    for (const [name, forecast] of forecasts) {
      const value = forecast.probabilities[own.position];
      if (value === undefined) continue;
      const joined = round.forecasts.get(name) ?? { ...forecast, probabilities: [], rationales: undefined };
      round.forecasts.set(name, joined);
      put(joined.probabilities, value, `probabilities from ${quoted(name)}`);
      const rationales = forecast.rationales?.filter((one) => one.market === own.label) ?? [];
      for (const { text } of rationales) (joined.rationales ??= []).push({ market: label, text });
    }
    if (round.forecasts.size + Object.keys(round.quotes).length > 0) to.rounds.set(takenAt, round);
  }
}

/**
 * A venue's event takes no outcome or close from a table, and no price while a live forecast could still meet it. Another
 * outcome than the venue's suggests that the row is about the other side, or another market, so it stops the import.
 */
export function yieldToVenue({ db, notes }: Plan, staged: StagedEvent, held: EventRow): void {
  const [slots, official] = [slotsById(db, held.seq), unpackVector(held.official ?? held.outcomes)];
  for (const [label, { result, row, column }] of staged.outcomes) {
    const value = valueAt(official, slots.get(staged.markets.get(label)?.id ?? '') ?? -1);
    const theirs = Object.entries(OUTCOME_VALUES).find(([, one]) => one === value)?.[0];
    const said = `${quoted(label)} of ${quoted(held.title)} is ${result} here`;
    if (theirs === undefined) notes.warnings.add(`${said}, and counts once its venue says so.`, { row, column });
    else if (theirs !== result) {
      const clash = `${said}, but ${theirs} at its venue, whose result stands. Check that the row is about that market, or leave the file's outcomes out.`;
      notes.problems.add(clash, {
        row,
        column,
        field: 'outcome',
        option: 'mapping',
        retry: [{ mapping: { outcome: [] } }],
      });
    }
  }
  staged.outcomes.clear();
  staged.winner = undefined;
  for (const market of staged.markets.values()) market.closedAt = undefined;
  const priced = [...staged.rounds.values()].filter(({ quotes }) => Object.keys(quotes).length > 0);
  if (held.settledAt !== null || !priced[0]) return;
  notes.warnings.add(`${quoted(held.title)} is unresolved, so it takes prices only from its venue.`, {
    row: priced[0].row,
  });
  for (const round of priced) round.quotes = {};
}
