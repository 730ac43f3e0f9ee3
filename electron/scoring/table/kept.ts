import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { type Resample, resampler } from '../../../shared/scoring/bootstrap.ts';
import { readHead } from '../../ledger/entries.ts';
import type { Reader } from '../../ledger/sql.ts';

/** Ten times the paper's workload fits. What does not is read from SQLite each time. */
const ROOM_BYTES = 2 ** 30;

/**
 * What has been worked out from one state of the ledger. Nothing in it may depend on a setting, the clock or anything
 * else outside the ledger that its name or key does not spell out.
 */
export class Kept {
  readonly #values = new Map<string, unknown>();
  readonly #latest = new Map<unknown, { key: string; value: unknown }>();
  #room: number;

  constructor(room: number) {
    this.#room = room;
  }

  get hasRoom(): boolean {
    return this.#room > 0;
  }

  /**
   * Names must come from the code or the ledger, never from a request, or there would be no end to them.
   * What grows with the forecasts gives `bytesOf`, and is kept only while there is room.
   */
  once<Value>(name: string, make: () => Value, bytesOf?: (value: Value) => number): Value {
    if (this.#values.has(name)) return this.#values.get(name) as Value;
    const value = make();
    if (bytesOf && !this.hasRoom) return value;
    this.#room -= bytesOf?.(value) ?? 0;
    this.#values.set(name, value);
    return value;
  }

  /** For what depends on a request: each owner has one value, that of the last key which it gave. */
  latest<Value>(owner: unknown, key: string, make: () => Value): Value {
    if (this.#latest.get(owner)?.key !== key) this.#latest.set(owner, { key, value: make() });
    return this.#latest.get(owner)?.value as Value;
  }
}

/** Holds what was kept of the latest state, and lets go of it at any other. */
export class Keeper {
  readonly #room: number;
  #latest: { state: string; kept: Kept } | undefined;

  constructor(room: number = ROOM_BYTES) {
    this.#room = room;
  }

  /** Call it inside the transaction. The size tells of an entry that arrived after `revision` was taken. */
  at(db: Reader, revision: string): Kept {
    const state = `${revision}/${readHead(db).size}`;
    if (this.#latest?.state !== state) this.#latest = { state, kept: new Kept(this.#room) };
    return this.#latest.kept;
  }
}

/** One read of the ledger for scoring. A plain reader serves too: it keeps nothing and reports to nobody. */
export interface Source extends Reader {
  kept?: Kept;
  /** Throws once the work is no longer wanted. */
  report?: ReportProgress;
}

export function once<Value>(
  { kept }: Source,
  name: string,
  make: () => Value,
  bytesOf?: (value: Value) => number,
): Value {
  return kept ? kept.once(name, make, bytesOf) : make();
}

/** Making the draws costs as much as resampling several rows, so those of the latest seed are kept. */
export function resamplerOf({ kept }: Source, seed: number): Resample {
  return kept ? kept.latest(resampler, String(seed), () => resampler(seed)) : resampler(seed);
}
