import { z } from 'zod';
import { isAgentsQuestion } from '../../shared/model/event-key.ts';
import { type EventRow, getEvent } from './queries/events.ts';
import { withLinked } from './queries/links.ts';
import { readSetting, type Setting } from './settings.ts';
import type { Reader, Writer } from './sql.ts';

/** While it is on, the prices and forecasts of open events stay hidden until the user reveals them. */
export const blindMode: Setting<boolean> = { name: 'blindMode', schema: z.boolean(), initial: false };

export function wasSeen(db: Reader, eventKey: string): boolean {
  return db.get('SELECT 1 FROM seen WHERE event = ?', eventKey) !== undefined;
}

export function noteSeen(db: Writer, eventKey: string): void {
  db.run('INSERT OR IGNORE INTO seen VALUES (?)', eventKey);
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
  if (!readSetting(db, blindMode)) return false;
  return !wasSeen(db, eventKey) || seenTogether(db, [eventKey]).some((one) => isUnseen(db, one));
}

/** The same for an event of the ledger. A sealed one is hidden until its deadline, in blind mode or not. */
export function isHiddenAt(db: Reader, event: EventRow, now: number): boolean {
  // Nobody competes on an agent's own question.
  if (isAgentsQuestion(event)) return false;
  if (event.sealed) return now < (event.scheduledClose ?? Number.POSITIVE_INFINITY) && !wasSeen(db, event.key);
  // A closed event can reopen, so only a resolved one is past being forecast blind.
  return event.settledAt === null && isHidden(db, event.key);
}
