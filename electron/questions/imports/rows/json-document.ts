import { messageOf, UserError } from '../../../../shared/model/errors.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { nestsTooDeep, TOO_DEEP } from '../../../../shared/model/nesting.ts';
import { mebibytes } from '../notes.ts';
import type { FileFacts } from './file.ts';
import { parseValue, rowOf } from './json-lines.ts';
import { HEAD_ROWS, type Sheet } from './sheet.ts';
import type { TextFile } from './text.ts';

const LISTS = ['questions', 'resolutions', 'forecasts', 'tasks'];
const OPENS_LIST = new RegExp(`^\\s*\\{.*"(${LISTS.join('|')})"\\s*:\\s*\\[`);

/** Whether the file's first text opens one JSON value, and not a value on each line. */
export function isJsonDocument(start: string): boolean {
  // With a comment or code fence above it, it is still JSON, and should be refused as such.
  const text = start.replace(/^\s*(?:(?:#|\/\/|```).*\n+)+/, '');
  return /^\s*(\[\s*[{\]]|\{\s*\n)/.test(text) || (OPENS_LIST.test(text) && !/\}\s*\n\s*\{/.test(text));
}

async function readDocument({ path, size }: FileFacts, file: TextFile): Promise<object> {
  if (size > LIMITS.documentBytes)
    throw new UserError(`${path} passes the limit of ${mebibytes(LIMITS.documentBytes)} for one JSON document.`);
  let json = '';
  for await (const { text } of file.chunks()) json += text;
  if (nestsTooDeep(json)) throw new UserError(`${path} ${TOO_DEEP}.`);
  try {
    return parseValue(json) as object;
  } catch (error) {
    throw new UserError(`${path} is not valid JSON, or is cut short: ${messageOf(error)}.`);
  }
}

/** Each item of the document's list is a row, which also gets the plain values that stand beside the list. */
export async function openJsonDocument(facts: FileFacts, file: TextFile): Promise<Sheet> {
  const document = await readDocument(facts, file);
  const fields: [string, unknown][] = Array.isArray(document) ? [] : Object.entries(document);
  const list = Array.isArray(document) ? document : fields.find(([key]) => LISTS.includes(key))?.[1];
  if (!Array.isArray(list))
    throw new UserError(`${facts.path} is JSON, but is no list and holds none of these: ${LISTS.join(', ')}.`);
  if (list.length === 0) throw new UserError(`${facts.path} holds an empty list.`);
  const shared = Object.fromEntries(fields.filter(([, value]) => typeof value !== 'object'));
  const columns = new Map<string, number>();
  const rows = list.map((item: unknown, index) => rowOf(() => item, index + 1, columns, shared));
  for (const { cells } of rows) while (cells.length < columns.size) cells.push('');
  return {
    container: 'JSON',
    name: null,
    columns: [...columns.keys()].map((key) => key.trim()),
    head: rows.slice(0, HEAD_ROWS),
    batches: () => [{ rows, done: 1 }],
  };
}
