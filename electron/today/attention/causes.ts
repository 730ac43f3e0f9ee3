import { statfsSync } from 'node:fs';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import { countOf, formatBytes, formatUsd } from '../../../shared/model/format.ts';
import { DAY, formatUtc, HOUR, MINUTE } from '../../../shared/model/time.ts';
import { VENUES } from '../../../shared/venues/index.ts';
import { askableIn } from '../../forecasting/arenas/budget.ts';
import { lastDenial, reviewArena } from '../../forecasting/arenas/review.ts';
import { type ArenaRow, budgetOf, readArenas } from '../../forecasting/arenas/store.ts';
import { dueAt, type ArenaEventRow, readArenaEvents } from '../../forecasting/arenas/timing.ts';
import { findSandbox } from '../../forecasting/commands/sandbox.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { troubledServices } from '../../platform/scheduler/scheduler.ts';
import { readHealth } from '../../questions/venues/tracked.ts';

/** Something that needs the owner. It quotes no question and no forecast, as entrants may read the webhook's channel. */
export interface Cause {
  /** The same for as long as it lasts. */
  title: string;
  body: string;
  /** The arena is not working. */
  isFailing: boolean;
  /** It counts only once it has lasted this long. */
  afterMs?: number;
  /** It has been told already: in a notice of its own, or wherever it could be. */
  told?: 'notice' | 'everywhere';
}

const LITTLE_ROOM = 256 * 2 ** 20;
const OVERDUE = HOUR;

export function serviceCauses(deps: Dependencies): Cause[] {
  return troubledServices(deps).map(({ service: { heldUp, isMinor }, fault }) => ({
    title: heldUp,
    body: fault,
    isFailing: !isMinor,
    told: isMinor ? 'everywhere' : 'notice',
  }));
}

function diskCauses({ ledger }: Dependencies): Cause[] {
  const { bavail, bsize } = statfsSync(ledger.directory);
  const body = `${formatBytes(bavail * bsize)} are free. Nothing can be recorded once it is full.`;
  return bavail * bsize < LITTLE_ROOM ? [{ title: "The workspace's disk is nearly full", body, isFailing: false }] : [];
}

/** Of the arena's last three runs, those in which calls failed and nobody gave a forecast. */
const FRUITLESS = `SELECT 1 FROM (SELECT id FROM runs WHERE state = 'finished' AND budget = ? ORDER BY id DESC LIMIT 3) last
  WHERE (SELECT sum(state = 'failed') > 0 AND sum(state = 'done') = 0 FROM jobs WHERE run = last.id)`;

function forecasterCauses(deps: Dependencies, arena: ArenaRow): Cause[] {
  const isFailing = askableIn(deps, arena.settings).every((model) => lastDenial(deps.ledger.db, arena, model));
  const causes = reviewArena(deps, arena.settings, arena).problems.map((problem) => {
    // What follows the first sentence may be a server's words, which change from call to call.
    const [, first = problem, rest = ''] = /^((?:"[^"]*"|[^"])*?)\. (.*)$/s.exec(problem) ?? [];
    return { title: first, body: rest, isFailing };
  });
  if (isFailing || deps.ledger.db.all(FRUITLESS, budgetOf(arena).name).length < 3) return causes;
  const body = "Every call of the last three rounds failed. The arena's activity says why.";
  return [...causes, { title: 'Nobody gives a forecast', body, isFailing: true }];
}

async function sandboxCauses(deps: Dependencies, { settings }: ArenaRow): Promise<Cause[]> {
  if (process.platform !== 'linux' || !askableIn(deps, settings).some((model) => model.settings.command)) return [];
  const { bwrap, lack } = await findSandbox(deps.env);
  return bwrap ? [] : [{ title: 'Command agents run outside their sandbox', body: `${lack}.`, isFailing: false }];
}

function venueCauses({ ledger }: Dependencies, { settings }: ArenaRow): Cause[] {
  return settings.venues.flatMap((venue) => {
    const { failing, lastError } = readHealth(ledger.db, venue);
    if (!failing || !lastError) return [];
    return { title: `${VENUES[venue].name} is out`, body: lastError.message, isFailing: false, afterMs: 30 * MINUTE };
  });
}

function budgetCauses({ ledger }: Dependencies, { spentUntil, settings }: ArenaRow): Cause[] {
  if (spentUntil <= ledger.now()) return [];
  const body = `${formatUsd(settings.dailyBudgetUsd)} covers no more calls. Rounds wait until ${formatUtc(spentUntil)}.`;
  return [{ title: "Today's budget is spent", body, isFailing: false }];
}

function roundCauses({ ledger }: Dependencies, arena: ArenaRow): Cause[] {
  const [db, now] = [ledger.db, ledger.now()];
  // A round that waits for the budget, or for a market that is not trading, is no fault of the arena's.
  const isHalted = ({ setbacks, key }: ArenaEventRow): boolean =>
    setbacks > 0 && !readHealth(db, splitEventKey(key).namespace).failing;
  const overdue = readArenaEvents(db, arena).filter((event) => {
    const from = Math.max(dueAt(db, arena, event, now) ?? Infinity, event.frozen ? 0 : arena.spentUntil);
    return from + OVERDUE <= now && !isHalted(event);
  });
  const sql = "SELECT message FROM arena_activity WHERE arena = ? AND kind = 'dropped' AND at > ? ORDER BY id";
  const [missed] = db.column<string>(sql, arena.id, now - DAY);
  const causes: Cause[] = [];
  if (overdue.length > 0) {
    const body = `${countOf(overdue.length, 'round')} fell due over an hour ago.`;
    // After downtime, the schedule gets time to catch up.
    causes.push({ title: 'Rounds are overdue', body, isFailing: true, afterMs: 15 * MINUTE });
  }
  if (missed) {
    const body = `${missed} The arena's activity lists each.`;
    causes.push({ title: 'A round or challenge was missed in the last day', body, isFailing: false });
  }
  return causes;
}

const UNSETTLED = `SELECT DISTINCT challenge FROM settlement_tries CROSS JOIN events ON seq = challenge
  CROSS JOIN arena_events ON arena = ? AND event = key WHERE failing_since IS NOT NULL`;

/** A month's figure may come weeks after the first try, so only a feed's errors count. */
function feedCauses({ ledger }: Dependencies, arena: ArenaRow): Cause[] {
  const { length } = ledger.db.column(UNSETTLED, arena.id);
  const body = `${countOf(length, 'challenge')} cannot be settled.`;
  return length > 0 ? [{ title: 'A feed is out', body, isFailing: false, afterMs: HOUR }] : [];
}

async function arenaCauses(deps: Dependencies, arena: ArenaRow): Promise<Cause[]> {
  const finders = [forecasterCauses, venueCauses, feedCauses, budgetCauses, roundCauses];
  return [...finders.flatMap((find) => find(deps, arena)), ...(await sandboxCauses(deps, arena))].map((cause) => ({
    ...cause,
    title: `${arena.name}: ${cause.title}`,
  }));
}

export async function findCauses(deps: Dependencies): Promise<Cause[]> {
  const arenas = readArenas(deps.ledger.db).filter(({ paused }) => !paused);
  const ofArenas = await Promise.all(arenas.map((arena) => arenaCauses(deps, arena)));
  return [...serviceCauses(deps), ...diskCauses(deps), ...ofArenas.flat()];
}
