import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { publishRecurring } from '../../questions/challenges/publish.ts';
import { challengesWhere, OWN_CHALLENGES } from '../../questions/challenges/store.ts';
import { enter, noteActivity } from './activity.ts';
import { noteUnpublished } from './missed.ts';
import { type ArenaRow, ifStillOn, type Turn } from './store.ts';
import { takesChallenge } from './timing.ts';
import { arenasWith } from './tracking.ts';

const MISSED = 'Its deadline passed before the arena could ask.';

/** Publishes the next challenge of each of the arena's templates, and adds the open challenges that it takes. */
export async function addChallenges({ deps, arena }: Turn): Promise<void> {
  const { ledger } = deps;
  if (!arena.settings.challenges && arena.settings.templates.length === 0) return;
  const faults = await publishRecurring(deps, arena.settings.templates);
  const sql = `${OWN_CHALLENGES} AND resolution IS NULL AND scheduled_close > ?
    AND key NOT IN (SELECT event FROM arena_events WHERE arena = ?) ORDER BY scheduled_close`;
  const wanted = (db: Reader, current: ArenaRow | undefined): string[] =>
    challengesWhere(db, sql, ledger.now(), arena.id)
      .filter(({ terms }) => current && takesChallenge(current.settings, terms.template))
      .map(({ key }) => key);
  if (faults.length + wanted(ledger.db, arena).length === 0) return;
  await ledger.write((tx) => {
    for (const message of faults) noteActivity(tx, arena.id, ledger.now(), { kind: 'fault', message });
    for (const key of wanted(tx, ifStillOn(tx, arena))) {
      noteUnpublished(tx, arena, key, ledger.now());
      enter(tx, arena.id, key, ledger.now());
    }
  });
}

const UNASKED = `SELECT arena, event FROM arena_events own JOIN events ON key = event
  WHERE frozen AND fault IS NULL AND scheduled_close <= ? AND coalesce(settled_at, scheduled_close) >= scheduled_close
    AND NOT EXISTS (SELECT 1 FROM arena_rounds WHERE arena = own.arena AND event = own.event AND step != 'lapsed')`;

const ENDED = `SELECT DISTINCT event, body ->> 'cancelled' AS isCancelled
  FROM arena_events JOIN events ON key = event JOIN entries ON entries.seq = resolution
  WHERE frozen AND event NOT IN (SELECT event FROM announced)`;

/** Notes once that a challenge was missed, and once that it has ended. Its own service settles it and tells the user. */
export async function noteChallenges(ledger: Ledger): Promise<void> {
  const now = ledger.now();
  if (!ledger.db.get(UNASKED, now) && !ledger.db.get(ENDED)) return;
  await ledger.write((tx) => {
    for (const { arena, event } of tx.all<{ arena: number; event: string }>(UNASKED, now)) {
      tx.run('UPDATE arena_events SET fault = ? WHERE arena = ? AND event = ?', MISSED, arena, event);
      noteActivity(tx, arena, now, { kind: 'dropped', event, message: MISSED });
    }
    for (const { event, isCancelled } of tx.all<{ event: string; isCancelled: number | null }>(ENDED)) {
      tx.run('INSERT INTO announced VALUES (?, NULL)', event);
      const message = isCancelled ? 'Cancelled.' : 'Settled.';
      for (const arena of arenasWith(tx, event)) noteActivity(tx, arena, now, { kind: 'change', event, message });
    }
  });
}
