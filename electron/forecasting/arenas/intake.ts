import type { Listing } from '../../../shared/contract/markets.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { DAY, HOUR } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { listCandidates } from '../../questions/venues/browse.ts';
import { asSyncError, concernsVenue } from '../../questions/venues/tracked.ts';
import { trackEvent } from '../../questions/venues/sync.ts';
import { type Happening, noteActivity } from './activity.ts';
import { type Kind, nextPick, reasonToPass } from './choose.ts';
import { type Entrant, readEntrants } from './entrants.ts';
import { ifStillOn, type Turn } from './store.ts';
import { startOfDay, waitAfter } from './timing.ts';

/** How long an arena that found too few events waits before it looks again. */
const LOOK_AGAIN = 3 * HOUR;

interface Intake extends Turn {
  today: Kind[];
  open: Kind[];
  faults: Happening[];
}

function kindOf({ key, category }: Entrant): Kind {
  return { category, venue: splitEventKey(key).namespace };
}

async function listings({ deps, arena, signal, faults }: Intake): Promise<Listing[]> {
  const found: Listing[] = [];
  for (const venue of new Set(arena.settings.venues)) {
    try {
      const search = { query: arena.settings.query, signal };
      found.push(...(await listCandidates(deps, venue, search)).candidates);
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
    if (!ifStillOn(tx, arena)) return;
    tx.run('INSERT INTO arena_events (arena, event, added_at) VALUES (?, ?, ?)', arena.id, event.key, ledger.now());
    noteActivity(tx, arena.id, ledger.now(), { kind: 'added', event: event.key, message: 'Added.' });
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

function shortfall({ arena, today }: Intake, reasons: string[]): Happening {
  const counts = Array.from(Map.groupBy(reasons, String), ([reason, all]) => `${formatCount(all.length)} ${reason}`);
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
  if (now < arena.intakeAt) return;
  const entrants = readEntrants(ledger.db, arena);
  const today = entrants.filter(({ addedAt }) => addedAt >= startOfDay(now)).map(kindOf);
  if (today.length >= arena.settings.eventsPerDay) return;
  const intake: Intake = { ...turn, today, open: entrants.filter((one) => isOpenAt(one, now)).map(kindOf), faults: [] };
  const known = new Set(entrants.map(({ key }) => key));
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
