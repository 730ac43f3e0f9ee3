import type { SyncResult } from '../../../shared/contract/markets.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { type EventTerms, eventTerms } from '../../../shared/model/question.ts';
import { changesBetween } from '../../../shared/model/rule-change.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { expectedEndOf, statusAtVenue, type VenueEvent } from '../../../shared/venues/venue.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { findEvent, getEvent } from '../../ledger/queries/events.ts';
import { findRound, roundsOf } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { recordCheck } from './checks.ts';
import { noteQuotes } from './quotes.ts';
import {
  byMarket,
  overruledMarkets,
  type Settlement,
  settlementChanges,
  settlementFor,
  UNSETTLED,
} from './settlement.ts';
import { type Joined, joinMarkets, termsFor } from './terms.ts';
import { type Address, keyOf, venueOf } from './venues.ts';

type Version = Entry<'question' | 'amendment'>;
export type Recorded = Pick<SyncResult, 'changes' | 'differences' | 'round' | 'warnings'>;

const termsAlone = eventTerms.strip();

interface Recording {
  tx: Transaction;
  stamp: () => Stamp;
  event: VenueEvent;
  joined: Joined;
  result: Recorded;
}

export function currentVersion(db: Reader, key: string): Version | undefined {
  const row = findEvent(db, key);
  return row && readVersion(db, row.version);
}

/** The ids of an event's markets on record. */
export function storedMarkets(db: Reader, address: Address): string[] {
  return currentVersion(db, keyOf(address))?.body.markets.map(({ id }) => id) ?? [];
}

function recordVersion({ tx, stamp, event, joined, result }: Recording, current: Version | undefined): Version {
  // A file words a rule in its own way. Once the event is over, the venue's wording is no change of rule.
  if (current && !current.body.written && statusAtVenue(event) !== 'open') return current;
  const stored: EventTerms | undefined = current && termsAlone.parse(current.body);
  const terms = termsFor(event, joined, stored);
  if (!current || !stored) {
    result.changes.push('added');
    return readVersion(tx, tx.append('question', { ...terms, written: stamp() }).seq);
  }
  if (canonicalJson(terms) === canonicalJson(stored)) return current;
  result.changes.push('amended');
  result.differences = changesBetween(stored, terms);
  return readVersion(tx, tx.append('amendment', { ...terms, amends: current.id, written: stamp() }).seq);
}

function warnOfOverruled({ event, joined, result }: Recording, { outcomes }: Settlement): void {
  for (const { market, result: own } of outcomes) {
    const { terms, finalResult } = joined.get(market) ?? {};
    if (!terms || !finalResult || finalResult.result === own) continue;
    result.warnings.push(
      `${venueOf(event).name} resolves "${terms.label}" as ${finalResult.result}. Your own resolution, ${own}, stands.`,
    );
  }
}

function recordSettlement({ tx, stamp, event, joined, result }: Recording, version: Version): Settlement {
  const { seq, resolution } = getEvent(tx, version.body.event);
  const standing = resolution === null ? null : readEntry(tx, resolution, 'resolution');
  const { outcomes, closedAt, knownAt } = standing?.body ?? UNSETTLED;
  const before = { outcomes, closedAt, knownAt };
  const after = settlementFor(
    event,
    version.body.markets,
    joined,
    standing?.body ?? UNSETTLED,
    overruledMarkets(tx, seq),
  );
  const changes = settlementChanges(before, after, version.body.markets);
  const spelled = (one: Settlement): string => canonicalJson({ ...one, outcomes: Object.fromEntries(byMarket(one)) });
  if (spelled(before) === spelled(after)) return after;
  const reason = changes.map((change) => change.reason).join(' ') || 'The venue gives other times or payouts.';
  tx.append('resolution', {
    ...after,
    question: version.id,
    evidence: tx.putBlob(JSON.stringify(event.raw), 'public'),
    replaces: standing ? { id: standing.id, reason } : undefined,
    written: stamp(),
  });
  result.changes.push(...changes.map(({ change }) => change));
  return after;
}

function settle(recording: Recording, version: Version): Settlement {
  const { tx, stamp, event, joined } = recording;
  const settlement = recordSettlement(recording, version);
  warnOfOverruled(recording, settlement);
  recordCheck(tx, stamp, version, joined, event.fetchedAt);
  return settlement;
}

function recordRound({ tx, stamp, event, joined, result }: Recording, version: Version, settlement: Settlement): void {
  const row = getEvent(tx, version.body.event);
  const final = new Set(settlement.outcomes.map(({ market }) => market));
  const ids = version.body.markets.map(({ id }) => id);
  const quotes = ids.flatMap((id) => {
    const market = joined.get(id);
    return market?.state === 'open' ? [{ market: id, ...market.prices }] : [];
  });
  if (statusAtVenue(event) !== 'open' || findRound(tx, row.seq, event.fetchedAt)) return;
  if (quotes.length === 0 || !isOpenAt(row, event.fetchedAt)) {
    const why = quotes.length === 0 ? 'no market is trading' : 'its scheduled close has passed';
    result.warnings.push(`No round was taken, as ${why}.`);
    return;
  }
  // A record that was set aside may well be trading: it is asked about, with no price.
  const closed = ids.filter(
    (id) => joined.get(id)?.state !== 'open' && (final.has(id) || !event.setAside.includes(id)),
  );
  const previous = roundsOf(tx, row.seq).findLast(({ context }) => context !== null)?.context;
  const round = tx.append('round', {
    question: version.id,
    takenAt: toInstant(event.fetchedAt),
    quotes,
    closed: closed.length > 0 ? closed : undefined,
    expectedEnd: toInstant(expectedEndOf(event)) ?? undefined,
    written: stamp(),
  });
  const sources = previous ? readEntry(tx, previous, 'context').body.sources : [];
  tx.append('context', { round: round.id, sources, written: stamp() });
  result.round = round.seq;
}

/** Appends only what the venue says of the result, under terms that stay as they are. Returns warnings. */
export function recordResult(tx: Transaction, stamp: () => Stamp, event: VenueEvent, version: Version): string[] {
  const result: Recorded = { changes: [], differences: [], round: null, warnings: [] };
  settle({ tx, stamp, event, joined: joinMarkets(event, version.body.markets), result }, version);
  return result.warnings;
}

/** Appends whatever the venue's statement adds to the ledger. An unchanged event adds its round alone. */
export function recordEvent(tx: Transaction, stamp: () => Stamp, event: VenueEvent, takeRound: boolean): Recorded {
  const current = currentVersion(tx, keyOf(event));
  const { name } = venueOf(event);
  if (event.markets.length === 0) {
    throw new UserError([`${name} lists no readable market for "${event.title}".`, ...event.warnings].join(' '));
  }
  const joined = joinMarkets(event, current?.body.markets ?? []);
  const result: Recorded = { changes: [], differences: [], round: null, warnings: [...event.warnings] };
  const recording = { tx, stamp, event, joined, result };
  const version = recordVersion(recording, current);
  const settlement = settle(recording, version);
  const accounted = new Set([...joined.keys(), ...event.setAside, ...settlement.outcomes.map(({ market }) => market)]);
  for (const { id, label } of version.body.markets) {
    if (!accounted.has(id)) result.warnings.push(`${name} no longer lists "${label}", which stays on record.`);
  }
  const trading = [...joined].filter(([, { state }]) => state === 'open');
  const prices = new Map(trading.map(([id, market]) => [id, market.prices]));
  if (prices.size > 0) noteQuotes(tx, keyOf(event), event.fetchedAt, prices);
  if (takeRound) recordRound(recording, version, settlement);
  return result;
}
