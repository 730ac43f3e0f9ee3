import { Argument } from '@commander-js/extra-typings';
import { z } from 'zod';
import type { Saved } from '../../shared/charts/saved.ts';
import { type Analysed, type Betting, type Grouping, type Period, PERIODS } from '../../shared/contract/analysis.ts';
import type { Client } from '../../shared/contract/index.ts';
import type { ScoreSettings } from '../../shared/contract/scores.ts';
import { breakdownSheet } from '../../shared/presentation/analysis/breakdown.ts';
import { conservatismSheet } from '../../shared/presentation/analysis/conservatism.ts';
import { consistencySheet, structureTable } from '../../shared/presentation/analysis/consistency.ts';
import { binsSheet, calibrationSheet, corpSheet } from '../../shared/presentation/analysis/reliability.ts';
import { betsSheet, returnsSheet, withoutMarket } from '../../shared/presentation/analysis/returns.ts';
import { type Sheet, toTable } from '../../shared/presentation/analysis/sheet.ts';
import { skillSheet } from '../../shared/presentation/analysis/skill.ts';
import { type DataTable, TABLE_FORMATS } from '../../shared/presentation/tables.ts';
import { type Command, misuse, numeric, parsedBy } from './command.ts';
import type { Figures } from './figures.ts';
import { tableInWords, warn } from './output.ts';
import { SCORE_OPTIONS, showScores, toScoreSettings } from './score-options.ts';
import { type Draw, saveFigures, SVG } from './svg.ts';

interface Query {
  settings: ScoreSettings;
  betting: Partial<Betting>;
  period: Period | undefined;
}

type Analyse = (api: Client['analysis'], query: Query) => Promise<{ result: unknown; table: DataTable; figures: Draw }>;

function tabled<Result extends Analysed>(
  fetch: (api: Client['analysis'], query: Query) => Promise<Result>,
  sheetOf: (result: Result) => Sheet,
  figuresOf: (draw: Figures, result: Result) => Saved[],
): Analyse {
  return async (api, query) => {
    const result = await fetch(api, query);
    return { result, table: toTable(sheetOf(result), result), figures: (draw) => figuresOf(draw, result) };
  };
}

function groupedBy(by: Grouping['by']): Analyse {
  return tabled(
    (api, { settings, period }) => api.breakdown({ settings, grouping: { by, period } }),
    breakdownSheet,
    (draw, result) => draw.breakdown(result),
  );
}

const KINDS = {
  horizon: groupedBy('horizon'),
  category: groupedBy('category'),
  time: groupedBy('time'),
  calibration: tabled(
    (api, query) => api.reliability(query),
    calibrationSheet,
    (draw, result) => draw.calibration(result),
  ),
  bins: tabled(
    (api, query) => api.reliability(query),
    binsSheet,
    (draw, result) => draw.calibration(result),
  ),
  corp: tabled(
    (api, query) => api.reliability(query),
    corpSheet,
    (draw, result) => draw.corp(result),
  ),
  conservatism: tabled(
    (api, query) => api.conservatism(query),
    conservatismSheet,
    (draw, result) => draw.conservatism(result),
  ),
  consistency: tabled(
    (api, query) => api.consistency(query),
    consistencySheet,
    (draw, result) => draw.consistency(result),
  ),
  async structure(api, query) {
    const { structures } = await api.consistency(query);
    return { result: structures, table: structureTable(structures), figures: () => [] };
  },
  returns: tabled(
    (api, query) => api.returns(query),
    (result) => returnsSheet(withoutMarket(result)),
    (draw, result) => draw.returns(withoutMarket(result)),
  ),
  bets: tabled(
    (api, query) => api.returns(query),
    (result) => betsSheet(withoutMarket(result)),
    (draw, result) => draw.returns(withoutMarket(result)),
  ),
  skill: tabled(
    (api, query) => api.skill(query),
    skillSheet,
    (draw, result) => draw.skill(result),
  ),
} satisfies Record<string, Analyse>;
type Kind = keyof typeof KINDS;

const aversion = numeric(z.number().min(0, 'Expected 0 to 1').max(1, 'Expected 0 to 1'));

/** The sign is asked for, as a bare 0.5 could be half a percent or half the stake. */
const percent = z
  .string()
  .regex(/^(0|\d{1,2}(\.\d+)?%)$/, 'Expected a percentage under 100, such as 2%')
  .transform((text) => Number.parseFloat(text) / 100);

export function addAnalyse(program: Command): void {
  program
    .command('analyse')
    .alias('analyze')
    .description('break the scores down: by horizon, category and time, calibration, consistency, returns and more')
    .addArgument(new Argument('<kind>', 'the table to print').choices(Object.keys(KINDS) as Kind[]))
    .choice('--format <format>', 'print the table for a file or a paper', TABLE_FORMATS)
    .choice('--period <unit>', 'for time (default: the shortest that gives few)', PERIODS)
    .option('--risk-aversion <g>', 'for returns: 0 bets all on one side, 1 in step with belief (default: 0)', aversion)
    .option('--fee <percent>', 'for returns: the share of each stake lost to fees, such as 2%', parsedBy(percent))
    .include(SVG)
    .include(SCORE_OPTIONS)
    .run(async (context, kind, { riskAversion, fee, period, format, svg, ...options }) => {
      // An option that changed nothing would let the user believe that it had.
      if (period && kind !== 'time') misuse('--period applies only to "analyse time".');
      if (kind !== 'returns' && kind !== 'bets' && (fee ?? riskAversion) !== undefined)
        misuse('--fee and --risk-aversion apply only to "analyse returns" and "analyse bets".');
      if (kind === 'horizon' && options.minLead)
        misuse('"analyse horizon" has no minimum lead; narrow it with --horizon.');
      if (format && context.json) misuse('choose one of --format and --json.');
      const query = { settings: toScoreSettings(options), betting: { riskAversion, fee }, period };
      const { result, table, figures } = await KINDS[kind](context.client.analysis, query);
      await saveFigures(context, svg, figures);
      if (format === 'csv') for (const note of table.notes ?? []) warn(note);
      await showScores(
        context,
        format,
        result,
        () => table,
        () => tableInWords(table),
      );
    });
}
