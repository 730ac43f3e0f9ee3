import { gradeRecall, type RecallGrade } from '../../../shared/scoring/recall.ts';
import { readEntry, readVersion } from '../entries.ts';
import type { Reader } from '../sql.ts';
import { type EventRow, getEvent } from './events.ts';

/** Against the resolution that stands now, so that a correction regrades it. Null if nothing asked has an outcome. */
export function gradeOf(db: Reader, assessment: number, { resolution }: EventRow): RecallGrade | null {
  const { body } = readEntry(db, assessment, 'assessment');
  if (body.type !== 'recall' || resolution === null) return null;
  const asked = new Set(readVersion(db, body.question).body.markets.map(({ id }) => id));
  const actual = readEntry(db, resolution, 'resolution').body.outcomes.filter(({ market }) => asked.has(market));
  return gradeRecall(body.recognised ? body.outcomes : [], actual);
}

/** A change of name or temperature makes a model forget nothing, so any forecaster with its id and server counts. */
export function wasRecalled(db: Reader, forecaster: number, round: number): boolean {
  const modelOf = (seq: string): string =>
    `(SELECT json_extract(body, '$.settings.baseUrl', '$.settings.model') FROM entries WHERE seq = ${seq})`;
  const sql = `SELECT assessments.seq, event FROM rounds JOIN assessments USING (event)
    WHERE rounds.seq = ? AND forecast IS NULL AND ${modelOf('assessor')} = ${modelOf('?')}`;
  return db
    .all<{ seq: number; event: number }>(sql, round, forecaster)
    .some(({ seq, event }) => gradeOf(db, seq, getEvent(db, event)) === 'right');
}
