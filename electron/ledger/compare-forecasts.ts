import {
  type ForecastStore,
  type ProvenanceInputs,
  isSameStatus,
  type ProjectedForecast,
  type ForecastTiming,
  type Status,
} from './projections/forecast-store.ts';
import { FORECAST_COLUMNS } from './queries/forecasts.ts';
import { inSeqOrder, type Reader } from './sql.ts';

function isSameButForStatus(one: ProjectedForecast, other: ProjectedForecast): boolean {
  return (
    one.seq === other.seq &&
    one.event === other.event &&
    one.round === other.round &&
    one.version === other.version &&
    one.variant === other.variant &&
    one.context === other.context &&
    one.writtenHere === other.writtenHere &&
    one.madeAt === other.madeAt &&
    one.sample === other.sample &&
    // A damaged file can hold anything in any column.
    other.probabilities instanceof Buffer &&
    one.probabilities.equals(other.probabilities)
  );
}

/** Holds a replay's forecasts against the ledger's table. A status can be judged only once the replay has ended. */
export class ForecastComparison implements ForecastStore {
  private readonly stored: Iterator<ProjectedForecast, undefined>;
  private readonly byEvent = new Map<number, (ForecastTiming & { stored: Status })[]>();
  private lastStatus: Status | undefined;
  private firstMismatch: number | undefined;

  constructor(db: Reader) {
    this.stored = inSeqOrder(db, `SELECT ${FORECAST_COLUMNS}, event, sample FROM forecasts`);
  }

  add(row: ProjectedForecast, { forecasterType, inStudy, roundAt }: ProvenanceInputs): void {
    if (this.firstMismatch !== undefined) return;
    const stored = this.stored.next().value;
    if (!stored || !isSameButForStatus(row, stored)) {
      this.firstMismatch = Math.min(row.seq, stored?.seq ?? row.seq);
      return;
    }
    const { seq, event, version, writtenHere, madeAt, standing, drifted, inTime } = row;
    let forecasts = this.byEvent.get(event);
    if (!forecasts) this.byEvent.set(event, (forecasts = []));
    forecasts.push({
      seq,
      version,
      writtenHere,
      madeAt,
      standing,
      drifted,
      inTime,
      forecasterType,
      inStudy,
      roundAt,
      stored: this.statusOf(stored),
    });
  }

  of(event: number): ForecastTiming[] {
    return this.byEvent.get(event) ?? [];
  }

  update(forecast: ForecastTiming, status: Status): void {
    Object.assign(forecast, status);
  }

  /** The seq of the first row that is wrong, missing or extra. Ask once, after the replay. */
  firstWrong(): number | undefined {
    let first = this.firstMismatch ?? this.stored.next().value?.seq;
    for (const forecasts of this.byEvent.values()) {
      const wrong = forecasts.find((forecast) => !isSameStatus(forecast, forecast.stored));
      if (wrong) first = Math.min(wrong.seq, first ?? wrong.seq);
    }
    return first;
  }

  /** Neighbours nearly always have one status, and then share one record of it. */
  private statusOf(row: Status): Status {
    if (!this.lastStatus || !isSameStatus(this.lastStatus, row))
      this.lastStatus = { standing: row.standing, drifted: row.drifted, inTime: row.inTime };
    return this.lastStatus;
  }
}
