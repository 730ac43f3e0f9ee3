import { isMissing, nameKey, remembering, valueKey } from '../../../platform/reading/cells.ts';
import { BadRow, quoted } from '../../../platform/reading/notes.ts';
import type { Row } from '../rows/sheet.ts';
import { outcomeIn, parseNumeral } from '../values/numbers.ts';
import { resultIn, type Side, sidedName, sideOfScores } from '../values/sides.ts';
import { type Layout, unusedIn } from './table-columns.ts';
import { hints, labelsOf } from './table-names.ts';
import { addUp, type Column } from './table-survey.ts';

// A table of matches has a column for each side's chance, and gives the result as a code, a team's name or the score.

export const sideOf = ({ name }: Column): Side | undefined => sidedName(name)?.side;

/** The sets of columns that give both teams, and perhaps the draw, a value. By their other words, such as a model's name. */
function setsIn(columns: Column[]): [name: string, columns: Column[]][] {
  const sets = Map.groupBy(columns.filter(sideOf), ({ name }) => sidedName(name)?.rest ?? '');
  return [...sets].filter(([, set]) => {
    const sides = new Set(set.map(sideOf));
    return sides.size === set.length && sides.has('first') && sides.has('second');
  });
}

/** Those among these columns that are some forecaster's chances for each side. */
export function chancesIn(columns: Column[]): Column[][] {
  return setsIn(columns).flatMap(([, set]) => (addUp(set) ? [set] : []));
}

export interface MatchMarket {
  label: string;
  side: Side;
  /** Empty if all columns are one forecaster's. */
  forecaster: string;
}

/** What each probability column stands for, if all are sides. Labels leave out the header's other words, so that files meet. */
export function matchMarkets({ mapping: { probability } }: Layout): MatchMarket[] | undefined {
  const sets = setsIn(probability);
  if (sets.flatMap(([, set]) => set).length < probability.length) return undefined;
  const isNumbered = probability.some(({ name }) => sidedName(name)?.isNumbered);
  const labels = { first: isNumbered ? 'team 1' : 'home', draw: 'draw', second: isNumbered ? 'team 2' : 'away' };
  // Two numbered columns may be any two options.
  const own = isNumbered && probability.length === 2 ? labelsOf(probability.map(({ name }) => name)) : [];
  return probability.flatMap(({ name }, at) => {
    const { side, rest = '' } = sidedName(name) ?? {};
    return side ? { label: own[at] ?? labels[side], side, forecaster: sets.length > 1 ? rest : '' } : [];
  });
}

/** Whether the prices are a column for each of the sides that are markets. */
export function pricesSides(layout: Layout): boolean {
  const { mapping, options } = layout;
  const sides = new Set(options.columnsAre === 'markets' ? matchMarkets(layout)?.map(({ side }) => side) : []);
  const prices = setsIn(mapping.market_probability)[0]?.[1] ?? [];
  return (
    prices.length === mapping.market_probability.length && prices.length === sides.size && mapping.market.length === 0
  );
}

/** Both teams' final scores, the first team's first. */
function scoresIn(columns: Column[]): Column[] {
  const [, scores = []] =
    setsIn(columns).find(([name]) => /^(ft |full time |final )?(scores?|goals?|points|pts|runs|g)$/.test(name)) ?? [];
  return (['first', 'second'] as const).flatMap((side) => scores.filter((column) => sideOf(column) === side));
}

function teamsIn({ columns }: Layout): Column[] {
  return setsIn(columns.filter(({ holds }) => holds === 'text')).flatMap(([, set]) => set);
}

/** Whether it names one of its own row's teams, nearly always. */
function namesTeams(layout: Layout, column: Column): boolean {
  const teams = teamsIn(layout);
  const named = column.cells.filter((cell, row) => cell && teams.some(({ cells }) => cells[row] === cell));
  return named.length > 0.6 * column.cells.filter(Boolean).length;
}

/** The columns that name the team whose chance a row's one probability is. */
export function picksIn(layout: Layout): Column[] {
  const [share, second] = layout.mapping.probability;
  if (!share || second || sideOf(share)) return [];
  return unusedIn(layout).filter((column) => /pick|predict|favou?rite/.test(column.key) && namesTeams(layout, column));
}

/** Whether each probability is that of a side: by its column's name, or by the team that its row names as the market. */
function isSided(layout: Layout): boolean {
  const { probability, market } = layout.mapping;
  const [team, second] = market;
  if (team) return probability.length === 1 && !second && namesTeams(layout, team);
  return probability.length > 0 && probability.every(sideOf);
}

function teamReader(layout: Layout): (row: Row, name: string) => Side | undefined {
  const teams = teamsIn(layout);
  return ({ cells }, name) => {
    const team = teams.find(({ position }) => nameKey(cells[position] ?? '') === nameKey(name));
    return team && sideOf(team);
  };
}

/** Reads the side of a row's one market. Undefined if its columns are for several. */
export function sideReader(layout: Layout): ((row: Row, market: string) => Side) | undefined {
  const [side, other] = new Set(layout.mapping.probability.map(sideOf));
  if (layout.mapping.market.length === 0) return side && !other ? () => side : undefined;
  const teamOf = teamReader(layout);
  return (row, market) => {
    const own = teamOf(row, market) ?? resultIn(market);
    if (own) return own;
    throw new BadRow(`${quoted(market)} is not a team of this match.`, { column: layout.mapping.market[0]?.name });
  };
}

/** Whether the outcome is mapped to a match's two scores. */
export function isScored(layout: Layout): boolean {
  return isSided(layout) && layout.mapping.outcome.length === 2 && scoresIn(layout.mapping.outcome).length === 2;
}

export function holdsResults({ holds, cells }: Column): boolean {
  const filled = cells.filter(Boolean);
  return holds !== 'binary' && filled.length > 0 && filled.filter(resultIn).length >= 0.9 * filled.length;
}

/** The columns that could tell how each match ended, likeliest first. A pick or a half-time result does not. */
export function resultsIn(layout: Layout): Column[][] {
  if (!isSided(layout)) return [];
  const unused = unusedIn(layout);
  const stated = unused.filter(
    (column) =>
      (holdsResults(column) || namesTeams(layout, column)) &&
      (hints('outcome', column) || /^(ft|ftr|res|(ft|final|fulltime)?score)$/.test(column.key)) &&
      !/^ht|half|pred|pick|forecast|model/.test(column.key),
  );
  return [...stated.map((column) => [column]), scoresIn(unused)].filter(({ length }) => length > 0);
}

/** Reads how a row's match ended. Undefined unless the probabilities are of sides, and the outcome is more than yes or no. */
export function resultReader(layout: Layout): ((row: Row) => Side | 'void' | undefined) | undefined {
  const { mapping } = layout;
  const cellIn = ({ cells }: Row, { position }: Column): string => cells[position]?.trim() ?? '';
  if (isScored(layout)) {
    const scores = scoresIn(mapping.outcome);
    return (row) => {
      const cells = scores.map((column) => cellIn(row, column));
      if (cells.every(isMissing)) return undefined;
      const [first = 0, second = 0] = cells.map((cell, at) => {
        if (/^\d+([.,]0+)?$/.test(cell)) return Number.parseInt(cell);
        throw new BadRow(`${quoted(cell)} is not a score.`, { column: scores[at]?.name });
      });
      return sideOfScores(first, second);
    };
  }
  const [column, second] = mapping.outcome;
  if (!isSided(layout) || !column || second) return undefined;
  const isSpread = layout.options.columnsAre === 'markets';
  if (!isSpread && ['binary', 'nothing', 'share'].includes(column.holds)) return undefined;
  const teamOf = teamReader(layout);
  const names = mapping.probability.map(({ name }) => name);
  const named = new Map([names, labelsOf(names)].flatMap((all) => all.map((one, at) => [nameKey(one), names[at]])));
  // Where 0 is a team, 1 and 2 cannot be taken for what they mean beside X.
  const zero = resultIn(layout.options.outcomeValues?.['0'] ?? 'draw');
  const stated = remembering((cell) =>
    zero !== 'draw' && /^\d$/.test(valueKey(cell))
      ? undefined
      : (resultIn(cell) ?? sidedName(named.get(nameKey(cell)) ?? '')?.side),
  );
  return (row) => {
    const cell = cellIn(row, column);
    const finalResult = outcomeIn(cell);
    if (finalResult === undefined) return undefined;
    const result = teamOf(row, cell) ?? stated(cell, row.number);
    if (result || finalResult?.result === 'void') return result ?? 'void';
    throw new BadRow(
      `${quoted(cell)} is neither a team of this match nor a known result. Say which of H, D and A it is.`,
      {
        column: column.name,
        option: 'outcomeValues',
      },
    );
  };
}

/** Whether the file leaves no chance for a draw, which then decides nothing. */
export function rulesOutDraws({ columns, mapping }: Layout): boolean {
  const sets = chancesIn(columns.filter(({ holds }) => holds === 'share' || holds === 'whole'));
  return sets.some((set) => set.length === 2 && set.some((column) => mapping.probability.includes(column)));
}

/** Bookmakers' decimal odds would pass for small percentages. They stand side by side, and their inverses add up to about 1. */
export function oddsIn(columns: Column[]): Column[] {
  const areOdds = (set: Column[]): boolean => {
    const rows = (set[0]?.cells ?? []).map((_, row) => set.map(({ cells }) => parseNumeral(cells[row] ?? '')));
    const filled = rows.filter((row) => row.every(Boolean));
    const fitting = filled.filter((row) => {
      const sum = row.reduce((total, odds) => total + 1 / (odds?.value ?? 0), 0);
      return sum > 0.9 && sum < 1.3 && row.every((odds) => odds && odds.value > 1 && !odds.unit);
    });
    return fitting.length > 0.9 * filled.length;
  };
  return columns
    .flatMap((_, at) => [columns.slice(at, at + 2), columns.slice(at, at + 3)])
    .flatMap((set) => (set.length > 1 && areOdds(set) ? set : []));
}
