import type { z } from 'zod';
import { messageOf } from '../../../../shared/model/errors.ts';
import { BadRow, emptyNotes, type Notes, quoted } from '../notes.ts';
import { scanRows } from '../rows/scan.ts';
import type { Row } from '../rows/sheet.ts';
import { Staging } from '../staged.ts';
import { detached, headerKey, isMissing } from '../values/cells.ts';
import { parseLiteral } from '../values/literal.ts';
import { Times } from '../values/times.ts';
import type { Format, Reading, StagedFile } from './format.ts';

/** One pass over a file whose columns are fixed. */
export interface Pass {
  staging: Staging;
  notes: Notes;
  times: Times;
}

/** Recognises a format by the columns that only it has. */
export function recognisedBy(telling: string[], others: readonly string[]): Pick<Format, 'knows' | 'fits'> {
  const keys = new Set([...telling, ...others].map(headerKey));
  return {
    knows: (column) => keys.has(headerKey(column)),
    fits: (columns) => telling.every((name) => columns.map(headerKey).includes(headerKey(name))),
  };
}

export interface Cells<Column extends string> {
  row: number;
  /** As it stands, for a name that may well be "None". */
  raw(column: Column): string;
  /** Empty where the cell holds no value. */
  text(column: Column): string;
  needed(column: Column): string;
  /** A cell of JSON or a Python literal. */
  nested<Value>(column: Column, schema: z.ZodType<Value>): Value | undefined;
}

function parseNested<Value>(cell: string, column: string, schema: z.ZodType<Value>): Value | undefined {
  if (cell === '') return undefined;
  let value: unknown;
  try {
    value = parseLiteral(cell);
  } catch (error) {
    throw new BadRow(`The cell is neither JSON nor a Python literal: ${messageOf(error)}.`, { column });
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const where = issue?.path.length ? ` at ${quoted(issue.path.join(' > '))}` : '';
  throw new BadRow(`The cell has the wrong shape${where}: ${issue?.message}.`, { column });
}

export function cellReader<Column extends string>(
  columns: string[],
  names: readonly Column[],
): (row: Row) => Cells<Column> {
  const keys = columns.map(headerKey);
  const positions = new Map(names.map((name) => [name, keys.indexOf(headerKey(name))]));
  return ({ cells, number }) => {
    const raw = (column: Column): string => detached(cells[positions.get(column) ?? -1]?.trim() ?? '');
    const text = (column: Column): string => (isMissing(raw(column)) ? '' : raw(column));
    return {
      row: number,
      raw,
      text,
      needed(column) {
        if (raw(column) === '') throw new BadRow(`The ${column} is missing.`, { column });
        return raw(column);
      },
      nested: (column, schema) => parseNested(text(column), column, schema),
    };
  };
}

/** Reads the rows, and again if they show the dates to be in another order. `begin` gives the reader for one pass. */
export async function stageRows(
  { sheet, options, report }: Reading,
  begin: (pass: Pass) => (row: Row) => void,
): Promise<StagedFile> {
  const times = new Times(options);
  for (;;) {
    const notes = emptyNotes();
    const staging = new Staging(notes);
    const scan = { notes, skipBadRows: options.skipBadRows ?? false, report };
    const counts = await scanRows(sheet, scan, begin({ staging, notes, times }));
    if (times.settle()) continue;
    times.reportDoubt(notes);
    if (Object.keys(options.mapping ?? {}).length > 0)
      notes.warnings.add('This format has fixed columns, so a mapping does not apply.');
    return { ...counts, notes, events: [...staging.events.values()], mapping: [], revealing: [] };
  }
}

/** The file's own spellings of these columns. */
export function columnsNamed({ sheet }: Reading, ...names: string[]): string[] {
  return sheet.columns.filter((column) => names.map(headerKey).includes(headerKey(column)));
}

export function paragraphs(...texts: (string | null | undefined)[]): string | undefined {
  return (
    texts
      .map((text) => text?.trim())
      .filter(Boolean)
      .join('\n\n') || undefined
  );
}
