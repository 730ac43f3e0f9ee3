import type { Entry, Kind } from '../../../shared/model/entry.ts';
import type { Forecaster } from '../../../shared/model/forecaster.ts';
import type { EventRow } from '../queries/events.ts';
import type { Origin } from '../queries/origins.ts';

export interface VersionRow {
  seq: number;
  event: number;
  slots: Buffer;
}

/** What every forecast that names one round entry has in common. */
export interface RoundDetails {
  round: number;
  version: number;
  takenAt: number | null;
  event: EventRow;
  slots: Float64Array;
  drifted: boolean;
}

export interface VariantDetails {
  variant: number;
  type: Forecaster['type'];
}

/** An event as the signer of merged forecasts saw it. */
export interface SignersView {
  /**
   * When it ended by their latest resolution. A close that they learnt of later still ends their forecasts' claim to be
   * live, whichever resolution stands here. Undefined unless theirs has rivals, as it otherwise stands.
   */
  end: number | undefined;
  /**
   * Whether a forecast on the version `seen` was in time for them: when their ledger recorded it, and by the close and
   * the outcomes that it then held.
   */
  wasOpen(seen: number, origin: Origin): boolean;
}

/** Kinds that come in long runs, and change nothing that is remembered. */
const LEAVE_EVENTS_ALONE = new Set<Kind>(['forecast', 'round', 'context', 'attempt', 'step']);

/**
 * Look-ups that entry after entry would repeat. It lasts for one unbroken run of entries, which nothing else writes
 * to or rolls back.
 */
export class Memo {
  /** The latest version, and the rounds since, by id: the entries that the next ones are likeliest to refer to. */
  readonly recent = new Map<string, { seq: number; kind: Kind }>();
  readonly versions = new Map<number, VersionRow>();
  /** By event, then by market id. */
  readonly slots = new Map<number, ReadonlyMap<string, number>>();
  readonly events = new Map<number, EventRow>();
  /** By the id of the round entry. */
  readonly rounds = new Map<string, RoundDetails>();
  /** By all that sets a variant apart. A variant never changes once it is made. */
  readonly variants = new Map<string, VariantDetails>();
  /** By event and signer. */
  readonly signersViews = new Map<string, SignersView>();
  /** Those that the latest receipt lists, by seq. */
  readonly origins = new Map<number, Origin>();
  /** The last seq that any receipt covers. */
  lastMerged: number | undefined;
  /** The latest to be projected, which is nearly always the one that stands. */
  resolution: Entry<'resolution'> | undefined;

  /** Forgets what an entry that has just been projected may have changed. */
  after({ seq, id, kind }: Entry): void {
    const isVersion = kind === 'question' || kind === 'amendment';
    if (isVersion) for (const known of [this.recent, this.versions]) known.clear();
    if (isVersion || kind === 'round') this.recent.set(id, { seq, kind });
    if (kind === 'receipt') this.lastMerged = undefined;
    if (LEAVE_EVENTS_ALONE.has(kind)) return;
    this.events.clear();
    this.rounds.clear();
    this.signersViews.clear();
  }
}

export function memoized<Key, Value>(known: Map<Key, Value>, key: Key, find: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = find()));
  return value;
}
