import { setImmediate } from 'node:timers/promises';
import type { SyncError, SyncResult, VenueId } from '../../../shared/contract/markets.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { required } from '../../../shared/model/errors.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { expectedEndOf, type VenueEvent } from '../../../shared/venues/venue.ts';
import { batches } from '../../../shared/venues/wire.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { currentQuotes } from '../../ledger/queries/quotes.ts';
import { noteVenueTags } from '../../ledger/queries/tags.ts';
import { statusOf } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Held, heldMarkets, updateBooks } from './books.ts';
import { dueForHistory, updateHistory } from './history.ts';
import { pollPrices } from './poll.ts';
import { type Recorded, recordEvent, storedMarkets } from './record.ts';
import {
  asSyncError,
  concernsVenue,
  listTracked,
  noteError,
  noteSuccess,
  readHealth,
  trackedKey,
  watchingVenue,
} from './tracked.ts';
import { type Address, addressOf, keyOf, resolveLink, type VenueCall, venueCall } from './venues.ts';

/** After this many failures in a row, a venue's other events are not tried. One alone may be that event's own. */
const FAILURES_TO_GIVE_UP = 3;

/** A commit costs more than recording an event, and many events would hold up the window's main thread. */
const EVENTS_PER_WRITE = 10;

interface SyncOptions {
  /** False checks the rule and the result alone. True unless given. */
  takeRound?: boolean;
  /** True unless given. */
  withHistory?: boolean;
  signal?: AbortSignal;
}

function resultFor(ledger: Ledger, key: string, found: Partial<SyncResult> = {}): SyncResult {
  const [event, now] = [getEvent(ledger.db, key), ledger.now()];
  const pricedAt = toInstant(currentQuotes(ledger.db, [event.seq], now).get(event.seq)?.takenAt ?? null);
  const unchanged = { changes: [], differences: [], round: null, warnings: [], error: null };
  return { event: key, title: event.title, status: statusOf(event, now), ...unchanged, pricedAt, ...found };
}

function fetchEvent(call: VenueCall, address: Address): Promise<VenueEvent> {
  return VENUES[address.venue].fetchEvent(call, address.id, storedMarkets(call.deps.ledger.db, address));
}

/** Null where a later statement is on record already. */
function record(
  ledger: Ledger,
  tx: Transaction,
  event: VenueEvent,
  { takeRound = true }: SyncOptions,
): Recorded | null {
  const key = keyOf(event);
  // Another sync may have stored a later statement while this one waited, and this one would seem to undo it.
  const storedAt = toMillis(readHealth(tx, key).lastSuccessAt) ?? 0;
  if (storedAt > event.fetchedAt && storedAt <= ledger.now()) return null;
  const added = recordEvent(tx, () => ledger.stamp(), event, takeRound);
  if (event.tags) noteVenueTags(tx, key, event.tags);
  tx.run('UPDATE tracked SET expected_end = ? WHERE event = ?', expectedEndOf(event), key);
  for (const subject of [key, event.venue]) noteSuccess(tx, subject, event.fetchedAt);
  return added;
}

interface Stored {
  event: VenueEvent;
  recorded: Recorded | null;
}

/** Brings the held markets' books and the price history of what has been recorded up to date, and says what the sync found. */
async function conclude(
  call: VenueCall,
  { event, recorded }: Stored,
  held: Held,
  withHistory = true,
): Promise<SyncResult> {
  const warnings = [...(recorded?.warnings ?? [])];
  try {
    warnings.push(...(await updateBooks(call, event, held)));
    if (withHistory) warnings.push(...(await updateHistory(call, event)));
  } catch (error) {
    // What is recorded must be reported, so cancelling only cuts these short.
    if (!call.signal?.aborted) throw error;
  }
  return resultFor(call.deps.ledger, keyOf(event), { ...recorded, warnings });
}

/** Tracks the event that a link or key names, and syncs it. It throws where the venue fails, and tracks nothing. */
export async function trackEvent(deps: Dependencies, link: string, options: SyncOptions = {}): Promise<SyncResult> {
  const call = venueCall(deps, options.signal);
  const address = await resolveLink(call, link);
  const event = await watchingVenue(deps.ledger, address.venue, fetchEvent(call, address));
  const recorded = await deps.ledger.write((tx) => {
    tx.run('INSERT OR IGNORE INTO tracked VALUES (?, ?, NULL)', keyOf(event), event.fetchedAt);
    return record(deps.ledger, tx, event, options);
  });
  return conclude(call, { event, recorded }, heldMarkets(deps.ledger.db), options.withHistory);
}

async function failed({ ledger }: Dependencies, addresses: Address[], error: SyncError): Promise<SyncResult[]> {
  const venues = concernsVenue(error) ? addresses.map(({ venue }) => venue) : [];
  await ledger.write((tx) => {
    for (const subject of new Set([...addresses.map(keyOf), ...venues])) noteError(tx, subject, ledger.now(), error);
  });
  return addresses.map((address) => resultFor(ledger, keyOf(address), { error }));
}

/** One venue's part of a sync. */
interface Pass {
  call: VenueCall;
  venue: VenueId;
  options: SyncOptions;
  /** The keys of the events whose history is fetched too. */
  histories: Set<string>;
  held: Held;
  /** The venue's latest failures in a row. */
  failures: SyncError[];
  begin(address: Address): void;
  finish(results: SyncResult[]): void;
}

function noteFailure(pass: Pass, error: SyncError | null, isBatch = false): void {
  // Events can be refused one by one, so a refusal counts only once a batch has failed.
  const counts = error && (error.failure === 'outage' || (concernsVenue(error) && (isBatch || pass.failures[0])));
  pass.failures = counts ? [...pass.failures, error] : [];
}

function store({ call, options }: Pick<Pass, 'call' | 'options'>, events: VenueEvent[]): Promise<Stored[]> {
  const { ledger } = call.deps;
  return ledger.write((tx) => events.map((event) => ({ event, recorded: record(ledger, tx, event, options) })));
}

/** By id. What a batch leaves out or fails on is tried by itself, which also finds the event that is at fault. */
async function storeBatch(pass: Pass, addresses: Address[]): Promise<Map<string, Stored>> {
  const { call, venue } = pass;
  const { eventBatch } = VENUES[venue];
  const stored = new Map<string, Stored>();
  if (!eventBatch || addresses.length === 1) return stored;
  try {
    const asked = new Map(addresses.map((address) => [address.id, storedMarkets(call.deps.ledger.db, address)]));
    const readable = (await eventBatch.fetch(call, asked)).filter(({ markets }) => markets.length > 0);
    for (const events of batches([...new Map(readable.map((one) => [one.id, one])).values()], EVENTS_PER_WRITE)) {
      for (const one of await store(pass, events)) stored.set(one.event.id, one);
      await setImmediate();
    }
  } catch (error) {
    noteFailure(pass, asSyncError(error), true);
  }
  return stored;
}

async function syncOne(pass: Pass, address: Address, inBatch: Stored | undefined): Promise<void> {
  const { call, histories } = pass;
  pass.begin(address);
  try {
    const [stored] = inBatch ? [inBatch] : await store(pass, [await fetchEvent(call, address)]);
    pass.finish([await conclude(call, required(stored, 'event'), pass.held, histories.has(keyOf(address)))]);
    noteFailure(pass, null);
  } catch (thrown) {
    const error = asSyncError(thrown);
    pass.finish(await failed(call.deps, [address], error));
    noteFailure(pass, error);
  }
}

async function syncVenue(pass: Pass, addresses: Address[]): Promise<void> {
  const { call, venue } = pass;
  const left = new Set(addresses);
  for (const batch of batches(addresses, VENUES[venue].eventBatch?.size ?? 1)) {
    const stored = await storeBatch(pass, batch);
    // What is stored goes first, so that giving up on the rest cannot mark it as failed.
    for (const address of batch.toSorted((a, b) => Number(stored.has(b.id)) - Number(stored.has(a.id)))) {
      call.signal?.throwIfAborted();
      await syncOne(pass, address, stored.get(address.id));
      left.delete(address);
      const last = pass.failures[FAILURES_TO_GIVE_UP - 1];
      if (last) return pass.finish(await failed(call.deps, [...left], last));
    }
  }
}

interface ManyOptions extends SyncOptions {
  events?: string[];
  /** For the scheduler. Where a venue's batches hold only prices, its events' rules are read in turn. */
  isRoutine?: boolean;
  report?: ReportProgress;
}

/** Syncs a tracked event's rule, quotes and result, and returns what its venue said. A failure of the venue is thrown. */
export async function refetchEvent(call: VenueCall, address: Address): Promise<VenueEvent> {
  try {
    const event = await fetchEvent(call, address);
    await store({ call, options: { takeRound: false } }, [event]);
    return event;
  } catch (error) {
    await failed(call.deps, [address], asSyncError(error));
    throw error;
  }
}

/** Syncs the named events, or else every tracked one that is still checked. Venues go side by side. */
export async function syncEvents(
  deps: Dependencies,
  { events, report, isRoutine, ...options }: ManyOptions = {},
): Promise<SyncResult[]> {
  const { ledger } = deps;
  const names = events ?? listTracked(deps).flatMap(({ event, nextCheckAt }) => (nextCheckAt === null ? [] : [event]));
  const keys = [...new Set(names.map((name) => trackedKey(ledger.db, name)))];
  const addresses = keys.map((key) => required(addressOf(key), `venue of ${key}`));
  const call = venueCall(deps, options.signal);
  const held = heldMarkets(ledger.db);
  const results = new Map<string, SyncResult>();
  const begin: Pass['begin'] = (address) =>
    report?.({ stage: `Syncing ${keyOf(address)}`, done: results.size, total: keys.length });
  const finish: Pass['finish'] = (found) => found.forEach((result) => results.set(result.event, result));
  const run = async ([venue, own]: [VenueId, Address[]]): Promise<void> => {
    const unheld = own.filter((address) => !held.has(keyOf(address)));
    if (isRoutine) finish((await pollPrices(call, venue, unheld)).map((key) => resultFor(ledger, key)));
    const left = own.filter((address) => !results.has(keyOf(address)));
    const histories = dueForHistory(ledger.db, options.withHistory === false ? [] : left.map(keyOf));
    await syncVenue({ call, venue, options, histories, held, failures: [], begin, finish }, left);
  };
  // Every venue is waited for, so that none still writes after this has thrown.
  const ends = await Promise.allSettled([...Map.groupBy(addresses, ({ venue }) => venue)].map(run));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
  return keys.flatMap((key) => results.get(key) ?? []);
}

/** Brings one tracked event up to date. A failure of its venue is in the result, and is not thrown. */
export async function syncEvent(deps: Dependencies, name: string, options: SyncOptions = {}): Promise<SyncResult> {
  const [result] = await syncEvents(deps, { ...options, events: [name] });
  return required(result, 'result');
}
