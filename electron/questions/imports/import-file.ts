import { basename } from 'node:path';
import type { ImportOptions, ImportReport } from '../../../shared/contract/imports.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { shorten } from '../../../shared/model/shorten.ts';
import { argumentsFor } from '../../../shared/presentation/import-options.ts';
import { readHead } from '../../ledger/entries.ts';
import { isBlindMode } from '../../ledger/seen.ts';
import { writeSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { emptyNotes, NOTES_KEPT, QUOTED_LENGTH, quoted, Refusal } from '../../platform/reading/notes.ts';
import type { ReadTable } from './join.ts';
import { stillOpenIn } from './plan/checks.ts';
import { Plan, type Wanted } from './plan/plan.ts';
import { changedSince, reconcile } from './plan/reconcile.ts';
import { type Attempt, propose } from './propose.ts';
import { type AskedRequest, type ReadFile, readFile, stageOf } from './read-file.ts';

function recordOf({
  format,
  sha256,
  dataset,
  mapping,
  due,
  options: chosen,
  encoding,
  sheet,
  tables,
}: ReadFile): Body<'import'> {
  const { skipBadRows, correctOutcomes, dateOrder, timeZone, columnsAre, crowd, allowUnanswered } = chosen;
  const where = argumentsFor({ where: tables.flatMap(({ options }) => options.where ?? []) }).join(' ');
  const mapped = mapping.filter(({ columns }) => columns.length > 0);
  const units = Object.fromEntries(mapped.map(({ field, unit }) => [`${field} unit`, unit]));
  const options = {
    due,
    skipBadRows,
    correctOutcomes,
    dateOrder,
    timeZone,
    columnsAre,
    crowd,
    allowUnanswered,
    where,
    outcomes: argumentsFor({ outcomeValues: chosen.outcomeValues }).join(' '),
    sliced: tables.some(({ isSliced }) => isSliced),
    encoding,
    sheet: sheet.name,
    ...units,
  };
  return {
    format: format.id,
    sha256: sha256(),
    dataset: dataset ?? undefined,
    mapping:
      mapped.length > 0
        ? Object.fromEntries(mapped.map(({ field, columns }) => [field, columns.map((name) => name || '(unnamed)')]))
        : undefined,
    options: Object.fromEntries(Object.entries(options).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  };
}

/** A nested value is a column, and so is each of its parts. */
function overlap(one: string, other: string): boolean {
  return one === other || one.startsWith(`${other}.`) || other.startsWith(`${one}.`);
}

function columnsOf({ sheet, mapping, revealing, readAs }: ReadTable, isBlind: boolean): ImportReport['columns'] {
  const mapped = mapping.flatMap(({ columns }) => columns);
  return sheet.columns.flatMap((name, position) => {
    // A column that is not mapped could hold prices too.
    const isHidden = revealing.some((one) => overlap(one, name)) || (isBlind && !mapped.includes(name));
    const cells = isHidden ? [] : sheet.head.map(({ cells }) => shorten(cells[position]?.trim() ?? '', QUOTED_LENGTH));
    return name === ''
      ? []
      : { name, examples: [...new Set(cells)].filter(Boolean).slice(0, 3), readAs: readAs?.get(name) };
  });
}

function kindsOf(tables: ReadTable[], isBlind: boolean): ImportReport['tables'] {
  const kinds = [...Map.groupBy(tables, ({ sheet }) => JSON.stringify(sheet.columns)).values()];
  if (kinds.length < 2) return undefined;
  return kinds.flatMap((alike) =>
    alike.slice(0, 1).map((first) => ({
      names: alike.map(({ name }) => name),
      columns: columnsOf(first, isBlind),
      mapping: first.mapping,
    })),
  );
}

function reportOf({ ledger }: Dependencies, file: ReadFile, plan: Plan, imported: boolean): ImportReport {
  const { format, sheet } = file;
  const columns = file.tables.flatMap((table) => columnsOf(table, isBlindMode(ledger.db)));
  const [own, ledgers] = [file.notes, plan.notes];
  return {
    file: file.name,
    format: format.id,
    formatName: `${format.name} (${sheet.container})`,
    encoding: file.encoding,
    sheets: file.sheets,
    sheet: sheet.name,
    dataset: file.dataset,
    columns: [...new Map(columns.map((column) => [column.name, column])).values()],
    mapping: file.mapping,
    tables: kindsOf(file.tables, isBlindMode(ledger.db)),
    counts: {
      rows: file.rows,
      skippedRows: file.skippedRows,
      filteredRows: file.filteredRows,
      ...plan.counts,
      newEntries: plan.size > 0 ? plan.size + 1 : 0,
    },
    forecasters: [...new Set(plan.forecasters.values().map(({ name }) => name))].slice(0, 20),
    sample: plan.sample,
    warnings: [...own.warnings.kept, ...ledgers.warnings.kept].slice(0, NOTES_KEPT),
    warningCount: own.warnings.count + ledgers.warnings.count,
    problems: [...own.problems.kept, ...ledgers.problems.kept].slice(0, NOTES_KEPT),
    problemCount: own.problems.count + ledgers.problems.count,
    proposals: [],
    waitsFor: file.waitsFor ?? plan.waitsFor,
    imported,
  };
}

/** The report on a file that a refusal kept from being read. */
function refusalOf({ ledger }: Dependencies, path: string, { message, place }: Refusal): ImportReport {
  const { problems } = emptyNotes();
  problems.add(message, place);
  return {
    file: basename(path),
    format: 'table',
    formatName: 'Not read',
    encoding: null,
    sheets: [],
    sheet: null,
    dataset: null,
    columns: [],
    mapping: [],
    counts: { rows: 0, skippedRows: 0, filteredRows: 0, ...new Plan(ledger.db).counts, newEntries: 0 },
    forecasters: [],
    sample: [],
    warnings: [],
    warningCount: 0,
    problems: problems.kept,
    problemCount: 1,
    proposals: [],
    waitsFor: null,
    imported: false,
  };
}

const COMPARING = 'Comparing with the workspace';

/** What a file without problems would add, to the ledger at this size. */
interface Prepared {
  file: ReadFile;
  plan: Plan;
  size: number;
}

function checkFit(
  { options, events, notes, stem }: ReadFile,
  { counts, forecasters, notes: { problems } }: Plan,
): void {
  const { forecaster } = options;
  if (forecaster && forecasters.size > 0 && !forecasters.keys().some((name) => name.startsWith(forecaster)))
    notes.warnings.add(`The file names its own forecasters, so none is called ${quoted(forecaster)}.`);
  const hasOnlyOutcomes =
    counts.forecasts.total === 0 && counts.outcomes.total > 0 && events.every(({ terms }) => !terms.title);
  if (hasOnlyOutcomes && counts.events.added === counts.events.total)
    notes.warnings.add(
      'This workspace has none of these events yet. Their outcomes wait for forecasts with the same ids.',
    );
  // Another file has used the same ids for other questions.
  const isNew = counts.forecasts.added > 0 && counts.forecasts.added === counts.forecasts.total;
  if (isNew && problems.kept[0]?.option === 'dataset') problems.retry ??= [{ dataset: stem }];
}

async function attempt(
  deps: Dependencies,
  request: AskedRequest,
  progress: ReportProgress,
): Promise<Attempt & { prepared?: Prepared }> {
  try {
    const file = await readFile(deps, request, progress);
    const compare = stageOf(progress, COMPARING);
    const { size, plan } = deps.ledger.read((db) => ({ size: readHead(db).size, plan: reconcile(db, file, compare) }));
    checkFit(file, plan);
    const report = reportOf(deps, file, plan, false);
    if (report.problemCount === 0) return { report, retry: [], prepared: { file, plan, size } };
    return { report, retry: file.notes.problems.retry ?? plan.notes.problems.retry ?? [] };
  } catch (error) {
    if (!(error instanceof Refusal) || !error.place.retry) throw error;
    return { report: refusalOf(deps, request.path, error), retry: error.place.retry };
  }
}

async function withProposals(
  deps: Dependencies,
  request: AskedRequest,
  refused: Attempt,
  progress: ReportProgress,
): Promise<ImportReport> {
  const trying: ReportProgress = (step) => progress({ ...step, stage: 'Trying other ways to read it' });
  const tryWith = (options: ImportOptions): Promise<Attempt | undefined> =>
    attempt(deps, { ...request, options }, trying).then(
      ({ report, retry }) => ({ report, retry }),
      (error: unknown) => {
        if (error instanceof UserError) return undefined;
        throw error;
      },
    );
  return propose(request.options ?? {}, refused, tryWith);
}

export async function previewImport(
  deps: Dependencies,
  request: AskedRequest,
  report: ReportProgress,
): Promise<ImportReport> {
  return withProposals(deps, request, await attempt(deps, request, report), report);
}

/** Null if the file has a problem, which asking a venue would not settle. */
export async function listWanted(
  deps: Dependencies,
  request: AskedRequest,
  report: ReportProgress,
): Promise<Wanted | null> {
  return (await attempt(deps, request, report)).prepared?.plan.wanted ?? null;
}

/** Adds all that is new in the file in one transaction, or nothing if there is any problem. */
export async function runImport(
  deps: Dependencies,
  request: AskedRequest,
  report: ReportProgress,
): Promise<ImportReport> {
  const { prepared: early, ...first } = await attempt(deps, request, report);
  if (!early || early.plan.counts.lookUps > 0) return withProposals(deps, request, first, report);
  const { file } = early;
  const compare = stageOf(report, COMPARING);
  if (early.plan.size === 0) return { ...first.report, imported: true };
  await early.plan.pack(stageOf(report, 'Compressing text'));
  return deps.ledger.write(
    (tx) => {
      const plan = changedSince(tx, early.size, file, early.plan) ? reconcile(tx, file, compare) : early.plan;
      const isSound = plan.notes.problems.count === 0;
      if (isSound && plan.size > 0) {
        plan.write(tx, recordOf(file), file.name, stageOf(report, 'Writing to the ledger'));
        const { due = 0, stillOpen } = file.companion ?? {};
        if (stillOpen) writeSetting(tx, stillOpenIn(due), { ...stillOpen, file: file.sha256() });
      }
      return reportOf(deps, file, plan, isSound);
    },
    { isBulk: true },
  );
}
