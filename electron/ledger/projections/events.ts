import type { Entry } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { AGENTS_QUESTIONS, isOfVenue, isOwnQuestion, splitEventKey } from '../../../shared/model/event-key.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { findEvent, searchable, slotsById } from '../queries/events.ts';
import { packVector } from '../vectors.ts';
import { checkVersion } from './policy.ts';
import { settleEvent } from './resolutions.ts';
import { maySupersede, referToVersion, signerAt, slotsAt, type Target } from './target.ts';

/** A merged version becomes the current one only by carrying on from another merged one. */
function becomesCurrent(target: Target, { seq, body }: Entry<'question' | 'amendment'>, current: number): boolean {
  const signer = signerAt(target, seq);
  if (signer === target.author || signer === signerAt(target, current)) return true;
  return maySupersede(target, seq, current) && 'amends' in body && referToVersion(target, body.amends).seq === current;
}

export function makeCurrent(target: Target, { seq, body }: Entry<'question' | 'amendment'>, event: number): void {
  const { collection, outsideId } = splitEventKey(body.event);
  const words = [body.title, outsideId, body.category ?? '', ...body.markets.map(({ label }) => label)];
  target.db.run(
    `INSERT INTO events (seq, key, collection, version, title, category, cluster, scheduled_close, slots, search,
       shape, frozen, sealed, is_private, settles_at, template, period, asked_by, first_close, umpire, outcomes, final_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, x'', x'')
     ON CONFLICT (seq) DO UPDATE SET version = excluded.version, title = excluded.title, category = excluded.category,
       cluster = excluded.cluster, scheduled_close = excluded.scheduled_close, slots = excluded.slots, search = excluded.search,
       is_private = excluded.is_private, settles_at = excluded.settles_at, template = excluded.template, period = excluded.period,
       first_close = coalesce(first_close, excluded.first_close)`,
    event,
    body.event,
    body.askedBy ? AGENTS_QUESTIONS : collection,
    seq,
    body.title,
    body.category ?? null,
    body.cluster ?? null,
    toMillis(body.scheduledClose),
    JSON.stringify([...slotsAt(target, event).keys()]),
    searchable(words.join('\n')),
    body.rule?.shape ?? 'markets',
    Number(body.policy?.frozen === true),
    Number(body.policy?.sealed === true),
    Number(body.policy?.private === true),
    toMillis(body.resolver?.settlesAt),
    body.template ?? null,
    body.resolver?.period ?? null,
    body.askedBy ?? null,
    toMillis(body.scheduledClose),
    body.written && isOfVenue(body.event) ? 'venue' : isOwnQuestion(body.event) ? 'person' : 'file',
  );
}

export function projectVersion(target: Target, entry: Entry<'question' | 'amendment'>): void {
  const { seq, body } = entry;
  const { db } = target;
  const held = findEvent(db, body.event);
  const event = held?.seq ?? seq;
  checkVersion(entry, held);
  if ('amends' in body && referToVersion(target, body.amends).event !== event) {
    throw new UserError(`An amendment of ${body.event} cannot follow a version of another event.`);
  }

  const slots = slotsById(db, event);
  const ownSlots = Float64Array.from(body.markets, ({ id }) => {
    const slot = slots.get(id) ?? slots.size;
    slots.set(id, slot);
    return slot;
  });
  target.memo.slots.clear();
  target.memo.slots.set(event, slots);

  db.run('INSERT INTO versions VALUES (?, ?, ?)', seq, event, packVector(ownSlots));
  if (!held || becomesCurrent(target, entry, held.version)) makeCurrent(target, entry, event);
  else db.run('UPDATE events SET slots = ? WHERE seq = ?', JSON.stringify([...slots.keys()]), event);
  if (body.policy?.private) db.run('UPDATE events SET was_private = 1 WHERE seq = ?', event);
  if (body.policy?.frozen) {
    db.run(
      "INSERT INTO rounds VALUES (?, ?, ?, ?, NULL, x'', x'', x'', NULL, NULL)",
      seq,
      event,
      toMillis(body.written?.at),
      seq,
    );
    db.run('INSERT INTO round_entries VALUES (?, ?, ?)', seq, seq, seq);
  }
  if (event !== seq) settleEvent(target, event, seq);
}
