import { basename } from 'node:path';
import iconv from 'iconv-lite';
import type { ImportOptions } from '../../../../shared/contract/imports.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { required, UserError } from '../../../../shared/model/errors.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { isPacked, placeOf, type Stored } from '../../../platform/reading/bytes.ts';
import type { FileFacts } from '../../../platform/reading/file.ts';
import { hashOf } from '../../../platform/reading/hash.ts';
import { quoted, Refusal } from '../../../platform/reading/notes.ts';
import { openDelimited } from './delimited.ts';
import { jsonKindOf, openJsonDocument, openJsonLines } from './json.ts';
import { contentOf, membersOf } from './packed.ts';
import { withPartitions } from './partitions.ts';
import type { KnowsColumn, OpenedFile, Table } from './sheet.ts';
import { type Content, openText, type TextFile } from './text.ts';

const ZIP = '504b0304';
const KINDS = 'Reckoner reads CSV, TSV, xlsx, Parquet, JSON and JSON Lines, plain or in a zip or gzip.';
const TABLE_NAME = /\.(csv|tsv|tab|json|jsonl|ndjson|parquet|pq|xlsx?)(\.gz)?$/i;
const TEXT_NAME = /(^|\/)[^./]+$|\.(txt|dat)(\.gz)?$/i;
const NOTE_NAME = /(^|\/)(read[ _-]?me|licen[cs]e|copying|citation|changelog)[^/]*$/i;
/** Hugging Face splits one table into such files, which must not become several forecasters. */
const SHARD = /-\d{5}-of-\d{5}$/;
const NAMES_LISTED = 10;

interface Opening {
  options: ImportOptions;
  knows: KnowsColumn;
  report: ReportProgress;
}

async function startOf(text: TextFile): Promise<string> {
  let start = '';
  for await (const chunk of text.chunks()) {
    start += chunk.text;
    if (start.length > 100_000) break;
  }
  return start;
}

function isBinary({ start }: Content, encoding: string): boolean {
  // oxlint-disable-next-line no-control-regex
  return /^%PDF|[\0-\x06]/.test(iconv.decode(start.subarray(0, 32), encoding));
}

async function openTextTables(content: Content, { options, knows, report }: Opening): Promise<Table[]> {
  const text = await openText(content, options.encoding);
  if (options.encoding === undefined && isBinary(content, text.encoding))
    throw new Refusal(`${basename(placeOf(content))} is not text, or needs its encoding named. ${KINDS}`, {
      option: 'encoding',
      retry: [],
    });
  const start = await startOf(text);
  const finding = (done: number): void => report({ stage: 'Finding the columns', done, total: 1 });
  const open: () => Table[] | Promise<Table[]> = {
    document: () => openJsonDocument(content, text, knows),
    lines: async () => [{ sheet: await openJsonLines(content, text, knows, finding) }],
    none: () => [{ sheet: openDelimited(text, start, knows) }],
  }[await jsonKindOf(text, start)];
  const warn: Table['warn'] = ({ warnings }) => {
    if (text.doubtful === undefined) return;
    const words = quoted(text.doubtful);
    const message = text.doubtful.includes('\uFFFD')
      ? `Some bytes are not ${text.encoding}, as in ${words}.`
      : `The file was read as ${text.encoding}. If ${words} is garbled, name its encoding.`;
    warnings.addFirst(message, { option: 'encoding' });
  };
  const sha256 = isPacked(content) ? undefined : () => required(text.sha256, "file's hash");
  return (await open()).map((table) => ({ ...table, encoding: text.encoding, sha256, warn }));
}

async function openTables(content: Content, opening: Opening): Promise<Table[]> {
  const { options, knows } = opening;
  const magic = content.start.toString('hex', 0, 4);
  if (magic === 'd0cf11e0')
    throw new UserError(`${placeOf(content)} is an old or password-protected workbook. Save it as plain xlsx or CSV.`);
  if (content.start.toString('latin1', 257, 262) === 'ustar')
    throw new UserError(`${placeOf(content)} is a tar archive. Unpack it first.`);
  if (magic === ZIP) return [await (await import('./workbook.ts')).openWorkbook(content, options.sheet, knows)];
  if (magic === '50415231') return [{ sheet: await (await import('./parquet.ts')).openParquetSheet(content, knows) }];
  return openTextTables(content, opening);
}

function listed(names: string[]): string {
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  return names.slice(0, NAMES_LISTED).map(quoted).join(', ') + more;
}

/** The tables in a zip's files, and the names of its other files. `sheet` picks one file, or else a sheet of each workbook. */
async function openMembers(members: Stored[], opening: Opening): Promise<[tables: Table[], others: string[]]> {
  const nameOf = ({ member }: Stored): string => member?.name ?? '';
  const picked = members.filter((member) => nameOf(member) === opening.options.sheet);
  const inner = picked.length > 0 ? { ...opening, options: { ...opening.options, sheet: undefined } } : opening;
  const [tables, others]: [Table[], string[]] = [[], []];
  let room: number = LIMITS.fileBytes;
  for (const member of members) {
    const name = nameOf(member);
    const isSure = picked.includes(member) || TABLE_NAME.test(name);
    const isWanted =
      picked.length > 0 ? picked.includes(member) : (isSure || TEXT_NAME.test(name)) && !NOTE_NAME.test(name);
    const content = isWanted && (await contentOf(member, room));
    room -= content ? content.unpackedSize : 0;
    // A file that is not named as a table may be any text at all.
    const passOver = (error: unknown): Table[] => {
      if (isSure || !(error instanceof UserError)) throw error;
      return [];
    };
    const found = content ? await openTables(content, inner).catch(passOver) : [];
    if (found.length === 0) others.push(name);
    for (const table of found)
      tables.push({ isDoubtful: !isSure, ...table, part: table.part ? `${name}/${table.part}` : name });
  }
  return [tables, others];
}

/** Those that are named, or else those with a known column. A lone table is taken as it is, to be mapped. */
function choose(tables: Table[], { options: { sheet: named }, knows }: Opening): Table[] {
  const picked = tables.filter(({ part }) => part === named);
  if (named !== undefined && picked.length > 0) return picked;
  if (
    named !== undefined &&
    tables.length > 1 &&
    tables.every(({ sheet, part }) => sheet.name === null && !part?.startsWith(`${named}/`))
  )
    throw new UserError(
      `The file has no table ${quoted(named)}. It has: ${listed(tables.map(({ part = '' }) => part))}.`,
    );
  const likely = tables.filter(
    ({ sheet, known, isDoubtful }) => (known ?? sheet.columns.filter(knows).length) > (isDoubtful ? 2 : 0),
  );
  const sure = tables.filter(({ isDoubtful }) => !isDoubtful);
  return [likely, sure, tables].find((some) => some.length > 0) ?? [];
}

function withoutExtensions(name: string): string {
  return name.replace(/\.gz$/i, '').replace(/(?<=[^/])\.[^./]*$/, '');
}

/** The shortest form of their names that tells all apart: `alpha`, or `alpha/forecasts` beside `beta/forecasts`. */
function stemsOf(parts: string[]): string[] {
  const folder = /^[^/]*\//.exec(parts[0] ?? '')?.[0];
  const stems = [parts.map((part) => withoutExtensions(basename(part))), parts.map(withoutExtensions)];
  const isApart = (names: string[] = []): boolean => new Set(names).size === names.length;
  if (!isApart(stems[0]) && folder && parts.every((part) => part.startsWith(folder)))
    return stemsOf(parts.map((part) => part.slice(folder.length)));
  return stems.find(isApart) ?? parts;
}

/** One for each table in the file: a zip or a JSON document may hold several. Goes by the content, and not by the name. */
export async function openSheet(
  file: FileFacts,
  options: ImportOptions,
  knows: KnowsColumn,
  report: ReportProgress,
): Promise<[OpenedFile, ...OpenedFile[]]> {
  const opening = { options, knows, report };
  const members = file.magic === ZIP ? await membersOf(file.path) : null;
  const [tables, others] = members
    ? await openMembers(members, opening)
    : [await openTables(await contentOf(file), opening), []];
  const chosen = choose(tables, opening);
  const parts = tables.flatMap(({ part }) => part || []);
  const left = [...tables.flatMap((table) => (chosen.includes(table) ? [] : (table.part ?? []))), ...others];
  const hash = chosen.every(({ sha256 }) => sha256) ? '' : await hashOf(file.path);
  const base = basename(file.path).normalize();
  const stem = withoutExtensions(base);
  const stems = members
    ? stemsOf(chosen.map(({ part = '' }) => part))
    : chosen.map(({ part }) => (chosen.length > 1 ? `${stem}/${part}` : stem));
  const [first, ...rest] = chosen.map(
    ({ sheet, part, sheets, encoding = null, sha256 = () => hash, warn }, index): OpenedFile => ({
      name: part ? `${base}/${part}` : base,
      stem: (stems[index] ?? base).replace(SHARD, ''),
      sheet: withPartitions(sheet, members ? (part ?? '') : file.path, knows),
      sheets: sheets ?? (parts.length > 1 ? parts : []),
      encoding,
      sha256,
      warn(notes) {
        warn?.(notes);
        const unread = left.filter((name) => !NOTE_NAME.test(name));
        if (index === 0 && unread.length > 0 && options.sheet === undefined)
          notes.warnings.addFirst(`Left out, as no table was recognised in them: ${listed(unread)}.`, {
            option: 'sheet',
          });
      },
    }),
  );
  if (!first) throw new UserError(`${file.path} holds no table among its ${countOf(left.length, 'file')}. ${KINDS}`);
  return [first, ...rest];
}
