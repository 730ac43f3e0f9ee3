import type { ImportOptions } from '../../../../shared/contract/imports.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { type Place, quoted } from '../notes.ts';
import { openDelimited } from './delimited.ts';
import type { FileFacts } from './file.ts';
import { isJsonDocument, openJsonDocument } from './json-document.ts';
import { openJsonLines } from './json-lines.ts';
import type { KnowsColumn, Sheet } from './sheet.ts';
import { openText, type TextFile } from './text.ts';
import { openWorkbook } from './workbook.ts';

export interface OpenedFile {
  sheet: Sheet;
  sheets: string[];
  encoding: string | null;
  /** A choice that was made for the user. */
  caveat?: { message: string; place: Place };
}

async function startOf(text: TextFile): Promise<string> {
  let start = '';
  for await (const chunk of text.chunks()) {
    start += chunk.text;
    if (start.length > 100_000) break;
  }
  return start;
}

function isBinary(start: string): boolean {
  const sample = start.slice(0, 4096);
  const controls = sample.match(/[^\P{Cc}\t\n]|\p{Co}/gu)?.length ?? 0;
  return start.startsWith('%PDF') || controls > sample.length / 20;
}

async function openTextSheet(
  file: FileFacts,
  options: ImportOptions,
  knows: KnowsColumn,
  report: ReportProgress,
): Promise<OpenedFile> {
  const text = openText(file, options.encoding);
  const start = await startOf(text);
  if (isBinary(start)) {
    throw new UserError(
      `${file.path} is not text in ${text.encoding}. Reckoner reads CSV, TSV, xlsx, JSON and JSON Lines.`,
    );
  }
  const openRows = (): Sheet | Promise<Sheet> => {
    if (isJsonDocument(start)) return openJsonDocument(file, text);
    return /^\s*(?:(?:#|\/\/|```).*\n+)*\{/.test(start)
      ? openJsonLines(text, (done) => report({ stage: 'Finding the columns', done, total: 1 }))
      : openDelimited(text, start, knows);
  };
  const sheet = await openRows();
  const example = /\p{L}{0,20}\P{ASCII}[^,;\t\n"]{0,40}/u.exec(start)?.[0];
  const message = `The file is not UTF-8, and was read as ${text.encoding}.${example ? ` Check that ${quoted(example)} reads rightly.` : ''}`;
  const isDoubtful = text.isGuessed || (file.notUtf8 !== null && /^utf-?8$/i.test(text.encoding));
  return {
    sheet,
    sheets: [],
    encoding: text.encoding,
    caveat: isDoubtful ? { message, place: { option: 'encoding' } } : undefined,
  };
}

/** Goes by the content. The file's name decides nothing. */
export async function openSheet(
  file: FileFacts,
  options: ImportOptions,
  knows: KnowsColumn,
  report: ReportProgress,
): Promise<OpenedFile> {
  const magic = file.start.toString('hex', 0, 4);
  if (magic === 'd0cf11e0')
    throw new UserError(`${file.path} is an old or password-protected workbook. Save it as plain xlsx or CSV.`);
  if (magic.startsWith('1f8b')) throw new UserError(`${file.path} is compressed with gzip. Unpack it first.`);
  if (magic !== '504b0304') return openTextSheet(file, options, knows, report);
  const { sheet, sheets } = await openWorkbook(file, options.sheet, knows);
  const message = `Of the workbook's ${sheets.length} sheets, only ${quoted(sheet.name ?? '')} was read.`;
  const isDoubtful = sheets.length > 1 && options.sheet === undefined;
  return { sheet, sheets, encoding: null, caveat: isDoubtful ? { message, place: { option: 'sheet' } } : undefined };
}
