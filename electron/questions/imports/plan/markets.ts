import type { EventTerms, Market } from '../../../../shared/model/question.ts';
import type { FinalResult } from '../../../../shared/venues/venue.ts';
import { readEntry } from '../../../ledger/entries.ts';
import type { EventRow } from '../../../ledger/queries/events.ts';
import { likenessOf } from '../../../platform/reading/cells.ts';
import { quoted } from '../../../platform/reading/notes.ts';
import { nameMarket, SOLE_LABEL, SOLE_MARKET, type StagedEvent, type Winner } from '../staged.ts';
import { outcomeIn } from '../values/numbers.ts';
import { marketOfResult } from '../values/sides.ts';
import type { Plan } from './plan.ts';

// Questions, forecasts and outcomes may come in separate files and in any order, and only some of those name the markets.

/** Each market's outcome. Null if the text is neither one of the markets nor an outcome that they could all have. */
function outcomesBy(text: string, labels: string[]): Map<string, FinalResult> | null {
  const finalResult = outcomeIn(text);
  const isSole = labels.length === 1;
  const named =
    labels.find((label) => label === text) ??
    labels.find((label) => likenessOf(label) === likenessOf(text)) ??
    marketOfResult(text, labels) ??
    // A spreadsheet turns "Yes" into TRUE, and 1 into 1.0.
    labels.find(
      (label) =>
        !isSole && finalResult?.result !== 'void' && finalResult && outcomeIn(label)?.result === finalResult.result,
    );
  if (named !== undefined)
    return new Map(labels.map((label) => [label, { result: label === named ? 'yes' : 'no' }] as const));
  if (finalResult === undefined) return new Map();
  if (finalResult && (isSole || (finalResult.result === 'void' && finalResult.payout === undefined)))
    return new Map(labels.map((label) => [label, finalResult]));
  return null;
}

function withMarket(staged: StagedEvent, label: string): StagedEvent {
  const market = { label, row: staged.row, position: staged.markets.size };
  return { ...staged, markets: new Map(staged.markets).set(label, market) };
}

/** Turns the outcome of a whole event into one for each of its markets. */
function withWinner({ notes }: Plan, given: StagedEvent, winner: Winner, held: string[]): StagedEvent {
  const { label: text, isAmongNames, ...cell } = winner;
  const isName = outcomeIn(text) === null;
  const labels = given.markets.has(SOLE_MARKET) ? [SOLE_MARKET] : [...new Set([...held, ...given.markets.keys()])];
  let staged = given;
  const isOwnPick =
    isAmongNames && isName && labels.length === 1 && outcomeIn(labels[0] ?? '') === null && !outcomesBy(text, labels);
  if (isOwnPick) {
    notes.warnings.add(
      `${quoted(labels[0] ?? '')} of ${quoted(given.id)} is NO, as the outcome is ${quoted(text)}.`,
      cell,
    );
    return { ...given, outcomes: new Map(labels.map((label) => [label, { result: 'no', ...cell }])) };
  }
  if (labels.length === 0) {
    labels.push(isName ? text : SOLE_MARKET);
    staged = withMarket(given, labels[0] ?? '');
    // It tells a later file that the markets which it adds have lost.
    if (isName) staged.terms = { ...staged.terms, structure: 'exclusive' };
  }
  const outcomes = outcomesBy(text, labels);
  const alike = labels.filter((label) => likenessOf(label) === likenessOf(text));
  if (alike.length > 1)
    notes.problems.add(
      `The winner of ${quoted(given.id)} is spelled as several markets: ${alike.map(quoted).join(', ')}. Spell them alike.`,
      cell,
    );
  if (!outcomes) {
    const markets = labels.slice(0, 5).map((label) => quoted(label || SOLE_LABEL));
    const listed = `${markets.join(', ')}${labels.length > markets.length ? ' and more' : ''}`;
    notes.problems.add(
      `The outcome ${quoted(text)} names none of the markets of ${quoted(given.id)}: ${listed}.`,
      cell,
    );
  }
  const each = [...(outcomes ?? [])].map(([label, finalResult]) => [label, { ...finalResult, ...cell }] as const);
  for (const [label, { result }] of each) {
    if ((given.outcomes.get(label)?.result ?? result) !== result)
      notes.problems.add(
        `${nameMarket(given.id, label)} has two outcomes: ${result} here, and another elsewhere.`,
        cell,
      );
  }
  return { ...staged, outcomes: new Map([...each, ...given.outcomes]) };
}

/** If a file of questions or outcomes made the event and knew no markets: its one market, and what it said of the outcome. */
function standInOf({ db }: Plan, held: EventRow, terms: EventTerms): { isNamed: boolean; said?: string } | undefined {
  const [only, second] = terms.markets;
  const isNamed = only?.label !== SOLE_LABEL;
  if (!only || second || terms.rule || (isNamed && terms.structure !== 'exclusive')) return undefined;
  if (db.get('SELECT 1 FROM rounds WHERE event = +?', held.seq)) return undefined;
  const [outcome] = held.resolution === null ? [] : readEntry(db, held.resolution, 'resolution').body.outcomes;
  return { isNamed, said: isNamed && outcome?.result === 'yes' ? only.label : outcome?.result };
}

/** A label that the workspace spells a little otherwise is that market, unless the file has both spellings. */
function respelled(given: StagedEvent, held: Market[]): StagedEvent {
  const labels = new Set(held.map(({ label }) => label));
  if (held.length === 0 || given.markets.keys().every((label) => labels.has(label))) return given;
  const free = new Map([...labels].flatMap((label) => (given.markets.has(label) ? [] : [[likenessOf(label), label]])));
  const spellings = new Map<string, string>();
  for (const label of given.markets.keys().filter((one) => !labels.has(one))) {
    spellings.set(label, free.get(likenessOf(label)) ?? label);
    free.delete(likenessOf(label));
  }
  const spell = (label: string): string => spellings.get(label) ?? label;
  return {
    ...given,
    markets: new Map(given.markets.values().map((one) => [spell(one.label), { ...one, label: spell(one.label) }])),
    outcomes: new Map(given.outcomes.entries().map(([label, outcome]) => [spell(label), outcome])),
  };
}

/** The file's event with its markets and their outcomes spelled out, and the markets that the ledger's event keeps. */
export function completeMarkets(
  plan: Plan,
  stated: StagedEvent,
  held: EventRow | undefined,
  terms: EventTerms | undefined,
  isDataset: boolean,
): { staged: StagedEvent; markets: Market[] } {
  const markets = [...(terms?.markets ?? [])];
  const given = isDataset ? respelled(stated, markets) : stated;
  const standIn = held && terms && isDataset ? standInOf(plan, held, terms) : undefined;
  const carries = standIn?.said !== undefined && given.markets.size > 0 && given.outcomes.size === 0;
  const winner =
    given.winner ?? (carries ? { label: standIn.said ?? '', row: given.row, column: undefined } : undefined);
  // Forecasts that name their markets must name the winner too, or a slip in spelling would make them all wrong.
  const isOpen = standIn && (given.markets.size > 0 || !standIn.isNamed);
  const labels = isOpen ? [] : markets.map(({ label }) => label);
  let staged = winner ? withWinner(plan, given, winner, labels) : given;
  if (staged.markets.size + markets.length === 0 && !(staged.terms.rule ?? terms?.rule))
    staged = withMarket(staged, SOLE_MARKET);
  const [first] = markets;
  if (!standIn || !first || staged.markets.has(SOLE_MARKET) || staged.markets.has(first.label))
    return { staged, markets };
  // An event never loses a market, so one of the file's takes the place of the stand-in: one with the same outcome.
  const result = standIn.isNamed ? 'yes' : standIn.said;
  const heir = staged.markets.keys().find((label) => !result || staged.outcomes.get(label)?.result === result);
  return { staged, markets: heir === undefined ? markets : [{ ...first, label: heir }] };
}
