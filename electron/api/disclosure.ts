import { ORPCError } from '@orpc/server';
import type { Access } from '../../shared/contract/route.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findEvent } from '../ledger/queries/events.ts';
import { isBlindMode, isHidden, isHiddenAt, noteSeen, seenTogether, wasSeen } from '../ledger/seen.ts';
import { isOwner } from '../ledger/teammates.ts';
import type { Call, Disclosed } from '../platform/routes.ts';

function refuseHidden(ledger: Ledger, key: string): void {
  const event = findEvent(ledger.db, key);
  if (!(event ? isHiddenAt(ledger.db, event, ledger.now()) : isHidden(ledger.db, key))) return;
  const name = `"${event?.title ?? key}"`;
  const message = event?.sealed
    ? `The answers to ${name} are sealed until its deadline.${isOwner(ledger.db) ? ' Unseal it to see this.' : ''}`
    : `This would show what blind mode hides of ${name}. Reveal the event first, or turn blind mode off.`;
  throw new ORPCError('HIDDEN', { status: 423, message, data: { event: key, isSealed: Boolean(event?.sealed) } });
}

/** A venue's listing need not be in the ledger. A resolved event is past being forecast blind, unless it is still sealed. */
function notYetSeen(ledger: Ledger, keys: string[]): string[] {
  const { db } = ledger;
  const isOpen = (key: string): boolean => {
    const event = findEvent(db, key);
    return event?.settledAt === null && !event.sealed;
  };
  const linked = seenTogether(db, keys.filter(isOpen));
  return [...new Set([...keys, ...linked.map(({ key }) => key)])].filter((key) => {
    const event = findEvent(db, key);
    return event && event.settledAt !== null ? isHiddenAt(db, event, ledger.now()) : !wasSeen(db, key);
  });
}

async function markSeen(ledger: Ledger, keys: string[]): Promise<void> {
  // Where nothing can be noted, nothing is, unless the user asks to see what blind mode hides.
  if (keys.length === 0 || ledger.isBundle || (ledger.isReadOnly && !isBlindMode(ledger.db))) return;
  await ledger.write((tx) => {
    for (const key of keys) noteSeen(tx, key);
  });
}

/** The one place where blindness ends: a result leaves only once the events that it shows are noted as seen. */
export async function disclose({ deps, host }: Call<unknown>, { discloses }: Access, reply: unknown): Promise<unknown> {
  if (discloses === 'nothing') return reply;
  const { events, result } = reply as Disclosed<unknown>;
  // What is seen in a bundle was noted in the user's own workspace on opening it.
  const { ledger } = deps.ledger.isBundle && discloses === 'hidden events' ? (host.own?.() ?? deps) : deps;
  const unseen = notYetSeen(ledger, events);
  if (discloses === 'events' && !ledger.isBundle) for (const key of unseen) refuseHidden(ledger, key);
  // Only an owner breaks a seal.
  if (!isOwner(ledger.db)) for (const key of events) if (findEvent(ledger.db, key)?.sealed) refuseHidden(ledger, key);
  await markSeen(ledger, unseen);
  return typeof result === 'function' ? (result as () => unknown)() : result;
}
