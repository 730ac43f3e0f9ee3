import type { ImportNote, ImportOptions, ImportProposal, ImportReport } from '../../../shared/contract/imports.ts';
import { countOf } from '../../../shared/model/format.ts';
import { argumentsFor, withOptions } from '../../../shared/presentation/import-options.ts';
import { forecastersOf, leftOutOf } from '../../../shared/presentation/import-words.ts';

/** What one set of options makes of a file. */
export interface Attempt {
  report: ImportReport;
  /** Options to add, each of which may settle its first problem. */
  retry: ImportOptions[];
}

const MOST_PROPOSALS = 3;
const MOST_STEPS = 8;
const MOST_ATTEMPTS = 60;
/** How many rows are read in trying: for a first proposal, and for others beside it. */
const [MOST_ROWS, ROWS_FOR_OTHERS] = [20_000_000, 500_000];

/** A proposal only adds to the command, so it cannot take back what the user has said. */
function overrides(options: ImportOptions, more: ImportOptions): boolean {
  const namesIn = (some: ImportOptions): string[] =>
    Object.entries(some).flatMap(([name, value]) => {
      if (name === 'tables')
        return Object.entries(some.tables ?? {}).flatMap(([table, own]) =>
          namesIn(own).map((one) => `${table} ${one}`),
        );
      if (['mapping', 'units', 'outcomeValues'].includes(name))
        return Object.keys(value ?? {}).map((field) => `${name} ${field}`);
      return value && name !== 'where' ? [name] : [];
    });
  return namesIn(more).some((name) => namesIn(options).includes(name));
}

/** Doing without a column, or without names, is worth proposing only if nothing else reads the file. */
function isLastResort(more: ImportOptions): boolean {
  const { crowd, mapping = {} } = Object.values(more.tables ?? {})[0] ?? more;
  return crowd ?? Object.entries(mapping).some(([field, columns]) => field !== 'side' && columns.length === 0);
}

/** What tells this reading from another with the same counts. */
function examplesOf(added: ImportOptions): string[] {
  const {
    dateOrder,
    units = {},
    outcomeValues = {},
    mapping,
  } = Object.values(added.tables ?? {}).reduce(withOptions, added);
  return [
    dateOrder && `dates with the ${dateOrder === 'dmy' ? 'day' : 'month'} first`,
    ...Object.entries(units).map(([field, unit]) => `the ${field} as ${unit === 'percent' ? unit : 'fractions'}`),
    ...Object.entries(outcomeValues).map(([value, meaning]) => `the outcome ${value} as ${meaning}`),
    mapping?.side && `each probability as that of ${mapping.side.length > 0 ? 'the answer given' : 'YES'}`,
  ].filter((example) => typeof example === 'string');
}

function readsOf(report: ImportReport, added: ImportOptions): string {
  const { counts, problemCount } = report;
  const tallies = (['event', 'outcome', 'forecast'] as const)
    .filter((noun) => counts[`${noun}s`].total > 0)
    .map((noun) => countOf(counts[`${noun}s`].total, noun));
  const by = report.forecasters.length > 0 ? ` by ${forecastersOf(report)}` : '';
  const bad = problemCount > 0 ? [`${countOf(problemCount, 'bad row')} still to mend or skip`] : [];
  return [
    `${countOf(counts.rows, 'row')} as ${tallies.join(', ')}${by}`,
    ...examplesOf(added),
    ...(counts.lookUps > 0 ? ['outcomes and prices from the venues'] : []),
    ...leftOutOf(report),
    ...bad,
  ].join('; ');
}

/** A few rows that cannot be read are no fault of the options. */
function isSettled({ problems, problemCount, counts }: ImportReport): boolean {
  return (
    problems.every(({ option }) => option === 'skipBadRows') &&
    problemCount < Math.min(counts.rows, 2 + counts.rows / 4)
  );
}

/** Its first problem, whatever that names. */
function causeOf({ problems: [first] }: ImportReport): string {
  return `${first?.table} ${first?.field} ${first?.message.replace(/"(?:[^"\\]|\\.)*"|\d/g, '')}`;
}

/**
 * Finds the options with which a refused file would be imported, by reading it with each. Where one problem hides another,
 * a proposal settles both. None ever skips a row. If there is none, the report also tells what stops the likeliest.
 */
export async function propose(
  options: ImportOptions,
  refused: Attempt,
  attempt: (options: ImportOptions) => Promise<Attempt | undefined>,
): Promise<ImportReport> {
  const tried = new Set<string>();
  const found: ImportProposal[] = [];
  let rows = 0;
  /** What stops the likeliest reading. */
  let obstacle: ImportNote | undefined;

  async function follow({ retry, report: before }: Attempt, added: ImportOptions, steps: number): Promise<void> {
    for (const more of retry) {
      const next = withOptions(added, more);
      const retryWith = argumentsFor(next);
      if (found.length > 0 && isLastResort(more)) continue;
      if (overrides(options, more) || tried.has(retryWith.join('\n'))) continue;
      const mostRows = found.length > 0 ? ROWS_FOR_OTHERS : MOST_ROWS;
      if (found.length >= MOST_PROPOSALS || tried.size === MOST_ATTEMPTS || rows > mostRows) return;
      tried.add(retryWith.join('\n'));
      const whole = withOptions(options, next);
      const result = await attempt(whole);
      if (!result) continue;
      const { report } = result;
      rows += report.counts.rows;
      const hasMoved = report.problemCount < before.problemCount || causeOf(report) !== causeOf(before);
      if (result.retry.length === 0 && isSettled(report))
        found.push({ options: whole, retryWith, reads: readsOf(report, next) });
      else if (hasMoved && steps < MOST_STEPS) await follow(result, next, steps + 1);
      const [first] = report.problems;
      if (
        first &&
        result.retry.length === 0 &&
        first.option !== 'mapping' &&
        causeOf(report) !== causeOf(refused.report)
      )
        obstacle ??= { ...first, message: `With ${retryWith.join(' ')}: ${first.message}` };
    }
  }

  await follow(refused, {}, 1);
  const { report } = refused;
  if (found.length > 0 || !obstacle || report.problems.length < report.problemCount)
    return { ...report, proposals: found };
  return { ...report, problems: [...report.problems, obstacle], problemCount: report.problemCount + 1 };
}
