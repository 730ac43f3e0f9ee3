import { isAgentsQuestion, isOwnQuestion } from '../../../shared/model/event-key.ts';
import type { Row } from '../table/rows.ts';
import type { Selection } from '../table/select.ts';
import type { ScoredEvent } from '../table/table.ts';

// Whoever writes a question may already know its answer, and whoever resolves it chooses the winner. So such questions
// have scores, but no verdict or rank rests on them.

export function isSelfSet({ row }: ScoredEvent): boolean {
  return isOwnQuestion(row.key) || isAgentsQuestion(row);
}

export function isJudged({ event }: { event: ScoredEvent }): boolean {
  return !isSelfSet(event);
}

const judgedRows = new WeakMap<Row, Row>();

/** The row itself, unless it has answered such a question. */
export function judgedRow<Own extends Row>(row: Own): Own {
  const known = judgedRows.get(row) as Own | undefined;
  if (known) return known;
  const judged = row.forecasts.every(isJudged) ? row : { ...row, forecasts: row.forecasts.filter(isJudged) };
  judgedRows.set(row, judged);
  return judged;
}

/** The selection itself, unless it has such a question. */
export function judgedPart(selection: Selection): Selection {
  const { events, rows, forecasts } = selection;
  if (!events.some(isSelfSet)) return selection;
  return {
    ...selection,
    events: events.filter((event) => !isSelfSet(event)),
    rows: rows.map(judgedRow),
    forecasts: forecasts.filter(isJudged),
  };
}
