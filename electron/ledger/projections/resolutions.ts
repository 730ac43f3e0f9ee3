import type { Entry } from '../../../shared/model/entry.ts';
import { earliest, toMillis } from '../../../shared/time.ts';
import { readEntry } from '../entries.ts';
import { getEvent, readSlots } from '../queries/events.ts';
import { emptyVector, packVector, unpackVector, VOID, valueAt } from '../vectors.ts';
import { reassessForecasts } from './forecasts.ts';
import { referToVersion, type Target, versionAt } from './target.ts';

const OUTCOME_VALUES = { yes: 1, no: 0, void: VOID };

export function projectResolution(target: Target, { seq, body }: Entry<'resolution'>): void {
  const { event } = referToVersion(target, body.question);
  target.db.run('INSERT INTO resolutions VALUES (?, ?)', seq, event);
  target.db.run('UPDATE events SET resolution = ? WHERE seq = ?', seq, event);
  settleEvent(target, event, seq);
}

/** Applies the standing resolution to the current version, after the entry `cause` has changed either. */
export function settleEvent(target: Target, eventSeq: number, cause: number): void {
  const { db, record } = target;
  const event = getEvent(db, eventSeq);
  if (event.resolution !== null) {
    const { body, recordedAt } = readEntry(record, event.resolution, 'resolution');
    const slots = new Map(readSlots(db, eventSeq).map((id, slot) => [id, slot]));
    const outcomes = emptyVector(slots.size);
    const finalAt = emptyVector(slots.size);
    const earlierFinalAt = unpackVector(event.finalAt);
    for (const { market, result, closedAt } of body.outcomes) {
      const slot = slots.get(market);
      if (slot === undefined) continue;
      outcomes[slot] = OUTCOME_VALUES[result];
      finalAt[slot] = earliest(valueAt(earlierFinalAt, slot), toMillis(closedAt), recordedAt) ?? recordedAt;
    }
    const isSettled = unpackVector(versionAt(target, event.version).slots).every(
      (slot) => valueAt(outcomes, slot) !== null,
    );
    db.run(
      'UPDATE events SET outcomes = ?, final_at = ?, ended_at = ?, settled_at = ? WHERE seq = ?',
      packVector(outcomes),
      packVector(finalAt),
      earliest(toMillis(body.closedAt), toMillis(body.knownAt)),
      isSettled ? (event.settledAt ?? readEntry(record, cause).recordedAt) : null,
      eventSeq,
    );
  }
  reassessForecasts(target, eventSeq);
}
