import type { Forecaster } from '../../../shared/model/forecaster.ts';
import type { EventRow } from '../queries/events.ts';

/** What every forecast that names one round entry has in common. */
export interface Occasion {
  round: number;
  version: number;
  takenAt: number | null;
  event: EventRow;
  slots: Float64Array;
  drifted: boolean;
}

export interface Maker {
  variant: number;
  type: Forecaster['type'];
}

/**
 * Look-ups that entry after entry would repeat. It lasts for one unbroken run of entries, which nothing else writes
 * to or rolls back.
 */
export class Memo {
  /** By the id of the round entry. */
  readonly occasions = new Map<string, Occasion>();
  /** By all that sets a variant apart. A variant never changes once it is made. */
  readonly makers = new Map<string, Maker>();
  /** The last seq that any receipt covers. */
  lastMerged: number | undefined;

  /** For after any entry but a forecast, which alone is sure to change none of these. */
  forget(): void {
    this.occasions.clear();
    this.lastMerged = undefined;
  }
}

export function recall<Value>(known: Map<string, Value>, key: string, find: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = find()));
  return value;
}
