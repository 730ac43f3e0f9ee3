import { required, UserError } from '../../../shared/errors.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import type { Forecaster } from '../../../shared/model/forecaster.ts';
import { ruleChanged } from '../../../shared/model/rule-change.ts';
import { toMillis } from '../../../shared/time.ts';
import { readVersion } from '../entries.ts';
import { type EventRow, getEvent } from '../queries/events.ts';
import { timeOfAct } from '../queries/origins.ts';
import { isOpenAt, standingOf } from '../standing.ts';
import { packVector, pooledVector, unpackVector } from '../vectors.ts';
import { ensureVariant } from './forecasters.ts';
import { type Maker, type Occasion, recall } from './memo.ts';
import { endsForSigners, wasOpenForSigner } from './signers-view.ts';
import { originAt, referTo, referToRound, signerAt, type Target, versionAt } from './target.ts';

function hasDrifted({ record }: Target, seen: number, current: number): boolean {
  return seen !== current && ruleChanged(readVersion(record, seen).body, readVersion(record, current).body);
}

function inSlotOrder(probabilities: (number | null)[], slots: Float64Array): Float64Array {
  if (probabilities.length !== slots.length) {
    throw new UserError(`A forecast has ${probabilities.length} probabilities for ${slots.length} markets.`);
  }
  let length = 0;
  for (const slot of slots) length = Math.max(length, slot + 1);
  const vector = pooledVector(length);
  slots.forEach((slot, index) => {
    const probability = probabilities[index] ?? null;
    // Canonical JSON spells −0 as 0, and a replay must give the same bytes.
    if (probability !== null) vector[slot] = Math.abs(probability);
  });
  return vector;
}

function occasionOf(target: Target, id: string): Occasion {
  return recall(target.memo.occasions, id, () => {
    const { round, version, takenAt } = referToRound(target, id);
    const { event: eventSeq, slots } = versionAt(target, version);
    const event = getEvent(target.db, eventSeq);
    const drifted = hasDrifted(target, version, event.version);
    return { round, version, takenAt, event, slots: unpackVector(slots), drifted };
  });
}

function makerOf(target: Target, seq: number, body: Forecast): Maker {
  const { forecaster, prompt, mode, arm } = body;
  const signer = signerAt(target, seq);
  const isPlain = signer === target.author && !prompt && !mode && !arm;
  return recall(
    target.memo.makers,
    isPlain ? forecaster : JSON.stringify([forecaster, prompt, mode, arm, signer]),
    () => {
      const sql = `SELECT variants.seq AS variant, type
      FROM variants JOIN forecasters ON forecasters.seq = forecaster WHERE variants.seq = +?`;
      return required(target.db.get<Maker>(sql, ensureVariant(target, seq, body)), 'forecaster');
    },
  );
}

export function projectForecast(target: Target, { seq, body }: Entry<'forecast'>): void {
  const { round, version, takenAt, event, slots, drifted } = occasionOf(target, body.round);
  const { variant, type } = makerOf(target, seq, body);
  const writtenHere = body.written !== undefined;
  const origin = originAt(target, seq);
  const madeAt = body.written ? timeOfAct(toMillis(body.written.at), origin) : toMillis(body.statedAt);
  const wasInTime =
    writtenHere &&
    madeAt !== null &&
    (origin
      ? madeAt < (endsForSigners(target, event.seq).get(origin.signer) ?? Number.POSITIVE_INFINITY) &&
        wasOpenForSigner(target, event, version, origin)
      : isOpenAt(event, madeAt));
  target.db.run(
    'INSERT INTO forecasts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    seq,
    event.seq,
    round,
    version,
    variant,
    body.context === undefined ? null : referTo(target, body.context, 'context'),
    Number(writtenHere),
    Number(wasInTime),
    madeAt,
    body.sample ?? null,
    standingOf(event, { forecasterType: type, writtenHere, wasInTime, madeAt, roundAt: takenAt }),
    Number(drifted),
    packVector(inSlotOrder(body.probabilities, slots)),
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
  standing: string;
  drifted: number;
}

/** It stays as it was recorded, unless the forecast was merged and its signer's resolution has rivals. */
function inTimeNow(target: Target, event: EventRow, row: AssessedRow, ends: Map<string, number>): number {
  const origin = ends.size > 0 && row.writtenHere === 1 ? originAt(target, row.seq) : undefined;
  const end = origin && ends.get(origin.signer);
  if (!origin || end === undefined || row.madeAt === null) return row.inTime;
  return Number(row.madeAt < end && (row.inTime === 1 || wasOpenForSigner(target, event, row.version, origin)));
}

/** Works out provenance and drift again, after the event was amended or resolved. */
export function reassessForecasts(target: Target, eventSeq: number): void {
  const { db } = target;
  const event = getEvent(db, eventSeq);
  const rows = db.all<AssessedRow>(
    `SELECT f.seq, f.version, type AS forecasterType, written_here AS writtenHere, in_time AS inTime,
       made_at AS madeAt, taken_at AS roundAt, standing, drifted
     FROM forecasts f JOIN rounds r ON r.seq = f.round JOIN variants v ON v.seq = f.variant
       JOIN forecasters ON forecasters.seq = v.forecaster
     WHERE f.event = +?`,
    eventSeq,
  );
  const ends = endsForSigners(target, eventSeq);
  for (const [version, forecasts] of Map.groupBy(rows, (row) => row.version)) {
    const drifted = Number(hasDrifted(target, version, event.version));
    for (const row of forecasts) {
      const inTime = inTimeNow(target, event, row, ends);
      const standing = standingOf(event, { ...row, writtenHere: row.writtenHere === 1, wasInTime: inTime === 1 });
      if (standing === row.standing && drifted === row.drifted && inTime === row.inTime) continue;
      const sql = 'UPDATE forecasts SET standing = ?, drifted = ?, in_time = ? WHERE seq = ?';
      db.run(sql, standing, drifted, inTime, row.seq);
    }
  }
}
