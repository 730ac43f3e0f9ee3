import { z } from 'zod';
import { isAgentsQuestion } from '../../shared/model/event-key.ts';
import { toMillis } from '../../shared/model/time.ts';
import { readEntry } from './entries.ts';
import { type EventRow, getEvent } from './queries/events.ts';
import { withLinked } from './queries/links.ts';
import { readSetting, type Setting } from './settings.ts';
import type { Reader, Writer } from './sql.ts';
import { isOwner } from './teammates.ts';

/** While it is on, the prices and forecasts of open events stay hidden until the user reveals them. */
export function blindModeOf(teammate: string | undefined): Setting<boolean> {
  return { name: teammate === undefined ? 'blindMode' : `blindMode ${teammate}`, schema: z.boolean(), initial: false };
}

/** A reader makes no forecast, and so has nothing to be blind for. */
export function isBlindMode(db: Reader): boolean {
  return db.teammate?.role !== 'reader' && readSetting(db, blindModeOf(db.teammate?.name));
}

/** Each teammate sees for themselves alone. */
export function wasSeen(db: Reader, eventKey: string): boolean {
  const row = db.teammate
    ? db.get('SELECT 1 FROM teammates_seen WHERE teammate = ? AND event = ?', db.teammate.name, eventKey)
    : db.get('SELECT 1 FROM seen WHERE event = ?', eventKey);
  return row !== undefined;
}

export function noteSeen(db: Writer, eventKey: string): void {
  if (db.teammate) db.run('INSERT OR IGNORE INTO teammates_seen VALUES (?, ?)', db.teammate.name, eventKey);
  else db.run('INSERT OR IGNORE INTO seen VALUES (?)', eventKey);
}

/** One that was cancelled before its deadline may be asked again, so its seal holds for good. */
function isSealedToTeam(db: Reader, { scheduledClose, resolution }: EventRow, now: number): boolean {
  const { cancelled, written } = resolution === null ? {} : readEntry(db, resolution, 'resolution').body;
  return (cancelled && written ? toMillis(written.at) : now) < (scheduledClose ?? Number.POSITIVE_INFINITY);
}

/** It is open, and its prices and forecasts have never been shown. */
export function isUnseen(db: Reader, { key, settledAt }: EventRow): boolean {
  return settledAt === null && !wasSeen(db, key);
}

/** Linked events, whose prices each give away the others', from any of these on. A seal is broken only by itself. */
export function seenTogether(db: Reader, keys: string[]): EventRow[] {
  return withLinked(db, keys)
    .map((seq) => getEvent(db, seq))
    .filter(({ sealed }) => !sealed);
}

/** Whether an open event's prices and forecasts must be left out of a reply. Linked events are revealed together. */
export function isHidden(db: Reader, eventKey: string): boolean {
  if (!isBlindMode(db)) return false;
  return !wasSeen(db, eventKey) || seenTogether(db, [eventKey]).some((one) => isUnseen(db, one));
}

/** The same for an event of the ledger. A sealed one is hidden until its deadline, in blind mode or not. */
export function isHiddenAt(db: Reader, event: EventRow, now: number): boolean {
  // Nobody competes on an agent's own question.
  if (isAgentsQuestion(event)) return false;
  if (event.sealed && !isOwner(db)) return isSealedToTeam(db, event, now);
  if (event.sealed) return now < (event.scheduledClose ?? Number.POSITIVE_INFINITY) && !wasSeen(db, event.key);
  // A closed event can reopen, so only a resolved one is past being forecast blind.
  return event.settledAt === null && isHidden(db, event.key);
}
