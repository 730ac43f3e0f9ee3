import type { Forecaster } from '../../../shared/model/forecaster.ts';
import type { ForecastRow } from '../queries/forecasts.ts';
import type { Writer } from '../sql.ts';

/** A whole row of the forecasts table. */
export interface ProjectedForecast extends ForecastRow {
  event: number;
  sample: number | null;
}

/** The columns that an amendment or a resolution may change. */
export type Status = Pick<ForecastRow, 'standing' | 'drifted' | 'inTime'>;

/** What a forecast's standing rests on, beside its own row and its event. */
export interface ProvenanceInputs {
  forecasterType: Forecaster['type'];
  inStudy: number;
  roundAt: number | null;
}

export type ForecastTiming = Pick<ForecastRow, 'seq' | 'version' | 'writtenHere' | 'madeAt'> &
  Status &
  ProvenanceInputs;

/** Where projected forecasts go. They are most of a ledger, so `verify` compares them as they come and stores none. */
export interface ForecastStore {
  /** Takes them in ledger order. */
  add(row: ProjectedForecast, inputs: ProvenanceInputs): void;
  of(event: number): ForecastTiming[];
  /** `forecast` must be one that `of` gave. */
  update(forecast: ForecastTiming, status: Status): void;
}

export function isSameStatus(one: Status, other: Status): boolean {
  return one.standing === other.standing && one.drifted === other.drifted && one.inTime === other.inTime;
}

export function forecastTable(db: Writer): ForecastStore {
  return {
    add: (row) =>
      void db.run(
        'INSERT INTO forecasts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
        row.seq,
        row.event,
        row.round,
        row.version,
        row.variant,
        row.context,
        row.writtenHere,
        row.inTime,
        row.madeAt,
        row.sample,
        row.standing,
        row.drifted,
        row.probabilities,
      ),
    of: (event) =>
      db.all<ForecastTiming>(
        `SELECT f.seq, f.version, type AS forecasterType, written_here AS writtenHere, in_time AS inTime,
           made_at AS madeAt, taken_at AS roundAt, study IS NOT NULL AS inStudy, standing, drifted
         FROM forecasts f JOIN rounds r ON r.seq = f.round JOIN variants v ON v.seq = f.variant
           JOIN forecasters ON forecasters.seq = v.forecaster
         WHERE f.event = +?`,
        event,
      ),
    update({ seq }, { standing, drifted, inTime }) {
      db.run(
        'UPDATE forecasts SET standing = ?, drifted = ?, in_time = ? WHERE seq = ?',
        standing,
        drifted,
        inTime,
        seq,
      );
    },
  };
}
