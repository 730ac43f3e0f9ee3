import type { ImportOptions } from '../../../../shared/contract/imports.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { required, UserError } from '../../../../shared/model/errors.ts';
import { quoted } from '../notes.ts';
import { openDelimited } from './delimited.ts';
import type { FileFacts } from './file.ts';
import { jsonKindOf, openJsonDocument, openJsonLines } from './json.ts';
import type { KnowsColumn, OpenedFile } from './sheet.ts';
import { openText, type TextFile } from './text.ts';
import { openWorkbook } from './workbook.ts';

async function startOf(text: TextFile): Promise<string> {
  let start = '';
  for await (const chunk of text.chunks()) {
    start += chunk.text;
    if (start.length > 100_000) break;
  }
  return start;
}

/** Goes by the content. The file's name decides nothing. */
export async function openSheet(
  file: FileFacts,
  options: ImportOptions,
  knows: KnowsColumn,
  report: ReportProgress,
): Promise<OpenedFile> {
  const { path, magic } = file;
  if (magic === 'd0cf11e0')
    throw new UserError(`${path} is an old or password-protected workbook. Save it as plain xlsx or CSV.`);
  if (magic.startsWith('1f8b')) throw new UserError(`${path} is compressed with gzip. Unpack it first.`);
  if (magic === '504b0304') return openWorkbook(file, options.sheet, knows);
  const text = await openText(file, options.encoding);
  const start = await startOf(text);
  const open = {
    document: () => openJsonDocument(file, text),
    lines: () => openJsonLines(text, (done) => report({ stage: 'Finding the columns', done, total: 1 })),
    none: () => openDelimited(text, start, knows),
  }[jsonKindOf(start)];
  return {
    sheet: await open(),
    sheets: [],
    encoding: text.encoding,
    sha256: () => required(text.sha256, "file's hash"),
    warn({ warnings }) {
      if (text.doubtful === undefined) return;
      const message = `The file was read as ${text.encoding}. Check that ${quoted(text.doubtful)} reads rightly.`;
      warnings.addFirst(message, { option: 'encoding' });
    },
  };
}
