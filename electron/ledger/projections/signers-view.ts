import { earliest, toMillis } from '../../../shared/model/time.ts';
import { readEntry, readVersion } from '../entries.ts';
import type { EventRow } from '../queries/events.ts';
import type { Origin } from '../queries/origins.ts';
import { latestBySigner, resolutionsOf } from '../queries/resolutions.ts';
import { memoized } from '../sql.ts';
import { type EventTimes, isOpenAt } from '../standing.ts';
import type { SignersView, Target } from './target.ts';

/** The event's times by one version and resolution, or null if those leave no market open. */
function timesBy({ record }: Target, event: EventRow, version: number, resolution?: number): EventTimes | null {
  const { scheduledClose, markets } = readVersion(record, version).body;
  const known = resolution === undefined ? null : readEntry(record, resolution, 'resolution').body;
  const final = new Set(known?.outcomes.map(({ market }) => market));
  if (known && markets.every(({ id }) => final.has(id))) return null;
  const endedAt = earliest(toMillis(known?.closedAt), toMillis(known?.knownAt));
  return { ...event, scheduledClose: toMillis(scheduledClose), endedAt, settledAt: null };
}

function endFor({ db, record, author }: Target, event: number, signer: string): number | undefined {
  const latest = latestBySigner(resolutionsOf(db, event, author));
  const own = latest.length < 2 || signer === author ? undefined : latest.find((one) => one.signer === signer);
  if (!own) return undefined;
  const { closedAt, knownAt } = readEntry(record, own.seq, 'resolution').body;
  return earliest(toMillis(closedAt), toMillis(knownAt)) ?? Number.POSITIVE_INFINITY;
}

/** It holds until the event gains a version or a resolution. */
export function signersView(target: Target, event: EventRow, signer: string): SignersView {
  const [versions, resolutions] = ['versions', 'resolutions'].map((table) =>
    target.db.all<{ seq: number; position: number }>(
      `SELECT seq, position FROM ${table} JOIN origins USING (seq) WHERE event = +? AND signer = +? ORDER BY position DESC`,
      event.seq,
      signer,
    ),
  );
  const known = new Map<string, EventTimes | null>();
  function wasOpen(seen: number, origin: Origin): boolean {
    const version = versions?.find(({ position }) => position < origin.position)?.seq ?? seen;
    const resolution = resolutions?.find(({ position }) => position < origin.position)?.seq;
    const times = memoized(known, `${version} ${resolution}`, () => timesBy(target, event, version, resolution));
    return times !== null && isOpenAt(times, origin.recordedAt);
  }
  return { end: endFor(target, event.seq, signer), wasOpen };
}
