import { headerKey, isMissing } from '../../../platform/reading/cells.ts';
import { isSerialDate, isTimeText } from '../../../platform/reading/times.ts';
import { HEAD_ROWS, isBlank, type Row, type Sheet } from '../rows/sheet.ts';
import { isList } from '../values/lists.ts';
import { MINUS_ONE, outcomeIn, parseNumeral } from '../values/numbers.ts';

/**
 * - `binary`: yes and no, however spelled, with perhaps some void.
 * - `share`: from 0 to 1, or percentages that are marked or have decimals.
 * - `whole`: whole numbers up to 100, which may be percentages, counts or ids.
 */
type Holds = 'nothing' | 'binary' | 'share' | 'whole' | 'number' | 'time' | 'list' | 'text';

/** A column, and what a sample of its rows shows of it. */
export interface Column {
  name: string;
  position: number;
  key: string;
  /** Its name in lower case, with a space between words. */
  words: string;
  /** Row by row, and empty where there is no value. */
  cells: string[];
  holds: Holds;
  /** It is a venue's own price or figure in a list of its markets, whatever it is called. */
  isQuote: boolean;
}

function kindOf(cell: string): Holds {
  if (MINUS_ONE.test(cell)) return 'binary';
  const numeral = parseNumeral(cell);
  if (numeral) {
    const { value, unit } = numeral;
    if (value < 0 || value > 100) return isTimeText(cell) ? 'time' : 'number';
    if (unit || !Number.isInteger(value)) return 'share';
    return value > 1 ? 'whole' : 'binary';
  }
  if (isList(cell)) return 'list';
  const finalResult = outcomeIn(cell);
  if (finalResult === undefined) return 'nothing';
  if (finalResult) return 'binary';
  return isTimeText(cell) ? 'time' : 'text';
}

/** A few slips among its cells do not change what a column is. */
function holdingOf(name: string, cells: string[]): Holds {
  const kinds = Map.groupBy(cells.filter(Boolean), (cell) => (isSerialDate(cell, name) ? 'time' : kindOf(cell)));
  const count = (...some: Holds[]): number => some.reduce((sum, kind) => sum + (kinds.get(kind)?.length ?? 0), 0);
  const total = cells.filter(Boolean).length - count('nothing');
  const isMost = (...some: Holds[]): boolean => count(...some) + (count('share') > 0 ? 0.5 : 0) > total / 2;
  if (total === 0) return 'nothing';
  // A tie is an outcome of one half.
  const ties = kinds.get('share')?.filter((cell) => parseNumeral(cell)?.value === 0.5).length ?? 0;
  const isPlain = count('share', 'whole') === ties && count('binary') > ties;
  if (isPlain && count('binary') + ties > total / 2) return 'binary';
  if (isMost('binary', 'share', 'whole') && count('number') <= total / 20)
    return count('share') > 0 ? 'share' : 'whole';
  if (isMost('time')) return 'time';
  if (count('list') > 0 && isMost('list', 'binary', 'share', 'whole')) return 'list';
  return isMost('binary', 'share', 'whole', 'number') ? 'number' : 'text';
}

/** Enough to tell what a column holds. */
const VALUES_SOUGHT = 12;

/** A sorted file may start with one value of a column, or none. These are the later rows that bring its others. */
export async function laterRows(sheet: Sheet, columns: Column[]): Promise<Row[]> {
  const { head } = sheet;
  let sought = columns
    .filter((column) => column.holds === 'binary' || distinctIn(column) < 3)
    .map(({ position }) => ({ position, values: new Set(head.map(({ cells }) => cells[position])) }));
  const found: Row[] = [];
  if (sought.length === 0 || head.length < HEAD_ROWS / 2) return found;
  for await (const { rows } of sheet.batches()) {
    for (const row of rows) {
      let isNew = false;
      for (const { position, values } of sought)
        if (values.size < VALUES_SOUGHT && values.size < values.add(row.cells[position]).size) isNew = true;
      if (isNew) found.push(row);
    }
    sought = sought.filter(({ values }) => values.size < VALUES_SOUGHT);
    if (sought.length === 0) break;
  }
  return found;
}

/** Manifold lists a market with its last price as `probability`, which for one that has resolved knows the outcome. */
function listsMarkets(keys: string[]): boolean {
  return [/^creator/, /^(mechanism|outcometype|totalliquidity|uniquebettorcount)$/].every((telling) =>
    keys.some((key) => telling.test(key)),
  );
}

export function surveyColumns({ columns, head }: Sheet): Column[] {
  const isListing = listsMarkets(columns.map(headerKey));
  const rows = head.filter((row) => !isBlank(row) && columns.some((name, at) => row.cells[at]?.trim() !== name));
  return columns.map((name, position) => {
    const cells = rows.map((row) => row.cells[position]?.trim() ?? '').map((cell) => (isMissing(cell) ? '' : cell));
    const spaced = name.slice(0, 200).replace(/(\p{Ll})(?=\p{Lu})|(\p{L})(?=\d)/gu, '$1$2 ');
    const words = spaced
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
    const key = headerKey(name);
    const holds = holdingOf(name, cells);
    const isAdded =
      /prob|forecast|predict|confid/.test(key) && !/^(resolution|initial|answers)?prob(ability|changes.*)?$/.test(key);
    const isQuote =
      isListing && !isAdded && key !== 'id' && (holds === 'share' || holds === 'whole' || /^p(robability)?$/.test(key));
    return { name, position, key, words, cells, holds, isQuote };
  });
}

export function distinctIn({ cells }: Column): number {
  return new Set(cells.filter(Boolean)).size;
}

/** Whether rows that agree in the columns `by` differ in this one. */
export function variesWithin({ cells }: Column, by: Column[]): boolean {
  const groups = Map.groupBy(cells, (_, row) => by.map((column) => column.cells[row]).join('\n'));
  return groups.values().some((group) => new Set(group).size > 1);
}

/** Row by row, as fractions. NaN where a cell is no number. */
export function sharesIn({ cells }: Column): number[] {
  const values = cells.map((cell) => parseNumeral(cell)?.value ?? Number.NaN);
  return values.some((value) => value > 1) ? values.map((value) => value / 100) : values;
}

/** Whether in nearly every row they add up to a whole, as the options of one question do. */
export function addUp(columns: Column[]): boolean {
  const sums = (columns[0]?.cells ?? []).map((_, row) =>
    columns.reduce((sum, { cells }) => sum + (parseNumeral(cells[row] ?? '')?.value ?? 0), 0),
  );
  const isWhole = (sum: number): boolean => [1, 100].some((whole) => Math.abs(sum / whole - 1) < 0.025);
  const filled = sums.filter((sum) => sum !== 0);
  return filled.length > 0 && filled.filter(isWhole).length >= 0.8 * filled.length;
}
