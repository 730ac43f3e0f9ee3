import type {
  ArmScore,
  JudgeScore,
  RecallScore,
  StudyDifference,
  StudyGroup,
  StudyResults,
} from '../../contract/studies.ts';
import { JUDGE_DIMENSIONS } from '../../model/assessment.ts';
import type { Estimate } from '../../scoring/estimate.ts';
import { RECALL_GRADES, RECALL_WORDS } from '../../scoring/recall.ts';
import { BRIER_CONVENTION } from '../../scoring/wording.ts';
import { BRIER_LOSS } from '../../shapes/shape.ts';
import type { Column, DataTable } from '../tables.ts';
import { DIMENSION_WORDS, findingInWords, STUDY_WORDS } from './wording.ts';

const INTERVALS =
  'Intervals are 95%, from errors clustered by event, and allow for skew. Under 30 events they are rough.';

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
  own: Column<Row>[],
): DataTable<StudyGroup> {
  const rows = rowsFor(all, byCategory);
  const leading: (Column<Row> | false)[] = [
    byCategory && { header: 'Category', value: ({ category }) => category },
    rows.some(({ provenance }) => provenance) && { header: 'Provenance', value: ({ provenance }) => provenance },
  ];
  const columns = [...leading.filter((column) => column !== false), ...own];
  return { title: byCategory ? `${title}, by category` : title, notes, columns, rows };
}

function estimated<Row>(column: Omit<Column<Row>, 'value'>, of: (row: Row) => Estimate): Column<Row> {
  return { ...column, value: (row) => of(row).mean, interval: (row) => of(row).interval };
}

const RECALL_MEANINGS = {
  right: 'The share of events whose outcome it stated, and stated rightly.',
  wrong: 'The share of events whose outcome it stated, wrongly or only in part.',
  unrecognised: 'The share of events for which it stated no outcome.',
};

const EVENTS = { header: 'Events', meaning: 'Events of the sample that count here. Each weighs the same.' };
const FORECASTER: Column<StudyGroup> = { header: 'Forecaster', value: ({ label }) => label };

function conventionOf(loss: string): string[] {
  return loss === BRIER_LOSS.name ? [BRIER_CONVENTION] : [];
}

const armColumns = (loss: string): Column<ArmScore>[] => [
  FORECASTER,
  { header: 'Arm', meaning: 'One way of asking.', value: ({ arm }) => arm },
  { ...EVENTS, value: ({ brier }) => brier.events },
  estimated<ArmScore>(
    { header: loss, meaning: ['Lower is better.', ...conventionOf(loss)].join(' '), digits: 4 },
    ({ brier }) => brier,
  ),
  {
    header: 'SD',
    meaning: 'The standard deviation of the events’ scores.',
    digits: 3,
    value: ({ deviation }) => deviation,
  },
  {
    header: 'Middle half',
    meaning: 'From the first to the third quartile of the events’ scores.',
    digits: 3,
    isRange: true,
    value: ({ quartiles }) => quartiles,
  },
];

const RECALL_COLUMNS: Column<RecallScore>[] = [
  FORECASTER,
  { ...EVENTS, value: ({ right }) => right.events },
  ...RECALL_GRADES.map((grade) =>
    estimated<RecallScore>(
      { header: RECALL_WORDS[grade], meaning: RECALL_MEANINGS[grade], digits: 2 },
      (row) => row[grade],
    ),
  ),
];

const JUDGE_COLUMNS: Column<JudgeScore>[] = [
  FORECASTER,
  { ...EVENTS, value: ({ overall }) => overall.events },
  ...JUDGE_DIMENSIONS.map(
    (name): Column<JudgeScore> => ({
      header: DIMENSION_WORDS[name].title,
      meaning: DIMENSION_WORDS[name].meaning,
      digits: 2,
      value: (row) => row.dimensions[name].mean,
    }),
  ),
  estimated<JudgeScore>(
    { header: 'Mean', meaning: 'The mean of the five scores, from 1 to 5. They are model-labelled.', digits: 2 },
    ({ overall }) => overall,
  ),
];

export function scoresTable(results: StudyResults, byCategory: boolean): DataTable<StudyGroup> {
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
      RECALL_COLUMNS,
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
      JUDGE_COLUMNS,
    );
  }
  const differs = new Set(rowsFor(results.scores, false).map(({ brier }) => brier.events)).size > 1;
  const uneven = differs ? ['These rows cover different events, so compare arms by their paired differences.'] : [];
  const about = {
    title: `${STUDY_WORDS[results.kind].title}: ${results.loss} by arm`,
    notes: [
      ...uneven,
      'SD and the middle half are of the events’ scores. The market’s row covers priced markets only.',
      ...conventionOf(results.loss),
      INTERVALS,
      ...caveats,
    ],
  };
  return tableOf(about, results.scores, byCategory, armColumns(results.loss));
}

export function comparesArms({ kind }: StudyResults): boolean {
  return kind === 'context' || kind === 'elicitation';
}

const MEASURES = {
  recall: 'the share recalled rightly',
  judge: 'the mean score, model-labelled',
};

export function differencesTable(results: StudyResults, byCategory: boolean): DataTable<StudyGroup> {
  const { kind, differences } = results;
  const notes = [
    "Each is the first minus the second, on what both answered. The p-values and findings follow Holm's correction over this table. The intervals do not, so one may exclude 0 by luck.",
  ];
  const ofArms = comparesArms(results);
  return tableOf<StudyDifference>(
    { title: `Paired differences in ${'loss' in results ? results.loss : MEASURES[results.kind]}`, notes },
    differences,
    byCategory,
    [
      ...(ofArms ? [FORECASTER] : []),
      { header: 'First', value: ({ first }) => first },
      { header: 'Second', value: ({ second }) => second },
      { ...EVENTS, value: ({ difference }) => difference.events },
      estimated<StudyDifference>(
        {
          header: 'Difference',
          meaning: 'The first minus the second, on what both answered, with its 95% interval.',
          digits: ofArms ? 4 : 2,
          signed: true,
        },
        ({ difference }) => difference,
      ),
      {
        header: 'Holm p',
        meaning: 'The p-value after Holm’s correction for every comparison in this table.',
        digits: 3,
        value: ({ pValue }) => pValue,
      },
      { header: 'Finding', value: ({ finding }) => findingInWords(kind, finding) },
    ],
  );
}
