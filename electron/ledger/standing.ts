import type { EventStatus } from '../../shared/contract/events.ts';
import type { Standing } from '../../shared/model/common.ts';
import { isSimulated } from '../../shared/model/event-key.ts';
import type { Forecaster } from '../../shared/model/forecaster.ts';
import { earliest } from '../../shared/model/time.ts';

export interface EventTimes {
  key: string;
  scheduledClose: number | null;
  endedAt: number | null;
  settledAt: number | null;
  sealed?: number;
}

/** When the event closed or became known, whichever was first; until that is on record, its scheduled close. */
export function closeOf(event: EventTimes): number | null {
  return event.endedAt ?? event.scheduledClose;
}

/** Whether a forecast recorded here at this time is in time. */
export function isOpenAt(event: EventTimes, time: number): boolean {
  const deadline = earliest(closeOf(event), event.settledAt);
  return deadline === null || time < deadline;
}

export function statusOf(event: EventTimes, now: number): EventStatus {
  if (event.settledAt !== null) return 'resolved';
  return isOpenAt(event, now) ? 'open' : 'closed';
}

interface ForecastTimes {
  forecasterType: Forecaster['type'];
  inStudy?: number;
  /** It carries a stamp, so its time comes from the ledger and not from a file. */
  writtenHere: boolean;
  /** False if it was past the deadline when it was recorded. A close that later moves back does not make it live. */
  wasInTime?: boolean;
  madeAt: number | null;
  roundAt: number | null;
}

/** The one place that decides a forecast's provenance. */
export function standingOf(event: EventTimes, forecast: ForecastTimes): Standing {
  const standing = unsimulatedStandingOf(event, forecast);
  return standing !== 'late' && isSimulated(event.key) ? 'simulated' : standing;
}

function isPast(close: number | null, time: number | null): boolean {
  return time !== null && close !== null && time > close;
}

function unsimulatedStandingOf(
  event: EventTimes,
  { forecasterType, inStudy, writtenHere, wasInTime = true, madeAt, roundAt }: ForecastTimes,
): Standing {
  const close = closeOf(event);
  if (!writtenHere) return isPast(close, madeAt) ? 'late' : 'imported';
  if (wasInTime && madeAt !== null && isOpenAt(event, madeAt)) return 'live';
  // A sealed question's deadline binds models too. Only a study, which is scored apart, may look back on one.
  const mayLookBack = forecasterType === 'model' && (!event.sealed || inStudy);
  return mayLookBack && !isPast(close, roundAt) ? 'backtest' : 'late';
}
