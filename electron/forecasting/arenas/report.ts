import type { Activity, Arena, ArenaEvent, ArenaReview } from '../../../shared/contract/arenas.ts';
import { required } from '../../../shared/model/errors.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import type { Reader } from '../../ledger/sql.ts';
import { statusOf } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { readHealth } from '../../questions/venues/tracked.ts';
import { budgetUsed, keptForChallenges } from '../calls/spend.ts';
import { readActivity } from './activity.ts';
import { reviewArena } from './review.ts';
import { siteFaults } from './sites.ts';
import { type ArenaRow, arenaNamed, budgetOf, readArenas } from './store.ts';
import { dueAt, type ArenaEventRow, endOf, readArenaEvents, startOfDay } from './timing.ts';

function describeEvent(db: Reader, arena: ArenaRow, event: ArenaEventRow, now: number): ArenaEvent {
  const due = dueAt(db, arena, event, now);
  const sql = 'SELECT count(*) AS rounds FROM arena_rounds WHERE arena = ? AND event = ?';
  return {
    event: event.key,
    title: event.title,
    category: event.category,
    status: statusOf(event, now),
    tracked: event.isTracked === 1,
    endsAt: toInstant(endOf(event)),
    rounds: required(db.get<{ rounds: number }>(sql, arena.id, event.key), 'count').rounds,
    nextRoundAt: due === null ? null : toInstant(Math.max(due, event.retryAt, event.frozen ? 0 : arena.spentUntil)),
    fault: due === null && !event.frozen ? null : event.fault,
  };
}

export function troubleOf(deps: Dependencies, arena: ArenaRow): ArenaReview {
  const { problems, warnings } = reviewArena(deps, arena.settings, arena);
  const outages = arena.settings.venues
    .map((venue) => readHealth(deps.ledger.db, venue))
    .flatMap(({ failing, lastError }) => (failing && lastError ? [lastError.message] : []));
  return {
    problems: [...problems, ...outages, ...siteFaults(deps.ledger.db, arena.settings.publish?.directory)],
    warnings,
  };
}

type Described = { arena: Arena; events: ArenaEvent[] };

function describe(deps: Dependencies, arena: ArenaRow): Described {
  const { db } = deps.ledger;
  const now = deps.ledger.now();
  const own = readArenaEvents(db, arena, 'all');
  const order = ({ nextRoundAt }: ArenaEvent): number => toMillis(nextRoundAt) ?? Number.MAX_SAFE_INTEGER;
  const events = own
    .map((event) => describeEvent(db, arena, event, now))
    .reverse()
    .sort((a, b) => order(a) - order(b));
  const sql = `SELECT count(*) AS forecasts FROM jobs
    WHERE state = 'done' AND run IN (SELECT run FROM arena_rounds WHERE arena = ?)`;
  return {
    events,
    arena: {
      name: arena.name,
      settings: arena.settings,
      paused: arena.paused,
      createdAt: toInstant(arena.createdAt),
      spentTodayUsd: budgetUsed(db, budgetOf(arena).name, now).usd,
      budgetSpentUntil: arena.spentUntil > now ? toInstant(arena.spentUntil) : null,
      addedToday: own.filter(({ addedAt, frozen }) => !frozen && addedAt >= startOfDay(now)).length,
      events: events.length,
      openEvents: events.filter(({ status }) => status === 'open').length,
      rounds: events.reduce((sum, { rounds }) => sum + rounds, 0),
      forecasts: required(db.get<{ forecasts: number }>(sql, arena.id), 'count').forecasts,
      nextRoundAt: arena.paused ? null : (events[0]?.nextRoundAt ?? null),
      keptForChallengesUsd: keptForChallenges(db, budgetOf(arena).name),
      ...troubleOf(deps, arena),
    },
  };
}

export function listArenas(deps: Dependencies): Arena[] {
  return deps.ledger.read((db) => readArenas(db).map((arena) => describe(deps, arena).arena));
}

export function showArena(deps: Dependencies, name: string): Described & { activity: Activity[] } {
  return deps.ledger.read((db) => {
    const arena = arenaNamed(db, name);
    return { ...describe(deps, arena), activity: readActivity(db, { arena: arena.id }) };
  });
}
