import { expect } from 'vitest';
import type { Activity } from '../../../shared/contract/arenas.ts';
import { HOUR } from '../../../shared/model/time.ts';

/**
 * Works out which rounds were due from the manual's rules, and which were taken from the model server's own record.
 * Of the product it reads only the log.
 */
export interface Witnessed {
  /** When the server was asked about it, and when it gave a forecast. Each is the start of an hour. */
  asked: number[];
  answered: number[];
  /** The log's lines about it. */
  lines: Activity[];
}

export interface Tally {
  due: number;
  taken: number;
  reported: number;
  /** Neither taken nor reported. */
  silent: string[];
}

interface Slot {
  at: number;
  isTaken: boolean;
  /** A line that says only that a round was dropped must come in this span. */
  until: number;
}

const NAMED = /Missed (\d+) (?:round|challenge)s?, due (?:at|from) (.+? UTC)(?: to (.+ UTC))?\.$/;
/** Waiting moves the product's clock on within the hour. */
const SLACK = HOUR / 2;

/** Each slot must be taken, or have a report of its own. A report that names a time must be true. */
export function account(tally: Tally, name: string, slots: Slot[], lines: Activity[], leadMs = 0) {
  const dropped = lines.filter(({ kind }) => kind === 'dropped');
  const unnamed = dropped.filter(({ message }) => !NAMED.test(message)).map(({ at }) => Date.parse(at));
  const named = dropped.flatMap(({ message }) => {
    const [, count, from, to = from] = NAMED.exec(message) ?? [];
    if (!from) return [];
    const covered = slots.filter(({ at }) => at > Date.parse(from) - SLACK && at < Date.parse(to!) + SLACK);
    expect.soft(covered.filter(({ isTaken }) => !isTaken).length, `${name}: ${message}`).toBe(Number(count));
    return covered;
  });
  expect.soft(new Set(named).size, `${name} was reported twice`).toBe(named.length);
  for (const slot of slots) {
    tally.due++;
    const line = unnamed.findIndex((at) => at >= slot.at - leadMs && at <= slot.until);
    if (slot.isTaken) tally.taken++;
    else if (named.includes(slot) || (line >= 0 && unnamed.splice(line, 1))) tally.reported++;
    else tally.silent.push(`${name} at ${new Date(slot.at).toISOString()}`);
  }
}

/** A round falls at each of these hours before the close, from when the event joins until it really ends. */
export function horizonSlots(hours: number[], joined: number, close: number, end: number, { answered }: Witnessed) {
  const times = hours.map((before) => close - before * HOUR).filter((at) => at >= joined && at < end);
  return times.map((at, index) => {
    const next = times[index + 1] ?? end;
    return { at, next, isTaken: answered.some((one) => one >= at && one < next) };
  });
}

/** A round falls on joining, and halfway from each to the close. One that is late stands for the last that fell due. */
export function halfwaySlots(gapHours: number, joined: number, close: number, end: number, seen: Witnessed) {
  const after = (at: number) => ((close - at) / 2 >= gapHours * HOUR ? (at + close) / 2 : Infinity);
  const slots: { at: number; next: number; isTaken: boolean }[] = [];
  let at = joined;
  for (const round of [...new Set(seen.asked), Infinity]) {
    for (; at < end && after(at) <= round; at = after(at)) slots.push({ at, next: at, isTaken: false });
    if (round === Infinity) break;
    slots.push({ at: Math.min(at, round), next: round, isTaken: seen.answered.includes(round) });
    at = after(round);
  }
  return slots;
}
