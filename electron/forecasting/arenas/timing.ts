import type { RoundPlan } from '../../../shared/contract/arenas.ts';
import { DAY, HOUR, MINUTE } from '../../../shared/model/time.ts';
import { backOff } from '../../platform/net/retry.ts';

/** A forecast is measured against its round's prices, so nobody is asked about a round older than this. */
export const ROUND_LIFE = HOUR;

export interface Timeline {
  addedAt: number;
  lastRoundAt: number | null;
  endsAt: number;
}

/** When the next round falls due, or null if none is left. However many were missed, one round makes up for them. */
export function plannedRoundAt(plan: RoundPlan, { addedAt, lastRoundAt, endsAt }: Timeline): number | null {
  if (plan.kind === 'horizons') {
    const times = plan.hoursBefore.map((hours) => endsAt - hours * HOUR);
    const ahead = times.filter((time) => (lastRoundAt === null ? time >= addedAt : time > lastRoundAt));
    return ahead.length > 0 ? Math.round(Math.min(...ahead)) : null;
  }
  if (lastRoundAt === null) return addedAt;
  const gap = Math.floor((endsAt - lastRoundAt) / 2);
  return gap >= plan.minGapHours * HOUR ? lastRoundAt + gap : null;
}

/** An event with less time than this left would get no round worth asking about. */
export function shortestLead(plan: RoundPlan): number {
  return HOUR * (plan.kind === 'halfway' ? plan.minGapHours : Math.min(...plan.hoursBefore));
}

/** Two minutes after the first failure, doubling up to an hour. */
export function waitAfter(earlierSetbacks: number): number {
  return backOff(earlierSetbacks, 2 * MINUTE, HOUR);
}

export function startOfDay(time: number): number {
  return Math.floor(time / DAY) * DAY;
}
