import { isPlainModelId, isWellKnown } from '../../../shared/model/addresses.ts';
import { gradeRecall, type RecallGrade } from '../../../shared/scoring/recall.ts';
import { draftAt, readEntry, readVersion } from '../entries.ts';
import type { HeldText } from '../fields.ts';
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

/**
 * No score may depend on a text that can be withheld. One workspace's stored addresses compare by their hashes, and against
 * any other a stored one may be any that is not harmless.
 */
function mayBeSame(
  [one, other]: (HeldText | undefined)[],
  isHarmless: (text: string) => boolean,
  hasOneAuthor: boolean,
): boolean {
  if (typeof one !== 'object' && typeof other !== 'object') return one === other;
  if (typeof one === 'object' && typeof other === 'object' && hasOneAuthor) return one.hash === other.hash;
  return [one, other].every((text) => typeof text === 'object' || (text !== undefined && !isHarmless(text)));
}

/** A change of name or temperature makes a model forget nothing, so any forecaster with its id and server counts. */
export function wasRecalled(db: Reader, forecaster: number, round: number): boolean {
  const isSameModel = (assessor: number): boolean => {
    const [one, other] = [assessor, forecaster].map((seq) => draftAt<'forecaster'>(db, seq).body);
    const hasOneAuthor = one?.written?.author === other?.written?.author;
    return (
      mayBeSame([one?.settings?.baseUrl, other?.settings?.baseUrl], isWellKnown, hasOneAuthor) &&
      mayBeSame([one?.settings?.model, other?.settings?.model], isPlainModelId, hasOneAuthor)
    );
  };
  const sql = `SELECT assessments.seq, event, assessor FROM rounds JOIN assessments USING (event)
    WHERE rounds.seq = ? AND forecast IS NULL`;
  return db
    .all<{ seq: number; event: number; assessor: number }>(sql, round)
    .some(({ seq, event, assessor }) => isSameModel(assessor) && gradeOf(db, seq, getEvent(db, event)) === 'right');
}
