import type { ArenaSettings } from '../../../shared/contract/arenas.ts';
import type { Listing } from '../../../shared/contract/markets.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { DAY, earliest, HOUR, toMillis } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { searchable } from '../../ledger/queries/events.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { listCandidates } from '../../questions/venues/browse.ts';
import { asSyncError, concernsVenue } from '../../questions/venues/tracked.ts';
import { trackEvent } from '../../questions/venues/sync.ts';
import { enter, type NewActivity, noteActivity } from './activity.ts';
import { ifStillOn, type Turn } from './store.ts';
import { type ArenaEventRow, readArenaEvents, shortestLead, startOfDay, waitAfter } from './timing.ts';

/** 1 − 0.95 is not 0.05 in floating point. */
const PRICE_ROUNDING = 1e-9;

type Kind = Pick<Listing, 'category'> & { venue: string };

function categoryOf({ category }: Kind): string {
  return searchable(category ?? '');
}

/** Why an arena passes an event over, in words that follow a count, or null if it may add it. */
function reasonToPass(settings: ArenaSettings, event: Listing, now: number): string | null {
  const { categories, maxDaysToEnd, minVolume, nearCertain, rounds } = settings;
  const endsAt = earliest(toMillis(event.scheduledClose), toMillis(event.expectedEnd));
  const prices = event.markets.flatMap(({ price }) => price ?? []);
  if (categories.length > 0 && !categories.map(searchable).includes(categoryOf(event))) return 'in other categories';
  if (endsAt === null) return 'with no close';
  if (endsAt - now > maxDaysToEnd * DAY) return 'ending too late';
  if (endsAt - now <= shortestLead(rounds)) return 'ending too soon';
  if (prices.length === 0 || (event.volume ?? 0) < minVolume) return 'illiquid';
  return prices.every((price) => Math.max(price, 1 - price) >= nearCertain - PRICE_ROUNDING) ? 'near-certain' : null;
}

/**
 * The candidate of the category that the arena has least of, today and then among its open events. Venues take turns
 * in the same way, as their volumes are in different units. The most traded event comes first.
 */
function nextPick(candidates: Listing[], today: Kind[], open: Kind[]): Listing | undefined {
  const [categoriesToday, categoriesOpen] = [today, open].map((events) => Map.groupBy(events, categoryOf));
  const venuesToday = Map.groupBy(today, ({ venue }) => venue);
  const fewer = (groups: Map<string, Kind[]> | undefined, a: string, b: string): number =>
    (groups?.get(a)?.length ?? 0) - (groups?.get(b)?.length ?? 0);
  return candidates.toSorted(
    (a, b) =>
      fewer(categoriesToday, categoryOf(a), categoryOf(b)) ||
      fewer(categoriesOpen, categoryOf(a), categoryOf(b)) ||
      fewer(venuesToday, a.venue, b.venue) ||
      (b.volume ?? 0) - (a.volume ?? 0),
  )[0];
}

/** How long an arena that found too few events waits before it looks again. */
const LOOK_AGAIN = 3 * HOUR;

interface Intake extends Turn {
  today: Kind[];
  open: Kind[];
  faults: NewActivity[];
}

function kindOf({ key, category }: ArenaEventRow): Kind {
  return { category, venue: splitEventKey(key).namespace };
}

async function listings({ deps, arena, signal, faults }: Intake): Promise<Listing[]> {
  const { query, categories, maxDaysToEnd } = arena.settings;
  const wanted = { query, categories, endsBy: deps.ledger.now() + maxDaysToEnd * DAY, signal };
  const found: Listing[] = [];
  for (const venue of new Set(arena.settings.venues)) {
    try {
      found.push(...(await listCandidates(deps, venue, wanted)).candidates);
    } catch (error) {
      const message = `The events of ${VENUES[venue].name} could not be listed. ${asSyncError(error).message}`;
      faults.push({ kind: 'fault', message });
    }
  }
  return found;
}

/** Tracking comes first: after a kill between the two, the event is still a candidate, and is picked again. */
async function add({ deps, arena, signal, today, open }: Intake, event: Listing): Promise<void> {
  const { ledger } = deps;
  await trackEvent(deps, event.key, { takeRound: false, withHistory: false, signal });
  await ledger.write((tx) => {
    if (ifStillOn(tx, arena)) enter(tx, arena.id, event.key, ledger.now());
  });
  today.push(event);
  open.push(event);
}

async function addFrom(intake: Intake, eligible: Listing[]): Promise<void> {
  const { deps, arena, today, open, faults } = intake;
  let left = eligible;
  while (today.length < (ifStillOn(deps.ledger.db, arena)?.settings.eventsPerDay ?? 0)) {
    const pick = nextPick(left, today, open);
    if (!pick) return;
    left = left.filter((event) => event !== pick);
    try {
      await add(intake, pick);
    } catch (thrown) {
      const error = asSyncError(thrown);
      faults.push({ kind: 'fault', message: `"${pick.title}" could not be added. ${error.message}` });
      if (concernsVenue(error)) left = left.filter(({ venue }) => venue !== pick.venue);
    }
  }
}

function shortfall({ arena, today }: Intake, reasons: string[]): NewActivity {
  const commonestFirst = [...Map.groupBy(reasons, String)].sort(([, a], [, b]) => b.length - a.length);
  const counts = commonestFirst.map(([reason, all]) => `${formatCount(all.length)} ${reason}`);
  const why = counts.length > 0 ? `Passed over: ${counts.join(', ')}.` : 'The venues list no other event.';
  return {
    kind: 'note',
    message: `Found ${today.length} of ${countOf(arena.settings.eventsPerDay, 'event')} today. ${why}`,
  };
}

/** Adds what is left of today's events, if it is time to look. */
export async function addEvents(turn: Turn): Promise<void> {
  const { deps, arena } = turn;
  const { ledger } = deps;
  const now = ledger.now();
  if (now < arena.intakeAt || arena.settings.venues.length === 0) return;
  const own = readArenaEvents(ledger.db, arena, 'all').filter(({ frozen }) => !frozen);
  const today = own.filter(({ addedAt }) => addedAt >= startOfDay(now)).map(kindOf);
  if (today.length >= arena.settings.eventsPerDay) return;
  const intake: Intake = { ...turn, today, open: own.filter((one) => isOpenAt(one, now)).map(kindOf), faults: [] };
  const known = new Set(own.map(({ key }) => key));
  const unknown = (await listings(intake)).filter(({ key }) => !known.has(key));
  const reasons = unknown.map((event) => reasonToPass(arena.settings, event, now));
  await addFrom(
    intake,
    unknown.filter((_, index) => reasons[index] === null),
  );
  const hasFailed = intake.faults.length > 0;
  const isShort = today.length < arena.settings.eventsPerDay && !hasFailed;
  const passed = reasons.filter((reason) => reason !== null);
  await ledger.write((tx) => {
    // Filters that were edited meanwhile get their own look at once.
    if (JSON.stringify(ifStillOn(tx, arena)?.settings) !== JSON.stringify(arena.settings)) return;
    const at = ledger.now();
    for (const line of isShort ? [shortfall(intake, passed)] : intake.faults) noteActivity(tx, arena.id, at, line);
    tx.run(
      'UPDATE arenas SET intake_at = ?, intake_setbacks = ? WHERE id = ?',
      Math.min(at + (hasFailed ? waitAfter(arena.intakeSetbacks) : LOOK_AGAIN), startOfDay(now) + DAY),
      hasFailed ? arena.intakeSetbacks + 1 : 0,
      arena.id,
    );
  });
}
