import { DEFAULT_DATASET, type ImportOptions, type ImportRequest } from '../../../shared/contract/imports.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { datasetNamespace, makeEventKey } from '../../../shared/model/event-key.ts';
import { withOptions } from '../../../shared/presentation/import-options.ts';
import { findEvent } from '../../ledger/queries/events.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { headerKey } from '../../platform/reading/cells.ts';
import { checkUnchanged, examineFile } from '../../platform/reading/file.ts';
import { quoted } from '../../platform/reading/notes.ts';
import { fatebook } from './formats/fatebook.ts';
import { fluSightBins } from './formats/flusight.ts';
import { fluSightTargets } from './formats/flusight-targets.ts';
import { forecastSet, questionSet, resolutionSet } from './formats/forecastbench.ts';
import type { Format, Reading } from './formats/format.ts';
import { hubForecasts } from './formats/hub.ts';
import { hubTargets } from './formats/hub-targets.ts';
import { metaculusForecasts, metaculusQuestions, metaculusRest } from './formats/metaculus.ts';
import { describesNumbers, numberTable } from './formats/numbers.ts';
import { subset } from './formats/subset.ts';
import { table } from './formats/table.ts';
import { findNamed, listOf, rejoined } from './formats/table-columns.ts';
import { tasks } from './formats/tasks.ts';
import { joinTables, type ReadTable } from './join.ts';
import { heldNumbers } from './plan/numbers.ts';
import type { StagedImport } from './plan/reconcile.ts';
import { ROW_NUMBER, withRowNumbers } from './rows/numbered.ts';
import { openSheet } from './rows/open.ts';
import type { OpenedFile } from './rows/sheet.ts';
import { keepRows } from './where.ts';

/** The first that fits is taken. */
const FORMATS: Format[] = [
  subset,
  tasks,
  questionSet,
  resolutionSet,
  forecastSet,
  fatebook,
  metaculusQuestions,
  metaculusForecasts,
  metaculusRest,
  fluSightBins,
  fluSightTargets,
  hubTargets,
  hubForecasts,
  numberTable,
  table,
];

const OF_A_FILE = ['dataset', 'askVenues', 'venue', 'encoding', 'sheet', 'correctOutcomes'] as const;

/** A file's tables, joined. */
export type ReadFile = Omit<ReadTable, 'dataset'> & StagedImport & { tables: ReadTable[] };

export type AskedRequest = ImportRequest & Pick<StagedImport, 'asked'>;

export function stageOf(report: ReportProgress, stage: string): (done: number) => void {
  return (done) => report({ stage, done, total: 1 });
}

/** An option that names a column is for the tables that have it. One that none has stays, and is refused. */
async function optionsFor(
  { sheet }: OpenedFile,
  options: ImportOptions,
  others: Reading['others'],
): Promise<ImportOptions> {
  const lacks = (columns: string[], names: string[]): boolean =>
    rejoined(columns, names).some((name) => findNamed(columns, name).length === 0);
  const isOwn = async (names: string[]): Promise<boolean> =>
    !lacks(sheet.columns, names) || (await others()).every((other) => lacks(other.sheet.columns, names));
  const own: Required<Pick<ImportOptions, 'mapping' | 'where'>> = { mapping: {}, where: [] };
  for (const [field, names] of Object.entries(options.mapping ?? {}))
    if (await isOwn(names)) own.mapping = { ...own.mapping, [field]: names };
  for (const filter of options.where ?? []) if (await isOwn([filter.column])) own.where.push(filter);
  return { ...options, ...own };
}

function positionIn({ name, sheet: { columns } }: OpenedFile, column: string): number {
  const [position] = findNamed(columns, column);
  if (position !== undefined) return position;
  throw new UserError(
    `${name} has no column ${quoted(column)} to keep rows by. It has: ${listOf(columns.map((name) => ({ name })))}.`,
  );
}

async function readTable(
  { ledger }: Dependencies,
  opened: OpenedFile,
  given: ImportOptions,
  others: Reading['others'],
  report: ReportProgress,
): Promise<ReadTable> {
  const options = await optionsFor(opened, withOptions(given, given.tables?.[opened.name] ?? {}), others);
  const isNumbered = options.mapping?.event?.includes(ROW_NUMBER) && !opened.sheet.columns.includes(ROW_NUMBER);
  const whole = isNumbered ? withRowNumbers(opened.sheet) : opened.sheet;
  const filters = Map.groupBy(options.where ?? [], ({ column }) => positionIn({ ...opened, sheet: whole }, column));
  const { sheet, leftOut, isSliced } = await keepRows(whole, filters);
  const namespace = datasetNamespace(ledger.author, options.dataset ?? DEFAULT_DATASET);
  const reading: Reading = {
    sheet,
    options,
    name: options.forecaster ?? opened.stem,
    stem: opened.stem,
    others,
    heldEvent: (id) => (id === '' ? undefined : findEvent(ledger.db, makeEventKey(namespace, id))),
    heldNumbers: (dataset) => heldNumbers(ledger.db, datasetNamespace(ledger.author, dataset)),
    now: ledger.now(),
    report: stageOf(report, 'Reading rows'),
  };
  const fitting = FORMATS.find((candidate) => candidate.fits(sheet.columns, options, sheet.head)) ?? table;
  const format = fitting === table && (await describesNumbers(reading)) ? numberTable : fitting;
  const staged = await format.stage(reading);
  const { warnings } = staged.notes;
  opened.warn(staged.notes);
  if (staged.mapping.length === 0 && Object.keys(options.mapping ?? {}).length > 0)
    warnings.add('This format has fixed columns, so a mapping does not apply.');
  if (filters.size === 0 && given.where?.length)
    warnings.add('All of its rows were read, as it lacks the column that rows are kept by.', { option: 'where' });
  const filteredRows = leftOut() + (staged.unreadRows ?? 0);
  // A hub's targets are filtered to choose a version, and one that is left without its value is overdue.
  return { ...opened, ...staged, sheet, format, options, filteredRows, isSliced: isSliced() && format !== hubTargets };
}

/** Reads the file's rows into events, and writes nothing. */
export async function readFile(deps: Dependencies, request: AskedRequest, report: ReportProgress): Promise<ReadFile> {
  const { path, beside = [], options = {}, asked } = request;
  const file = await examineFile(path);
  const named = [options, ...Object.values(options.tables ?? {})].flatMap(({ mapping = {} }) =>
    Object.values(mapping).flat(),
  );
  const mapped = new Set(named.map(headerKey).filter(Boolean));
  const knows = (column: string): boolean =>
    column.length < 200 && (mapped.has(headerKey(column)) || FORMATS.some((format) => format.knows(column)));
  const members = await openSheet(file, options, knows, report);
  const unknown = Object.keys(options.tables ?? {}).find((name) => !members.some((one) => one.name === name));
  if (Object.values(options.tables ?? {}).some((own) => OF_A_FILE.some((name) => own[name])))
    throw new UserError(
      'A data set, venues, an encoding, a sheet and correcting outcomes are chosen for a whole file.',
    );
  if (unknown !== undefined) throw new UserError(`There is no table ${quoted(unknown)}. There is: ${listOf(members)}.`);
  // A file that cannot be opened is refused in its own turn.
  const openBeside = (other: { path: string }): Promise<OpenedFile[]> =>
    examineFile(other.path)
      .then((facts) => openSheet(facts, { encoding: options.encoding }, knows, report))
      .catch(() => []);
  let opening: Promise<OpenedFile[][]> | undefined;
  const tables: ReadTable[] = [];
  for (const opened of members) {
    const others = async (): Promise<OpenedFile[]> =>
      [members, ...(await (opening ??= Promise.all(beside.map(openBeside))))].flat().filter((one) => one !== opened);
    tables.push(await readTable(deps, opened, options, others, report));
  }
  await checkUnchanged(file);
  const joined = joinTables(tables, path);
  const { venue, events, companion, notes } = joined;
  if (events.length === 0 && notes.problems.count === 0 && !companion)
    notes.problems.add(`The file has no rows that ${joined.filteredRows > 0 ? 'pass the filter' : 'can be imported'}.`);
  if (venue && options.dataset !== undefined)
    notes.warnings.add(`These events belong to ${venue}, so a data set does not apply.`);
  const dataset = options.dataset ?? joined.dataset ?? DEFAULT_DATASET;
  const namespace = venue ?? datasetNamespace(deps.ledger.author, dataset);
  return {
    ...joined,
    tables,
    asked,
    now: deps.ledger.now(),
    isAlone: beside.length === 0,
    namespace,
    dataset: venue ? null : dataset,
  };
}
