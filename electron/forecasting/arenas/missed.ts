import { countOf } from '../../../shared/model/format.ts';
import { earliest, formatUtc, toMillis } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { closeOf } from '../../ledger/standing.ts';
import { getTemplate } from '../../questions/challenges/templates.ts';
import { readHealth } from '../../questions/venues/tracked.ts';
import { noteActivity } from './activity.ts';
import type { ArenaRow } from './store.ts';
import { type ArenaEventRow, endOf, plannedRounds, readArenaEvents } from './timing.ts';

function missedInWords(what: string, times: number[]): string | null {
  const [first, last] = [times[0], times.at(-1)];
  if (first === undefined || last === undefined) return null;
  const when = first === last ? `at ${formatUtc(first)}` : `from ${formatUtc(first)} to ${formatUtc(last)}`;
  return `Missed ${countOf(times.length, what)}, due ${when}.`;
}

function noteRounds(db: Writer, arena: ArenaRow, { key }: ArenaEventRow, times: number[], now: number): void {
  const message = missedInWords('round', times);
  if (message) noteActivity(db, arena.id, now, { kind: 'dropped', event: key, message });
}

function untaken(db: Reader, arena: ArenaRow, event: ArenaEventRow, until: number): number[] {
  const sql = 'SELECT max(taken_at) FROM arena_rounds WHERE arena = ? AND event = ?';
  const [last = null] = db.column<number | null>(sql, arena.id, event.key);
  return plannedRounds(arena.settings.rounds, event, last, until);
}

/** A round that is about to be taken stands for the last that fell due. Any before that are missed. */
export function notePassedOver(db: Writer, arena: ArenaRow, event: ArenaEventRow, takenAt: number, now: number): void {
  noteRounds(db, arena, event, untaken(db, arena, event, takenAt).slice(0, -1), now);
}

function stopOf(event: ArenaEventRow): number {
  return earliest(endOf(event), earliest(closeOf(event), event.settledAt)) ?? Infinity;
}

/** Until its end has passed, the venue may take a result back and reopen it. */
function phaseOf(event: ArenaEventRow, now: number): ArenaEventRow['phase'] {
  if (now < stopOf(event)) return 'open';
  return event.settledAt !== null && (endOf(event) ?? 0) <= now ? 'past' : 'ended';
}

/** It may have ended early, so what it missed is known only once its venue is back. */
function isOutOfReach(db: Reader, { key, isTracked }: ArenaEventRow): boolean {
  const { failing, lastError } = readHealth(db, key);
  return isTracked === 1 && failing && lastError?.failure === 'outage';
}

/** Notes the rounds that each event still lacked as it ended. A missed challenge is noted by `noteChallenges`. */
export async function noteEnded(ledger: Ledger, arena: ArenaRow): Promise<void> {
  const now = ledger.now();
  const changed = (db: Reader): ArenaEventRow[] =>
    readArenaEvents(db, arena).filter((event) => event.phase !== phaseOf(event, now) && !isOutOfReach(db, event));
  if (changed(ledger.db).length === 0) return;
  await ledger.write((tx) => {
    for (const event of changed(tx)) {
      const sql = 'UPDATE arena_events SET phase = ? WHERE arena = ? AND event = ?';
      tx.run(sql, phaseOf(event, now), arena.id, event.key);
      if (event.phase !== 'open' || event.frozen || !event.isTracked || arena.paused) continue;
      noteRounds(tx, arena, event, untaken(tx, arena, event, stopOf(event) - 1), now);
    }
  });
}

const LAST_OF_TEMPLATE = `SELECT next.template, next.scheduled_close AS deadline, last.scheduled_close AS before
  FROM events next JOIN events last USING (template) JOIN arena_events ON arena = ? AND event = last.key
  WHERE next.key = ? ORDER BY last.scheduled_close DESC LIMIT 1`;

/** Before a template's challenge joins: notes those since the last, which fell in downtime and so never came to be. */
export function noteUnpublished(db: Writer, arena: ArenaRow, challenge: string, now: number): void {
  const gap = db.get<{ template: string; deadline: number; before: number }>(LAST_OF_TEMPLATE, arena.id, challenge);
  if (!gap || !arena.settings.templates.includes(gap.template)) return;
  const template = getTemplate(gap.template);
  const after = (time: number): number => toMillis(template.next({ now: time, hasFredKey: false }).deadline);
  const times: number[] = [];
  for (let at = after(gap.before); at < Math.min(gap.deadline, after(now)); at = after(at)) times.push(at);
  const message = missedInWords('challenge', times);
  if (message) noteActivity(db, arena.id, now, { kind: 'dropped', message: `${template.name}: ${message}` });
}
