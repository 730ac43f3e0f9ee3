import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import Papa from 'papaparse';
import type { Page } from '../../../shared/feeds/feed.ts';
import { decimal } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { LIMITS } from '../../../shared/model/limits.ts';
import type { FileFeed } from '../../../shared/model/resolver.ts';
import { textOf } from '../../platform/reading/text.ts';

async function readFeedFile(directory: string, file: string): Promise<string> {
  const path = resolve(directory, file);
  const unreadable = (): never => {
    throw new UserError(`The file ${file} cannot be read.`);
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile()) unreadable();
  if (found.size > LIMITS.documentBytes) throw new UserError(`The file ${file} is over the limit of 256 MiB.`);
  return textOf(await readFile(path).catch(unreadable));
}

export async function readCsv(directory: string, { file, series }: FileFeed, from: string, to: string): Promise<Page> {
  const text = await readFeedFile(directory, file);
  const [header = [], ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  const columnOf = (name: string): number => {
    const [found, other] = header.flatMap((title, index) =>
      title.trim().toLowerCase() === name.toLowerCase() ? index : [],
    );
    if (found === undefined || other !== undefined)
      throw new UserError(`The file ${file} needs one column named "${name}".`);
    return found;
  };
  const [date, value] = [columnOf('date'), columnOf(series)];
  const rowsOn = (day: string): string[][] => rows.filter((row) => row[date]?.trim() === day);
  return {
    // Evidence is public, and the file's other rows may answer challenges that are still open.
    raw: Papa.unparse([header, ...[...new Set([from, to])].flatMap(rowsOn)].map((row) => [row[date], row[value]])),
    periods: rows.flatMap((row) => row[date]?.trim() ?? []),
    observe(day) {
      const found = rowsOn(day);
      const [stated = '', other] = new Set(found.map((row) => row[value]?.trim() ?? ''));
      if (other !== undefined) return { gap: 'fault', problem: `The file ${file} has two values for ${day}.` };
      if (stated === '') return { gap: 'absent', problem: `The file ${file} has no value for ${day}.` };
      // An unquoted 1,303.9 splits into two cells, of which the first looks like a number.
      const isPlain = decimal.safeParse(stated).success && found.every((row) => row.length === header.length);
      return isPlain
        ? { value: stated }
        : { gap: 'fault', problem: `The row for ${day} in ${file} holds no plain number.` };
    },
  };
}
