import type { Standing } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import type { ForecastRow } from '../../ledger/queries/forecasts.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector } from '../../ledger/vectors.ts';

export type StoredForecast = Omit<ForecastRow, 'version' | 'probabilities'> & { probabilities: Float64Array };

type Fields = [number, number, number, number | null, number, number, number | null, Standing, number, number];

/**
 * Taking a row and a buffer from SQLite costs more than scoring them, so an event's forecasts come as one of each.
 * The plus signs keep SQLite from planning the query anew for each event, and from seeking each variant by itself.
 */
const PACKED = `
  SELECT json_group_array(json_array(
      seq, round, variant, context, written_here, in_time, made_at, standing, drifted, length(probabilities) / 8
    )) AS fields,
    CAST(coalesce(group_concat(probabilities, ''), '') AS BLOB) AS vectors
  FROM forecasts WHERE event = +? AND +variant IN (SELECT value FROM json_each(?)) AND sample IS NULL`;

/** These variants' forecasts on an event, by their own time and then in ledger order. The members of a pool are left out. */
export function storedForecasts(db: Reader, event: number, variants: number[]): StoredForecast[] {
  const packed = required(
    db.get<{ fields: string; vectors: Buffer }>(PACKED, event, JSON.stringify(variants)),
    'forecasts',
  );
  const vectors = unpackVector(packed.vectors);
  let end = 0;
  return (JSON.parse(packed.fields) as Fields[])
    .map(([seq, round, variant, context, writtenHere, inTime, madeAt, standing, drifted, slots]) => {
      const probabilities = vectors.subarray(end, (end += slots));
      return { seq, round, variant, context, writtenHere, inTime, madeAt, standing, drifted, probabilities };
    })
    .sort((a, b) => (a.madeAt ?? 0) - (b.madeAt ?? 0) || a.seq - b.seq);
}

/** The events that any model was asked to recall. */
export function eventsWithRecalls(db: Reader): Set<number> {
  const events = db.all<{ event: number }>('SELECT DISTINCT event FROM assessments WHERE forecast IS NULL');
  return new Set(events.map(({ event }) => event));
}

/** The events on which any call failed. Most have none, and need not be asked one by one. */
export function eventsWithFailures(db: Reader): Set<number> {
  const events = db.all<{ event: number }>(
    'SELECT DISTINCT event FROM attempts JOIN rounds ON rounds.seq = attempts.round WHERE error IS NOT NULL',
  );
  return new Set(events.map(({ event }) => event));
}
