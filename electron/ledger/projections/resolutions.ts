import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Outcome } from '../../../shared/model/resolution.ts';
import { earliest, toMillis } from '../../../shared/model/time.ts';
import { recordedAtOf } from '../entries.ts';
import { getEvent } from '../queries/events.ts';
import { contradict, latestBySigner, resolutionsOf, rulingOn } from '../queries/resolutions.ts';
import { OUTCOME_VALUES, packVector, pooledVector, unpackVector, valueAt } from '../vectors.ts';
import { reassessForecasts } from './forecasts.ts';
import { checkResolution } from './policy.ts';
import { referTo, referToVersion, resolutionAt, signerAt, slotsAt, type Target, versionAt } from './target.ts';
import { restateUmpire } from './umpire.ts';

/**
 * The seq of the resolution that stands: the one that the owner ruled for, else the owner's own, else the fullest of
 * the merged ones. Null where merged ones contradict each other. The event must have a resolution.
 */
function chooseResolution(target: Target, event: number): number | null {
  const { db, author } = target;
  const outcomesOf = (seq: number): Outcome[] => resolutionAt(target, seq).outcomes;
  const all = resolutionsOf(db, event, author);
  const last = latestBySigner(all);
  const own = last.find(({ signer }) => signer === author);
  const ruling = rulingOn(db, event, own);
  if (ruling) {
    // A ruling follows its signer as further markets settle, but not if they change their mind.
    const signer = all.find(({ seq }) => seq === ruling.stands)?.signer;
    const latest = required(last.find((one) => one.signer === signer)?.seq, 'resolution');
    return contradict(outcomesOf(ruling.stands), outcomesOf(latest)) ? ruling.stands : latest;
  }
  if (own) return own.seq;
  const merged = last.map(({ seq }) => ({ seq, outcomes: outcomesOf(seq) }));
  if (merged.some((one) => merged.some((other) => contradict(one.outcomes, other.outcomes)))) return null;
  return merged.reduce((best, one) => (one.outcomes.length > best.outcomes.length ? one : best)).seq;
}

export function projectResolution(target: Target, entry: Entry<'resolution'>): void {
  const { seq, body } = entry;
  target.memo.resolution = entry;
  const { event } = referToVersion(target, body.question);
  checkResolution(target, entry, getEvent(target.db, event));
  target.db.run('INSERT INTO resolutions VALUES (?, ?)', seq, event);
  restate(target, event, seq);
}

/** Only the owner's own rulings count: a merged one is its signer's view, and is kept as no more than that. */
export function projectDecision(target: Target, { seq, body }: Entry<'decision'>): void {
  if (body.type !== 'resolution' || signerAt(target, seq) !== target.author) return;
  const stands = referTo(target, body.stands, 'resolution');
  const [event] = target.db.column('SELECT event FROM resolutions WHERE seq = ?', stands);
  if (event === undefined) throw new UserError(`This ledger has no resolution ${body.stands}.`);
  target.db.run('INSERT INTO rulings VALUES (?, ?, ?)', seq, event, stands);
  restate(target, event, stands);
}

/** Works out anew which resolution stands. A disputed event has no outcomes, but it is over for forecasters. */
export function restate(target: Target, event: number, cause: number): void {
  const { db, record, author } = target;
  const standing = chooseResolution(target, event);
  const before = getEvent(db, event).resolution;
  // When each market was decided is one signer's account, and goes when their resolution no longer stands.
  if (standing === null || (before !== null && signerAt(target, before) !== signerAt(target, standing))) {
    db.run("UPDATE events SET final_at = x'', settled_at = NULL WHERE seq = ?", event);
  }
  db.run('UPDATE events SET resolution = ?, disputed = ? WHERE seq = ?', standing, Number(standing === null), event);
  if (standing === null) {
    const times = latestBySigner(resolutionsOf(db, event, author)).flatMap(({ seq }) => {
      const { closedAt, knownAt } = resolutionAt(target, seq);
      return [toMillis(closedAt), toMillis(knownAt), recordedAtOf(record, seq)];
    });
    db.run("UPDATE events SET outcomes = x'', ended_at = ? WHERE seq = ?", earliest(...times), event);
  }
  settleEvent(target, event, cause);
}

/** Applies the standing resolution to the current version, after the entry `cause` has changed either. */
export function settleEvent(target: Target, eventSeq: number, cause: number): void {
  const { db, record } = target;
  const event = getEvent(db, eventSeq);
  if (event.resolution !== null) {
    const body = resolutionAt(target, event.resolution);
    const recordedAt = recordedAtOf(record, event.resolution);
    const slots = slotsAt(target, eventSeq);
    const outcomes = pooledVector(slots.size);
    const finalAt = pooledVector(slots.size);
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
      isSettled ? (event.settledAt ?? recordedAtOf(record, cause)) : null,
      eventSeq,
    );
  }
  restateUmpire(target, eventSeq);
  reassessForecasts(target, eventSeq);
}
