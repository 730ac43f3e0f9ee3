import type {
  ArmScore,
  JudgeScore,
  RecallScore,
  StudyDifference,
  StudyGroup,
  StudyResults,
} from '../../contract/studies.ts';
import { JUDGE_DIMENSIONS } from '../../model/assessment.ts';
import type { Estimate } from '../../scoring/bootstrap.ts';
import { RECALL_GRADES, RECALL_WORDS } from '../../scoring/recall.ts';
import { BRIER_CONVENTION } from '../../scoring/wording.ts';
import type { DataTable, TableCell, TableColumn } from '../tables.ts';
import { DIMENSION_WORDS, findingInWords, STUDY_WORDS } from './wording.ts';

type Field<Row> = TableColumn & { cell: (row: Row) => TableCell };

const INTERVALS =
  'Intervals are 95%, from a bootstrap over events, with the events of one cluster drawn together. Under 30 events they run narrow.';

/** The rows for all events together, or those for each category, category by category. */
export function rowsFor<Row extends StudyGroup>(rows: Row[], byCategory: boolean): Row[] {
  return rows
    .filter(({ category }) => (category !== null) === byCategory)
    .sort((a, b) => (a.category ?? '').localeCompare(b.category ?? '', 'en'));
}

function tableOf<Row extends StudyGroup>(
  { title, notes }: Pick<DataTable, 'title' | 'notes'>,
  all: Row[],
  byCategory: boolean,
  own: Field<Row>[],
): DataTable {
  const rows = rowsFor(all, byCategory);
  const leading: (Field<Row> | false)[] = [
    byCategory && { header: 'Category', cell: ({ category }) => category },
    rows.some(({ provenance }) => provenance) && { header: 'Provenance', cell: ({ provenance }) => provenance },
  ];
  const fields = [...leading.filter((field) => field !== false), ...own];
  return {
    title: byCategory ? `${title}, by category` : title,
    notes,
    columns: fields,
    rows: rows.map((row) => fields.map(({ cell }) => cell(row))),
  };
}

function withInterval<Row>(column: TableColumn, of: (row: Row) => Estimate): Field<Row>[] {
  return [
    { ...column, cell: (row) => of(row).mean },
    { header: `${column.header} 95%`, digits: column.digits, interval: true, cell: (row) => of(row).interval },
  ];
}

const FORECASTER: Field<StudyGroup> = { header: 'Forecaster', cell: ({ label }) => label };

const ARM_FIELDS: Field<ArmScore>[] = [
  FORECASTER,
  { header: 'Arm', cell: ({ arm }) => arm },
  { header: 'Events', cell: ({ brier }) => brier.events },
  ...withInterval<ArmScore>({ header: 'Brier', digits: 4 }, ({ brier }) => brier),
  { header: 'SD', digits: 3, cell: ({ deviation }) => deviation },
  { header: 'Middle half', digits: 3, interval: true, cell: ({ quartiles }) => quartiles },
];

const RECALL_FIELDS: Field<RecallScore>[] = [
  FORECASTER,
  { header: 'Events', cell: ({ right }) => right.events },
  ...RECALL_GRADES.flatMap((grade) =>
    withInterval<RecallScore>({ header: RECALL_WORDS[grade], digits: 2 }, (row) => row[grade]),
  ),
];

const JUDGE_FIELDS: Field<JudgeScore>[] = [
  FORECASTER,
  { header: 'Events', cell: ({ overall }) => overall.events },
  ...JUDGE_DIMENSIONS.map(
    (name): Field<JudgeScore> => ({
      header: DIMENSION_WORDS[name].title,
      digits: 2,
      cell: (row) => row.dimensions[name].mean,
    }),
  ),
  ...withInterval<JudgeScore>({ header: 'Mean', digits: 2 }, ({ overall }) => overall),
];

export function scoresTable(results: StudyResults, byCategory: boolean): DataTable {
  const { caveats } = results;
  if (results.kind === 'recall') {
    const notes = [
      'Shares of events. A model that guesses on an event with one market is right about half of the time.',
      INTERVALS,
    ];
    return tableOf(
      { title: 'Recall of outcomes', notes: [...notes, ...caveats] },
      results.scores,
      byCategory,
      RECALL_FIELDS,
    );
  }
  if (results.kind === 'judge') {
    const notes = [
      `Scores from 1 to 5, model-labelled by ${results.judge}, which was told neither the forecaster's name nor the outcome. They do not measure accuracy.`,
      INTERVALS,
    ];
    return tableOf(
      { title: 'Reasoning, model-labelled', notes: [...notes, ...caveats] },
      results.scores,
      byCategory,
      JUDGE_FIELDS,
    );
  }
  const differs = new Set(rowsFor(results.scores, false).map(({ brier }) => brier.events)).size > 1;
  const uneven = differs ? ['These rows cover different events, so compare arms by their paired differences.'] : [];
  const about = {
    title: `${STUDY_WORDS[results.kind].title}: Brier by arm`,
    notes: [
      ...uneven,
      'SD and the middle half are of the events’ scores. The market’s row covers priced markets only.',
      BRIER_CONVENTION,
      INTERVALS,
      ...caveats,
    ],
  };
  return tableOf(about, results.scores, byCategory, ARM_FIELDS);
}

export function comparesArms({ kind }: StudyResults): boolean {
  return kind === 'context' || kind === 'elicitation';
}

const MEASURES = {
  context: 'Brier',
  elicitation: 'Brier',
  recall: 'the share recalled rightly',
  judge: 'the mean score, model-labelled',
};

export function differencesTable(results: StudyResults, byCategory: boolean): DataTable {
  const { kind, differences } = results;
  const notes = [
    "Each is the first minus the second, on what both answered. The p-values and findings follow Holm's correction over this table. The intervals do not, so one may exclude 0 by luck.",
  ];
  const ofArms = comparesArms(results);
  return tableOf<StudyDifference>(
    { title: `Paired differences in ${MEASURES[kind]}`, notes },
    differences,
    byCategory,
    [
      ...(ofArms ? [FORECASTER] : []),
      { header: 'First', cell: ({ first }) => first },
      { header: 'Second', cell: ({ second }) => second },
      { header: 'Events', cell: ({ difference }) => difference.events },
      ...withInterval<StudyDifference>(
        { header: 'Difference', digits: ofArms ? 4 : 2, signed: true },
        ({ difference }) => difference,
      ),
      { header: 'Holm p', digits: 3, cell: ({ pValue }) => pValue },
      { header: 'Finding', cell: ({ finding }) => findingInWords(kind, finding) },
    ],
  );
}
