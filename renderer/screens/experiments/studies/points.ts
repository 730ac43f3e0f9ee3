import type { StudyGroup, StudyResults } from '../../../../shared/contract/studies.ts';
import { JUDGE_DIMENSIONS } from '../../../../shared/model/assessment.ts';
import { comparesArms, differencesTable, scoresTable } from '../../../../shared/presentation/studies/tables.ts';
import { DIMENSION_WORDS } from '../../../../shared/presentation/studies/wording.ts';
import type { DataTable } from '../../../../shared/presentation/tables.ts';
import type { Estimate } from '../../../../shared/scoring/estimate.ts';
import { RECALL_GRADES, RECALL_WORDS } from '../../../../shared/scoring/recall.ts';
import type { Grouped } from '../../../charts/grouped.ts';

/** A row of results, and the arms whose answers stand behind it. */
export interface Behind extends StudyGroup {
  arms?: string[];
}

export interface Point extends Behind {
  measure: string;
  estimate: Estimate;
}

/** One card of results. The table's rows are `rowsFor(rows)`. */
export interface Section extends Pick<Grouped, 'valueAxis' | 'scale'> {
  rows: Behind[];
  points: Point[];
  table: (byCategory: boolean) => DataTable<StudyGroup>;
  /** What its measures are, for choosing one to chart by category. */
  measures: string;
}

export function scoresSection(results: StudyResults): Section {
  const table = (byCategory: boolean): DataTable<StudyGroup> => scoresTable(results, byCategory);
  if (results.kind === 'recall') {
    const points = results.scores.flatMap((row) =>
      RECALL_GRADES.map((grade) => ({ ...row, measure: RECALL_WORDS[grade], estimate: row[grade] })),
    );
    return { table, points, rows: results.scores, measures: 'Grade', valueAxis: 'Share of events', scale: 'share' };
  }
  if (results.kind === 'judge') {
    const points = results.scores.flatMap((row) => [
      { ...row, measure: 'Mean', estimate: row.overall },
      ...JUDGE_DIMENSIONS.map((name) => ({
        ...row,
        measure: DIMENSION_WORDS[name].title,
        estimate: row.dimensions[name],
      })),
    ]);
    return {
      table,
      points,
      rows: results.scores,
      measures: 'Dimension',
      valueAxis: 'Score from 1 to 5, model-labelled',
      scale: 'mark',
    };
  }
  const points = results.scores.map((row) => ({ ...row, arms: [row.arm], measure: row.arm, estimate: row.brier }));
  return { table, points, rows: points, measures: 'Arm', valueAxis: `${results.loss} (lower is better)` };
}

export function differencesSection(results: StudyResults): Section {
  const ofArms = comparesArms(results);
  const points = results.differences.map((row) => ({
    ...row,
    arms: ofArms ? [row.first, row.second] : undefined,
    measure: `${row.first} − ${row.second}`,
    estimate: row.difference,
  }));
  return {
    table: (byCategory) => differencesTable(results, byCategory),
    points,
    rows: points,
    measures: 'Comparison',
    valueAxis: 'loss' in results ? `${results.loss}, first minus second` : 'First minus second',
    scale: 'difference',
  };
}
