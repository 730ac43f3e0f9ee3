import { required, UserError } from '../../../shared/errors.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import type { Forecaster } from '../../../shared/model/forecaster.ts';
import { ruleChanged } from '../../../shared/model/rule-change.ts';
import { toMillis } from '../../../shared/time.ts';
import { readVersion } from '../entries.ts';
import { getEvent } from '../queries/events.ts';
import { originOf, timeOfAct } from '../queries/origins.ts';
import { isOpenAt, standingOf } from '../standing.ts';
import { emptyVector, packVector, unpackVector } from '../vectors.ts';
import { ensureVariant } from './forecasters.ts';
import { wasOpenForSigner } from './signers-view.ts';
import { referTo, referToRound, type Target, versionAt } from './target.ts';

function hasDrifted({ record }: Target, seen: number, current: number): boolean {
  return seen !== current && ruleChanged(readVersion(record, seen).body, readVersion(record, current).body);
}

function inSlotOrder(probabilities: (number | null)[], slots: Float64Array): Float64Array {
  if (probabilities.length !== slots.length) {
    throw new UserError(`A forecast has ${probabilities.length} probabilities for ${slots.length} markets.`);
  }
  const vector = emptyVector(Math.max(...slots) + 1);
  slots.forEach((slot, index) => {
    const probability = probabilities[index] ?? null;
    // Canonical JSON spells −0 as 0, and a replay must give the same bytes.
    if (probability !== null) vector[slot] = Math.abs(probability);
  });
  return vector;
}

export function projectForecast(target: Target, { seq, body }: Entry<'forecast'>): void {
  const { db } = target;
  const { round, version, takenAt } = referToRound(target, body.round);
  const { event: eventSeq, slots } = versionAt(target, version);
  const event = getEvent(db, eventSeq);
  const variant = ensureVariant(target, seq, body);
  const { type } = required(
    db.get<Pick<Forecaster, 'type'>>(
      'SELECT type FROM variants JOIN forecasters ON forecasters.seq = forecaster WHERE variants.seq = ?',
      variant,
    ),
    'forecaster',
  );
  const writtenHere = body.written !== undefined;
  const origin = originOf(db, seq);
  const madeAt = body.written ? timeOfAct(toMillis(body.written.at), origin) : toMillis(body.statedAt);
  const wasInTime =
    writtenHere &&
    madeAt !== null &&
    (origin ? wasOpenForSigner(target, event, version, origin) : isOpenAt(event, madeAt));
  db.run(
    'INSERT INTO forecasts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    seq,
    eventSeq,
    round,
    version,
    variant,
    body.context === undefined ? null : referTo(target, body.context, 'context'),
    Number(writtenHere),
    Number(wasInTime),
    madeAt,
    body.sample ?? null,
    standingOf(event, { forecasterType: type, writtenHere, wasInTime, madeAt, roundAt: takenAt }),
    Number(hasDrifted(target, version, event.version)),
    packVector(inSlotOrder(body.probabilities, unpackVector(slots))),
  );
}

interface AssessedRow {
  seq: number;
  version: number;
  forecasterType: Forecaster['type'];
  writtenHere: number;
  inTime: number;
  madeAt: number | null;
  roundAt: number | null;
}

/** Works out provenance and drift again, after the event was amended or resolved. */
export function reassessForecasts(target: Target, eventSeq: number): void {
  const { db } = target;
  const event = getEvent(db, eventSeq);
  const rows = db.all<AssessedRow>(
    `SELECT f.seq, f.version, type AS forecasterType, written_here AS writtenHere, in_time AS inTime,
       made_at AS madeAt, taken_at AS roundAt
     FROM forecasts f JOIN rounds r ON r.seq = f.round JOIN variants v ON v.seq = f.variant
       JOIN forecasters ON forecasters.seq = v.forecaster
     WHERE f.event = ?`,
    eventSeq,
  );
  for (const [version, forecasts] of Map.groupBy(rows, (row) => row.version)) {
    const drifted = Number(hasDrifted(target, version, event.version));
    for (const row of forecasts) {
      const standing = standingOf(event, { ...row, writtenHere: row.writtenHere === 1, wasInTime: row.inTime === 1 });
      db.run('UPDATE forecasts SET standing = ?, drifted = ? WHERE seq = ?', standing, drifted, row.seq);
    }
  }
}
