import type { ArenaSettings } from '../../../shared/contract/arenas.ts';
import { BY_FEED, type Search } from '../../../shared/model/context.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import { countOf } from '../../../shared/model/format.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { idAt, readVersion } from '../../ledger/entries.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound, roundsOf } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { syncEvent } from '../../questions/venues/sync.ts';
import { followEdits } from '../forecasters/edits.ts';
import { hasFreshContext } from '../runs/freshen.ts';
import { answersAnyShape } from '../runs/plan.ts';
import { queueRun } from '../runs/start.ts';
import { currentContext } from '../tools/search/contexts.ts';
import { mayCharge, readResearchSettings } from '../tools/search/settings.ts';
import { noteActivity } from './activity.ts';
import { askableIn, noteCap, searchAllowance } from './budget.ts';
import { notePassedOver } from './missed.ts';
import { lastDenial } from './review.ts';
import { type ArenaRow, budgetOf, ifStillOn, rosterOf, type Turn } from './store.ts';
import { dueAt, type ArenaEventRow, endOf, ROUND_LIFE, readArenaEvents, waitAfter } from './timing.ts';
import { noteSyncs } from './tracking.ts';
import { type OpenRound, openRounds } from './upkeep.ts';

/** More rounds than this would only grow old in the queue, so they are taken once it has room. */
const MOST_UNDER_WAY = 8;
const ADOPT_WITHIN = 15 * MINUTE;

const TAKE = `INSERT OR REPLACE INTO arena_rounds (arena, event, round, taken_at, stale_at, step)
  SELECT arena, event, ?, ?, ?, 'taken' FROM arena_events WHERE arena = ? AND event = ?`;

/** After this many more tries, the round is asked about with the failed search on record, while its prices are fresh. */
const RETRIES = 2;

/** A challenge needs its feed's values even without news, and an earlier day's context would not do. */
function hasContext(db: Reader, { gatherNews }: ArenaSettings, open: OpenRound, now: number): boolean {
  const { search } = currentContext(db, open.round);
  if (open.frozen) return hasFreshContext(db, open.round, !gatherNews, now) && !feedFault(search);
  return !gatherNews || (search?.backEnds.some(({ error, results }) => !error || results > 0) ?? false);
}

function feedFault(search: Search | undefined): string | undefined {
  return search?.backEnds.find(({ name }) => name === BY_FEED)?.error;
}

/** Builds the context that all forecasters of the round share. Returns false if the round should wait for another try. */
async function gatherContext(turn: Turn, open: OpenRound): Promise<boolean> {
  const { deps, arena, signal, dropCalls = signal, isOnce } = turn;
  const { ledger } = deps;
  const { event, round, setbacks, staleAt } = open;
  if (hasContext(ledger.db, arena.settings, open, ledger.now())) return true;
  const allowance = searchAllowance(deps, arena, open.frozen === 1);
  if (!allowance) return false;
  if ('reason' in allowance) {
    const isNews = (ifStillOn(ledger.db, arena)?.spentUntil ?? Infinity) <= ledger.now();
    if (isNews) await ledger.write((tx) => noteCap(tx, arena, event, allowance.reason, ledger.now()));
    return false;
  }
  // Only a call can tell whether a key, an account or a server has been mended, and nothing is paid for ahead of it.
  const isFree = askableIn(deps, arena.settings).every((model) => lastDenial(ledger.db, arena, model));
  if (isFree && !open.frozen && readResearchSettings(ledger.db).backEnds.every(mayCharge)) return true;
  const spending = { budget: budgetOf(arena), maxCostUsd: allowance.usd, isFree };
  // The scheduler starts with the app, and most launches gather nothing.
  const { gatherSources } = await import('../research/gather.ts');
  signal?.throwIfAborted();
  try {
    await gatherSources(deps, { round, ...spending, withoutNews: !arena.settings.gatherNews, signal: dropCalls });
    const fault = feedFault(currentContext(ledger.db, round).search);
    if (fault) throw new UserError(fault);
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const retryAt = ledger.now() + waitAfter(setbacks);
    const waits = !isOnce && setbacks < RETRIES && retryAt < staleAt;
    const message = `${error.message} ${waits ? 'It will be tried again.' : 'The round goes on without new sources.'}`;
    await ledger.write((tx) => {
      noteActivity(tx, arena.id, ledger.now(), { kind: 'fault', event, message });
      const sql = 'UPDATE arena_rounds SET retry_at = ?, setbacks = ? WHERE arena = ? AND event = ? AND round = ?';
      if (waits) tx.run(sql, retryAt, setbacks + 1, arena.id, event, round);
    });
    return !waits;
  }
}

/** The arena as it is now, if the round may still be asked about. On an event that is over, that would be a backtest. */
function ifAskable({ deps: { ledger }, arena }: Turn, { event, staleAt }: OpenRound): ArenaRow | undefined {
  const now = ledger.now();
  return now < staleAt && isOpenAt(getEvent(ledger.db, event), now) ? ifStillOn(ledger.db, arena) : undefined;
}

/** The run and the round's step share one transaction, so a kill leaves both or neither. */
function queue(ledger: Ledger, tx: Transaction, arena: ArenaRow, { event, round, staleAt }: OpenRound): void {
  const { models } = rosterOf(ledger, arena.settings.forecasters);
  // An agent gives probabilities, and a number has no outcomes to give them to.
  const hasOutcomes = readVersion(tx, getEvent(tx, event).version).body.markets.length > 0;
  const forecasters = models.filter((model) => hasOutcomes || answersAnyShape(model)).map(({ name }) => name);
  const run = queueRun(ledger, tx, {
    forecasters,
    rounds: [idAt(tx, getRound(tx, round).entry)],
    modes: [arena.settings.gatherNews ? 'both' : 'market'],
    budget: budgetOf(arena),
    staleAt,
  });
  const sql = 'UPDATE arena_rounds SET step = ?, run = ?, setbacks = 0 WHERE arena = ? AND event = ? AND round = ?';
  tx.run(sql, run === undefined ? 'done' : 'queued', run ?? null, arena.id, event, round);
  const whom =
    run === undefined ? 'which nobody was left to answer' : `for ${countOf(forecasters.length, 'forecaster')}`;
  noteActivity(tx, arena.id, ledger.now(), { kind: 'round', event, message: `Took a round, ${whom}.` });
}

/** Gives each round that has been taken its sources and its run. */
export async function advanceRounds(turn: Turn): Promise<void> {
  const { ledger } = turn.deps;
  for (const round of openRounds(ledger.db, turn.arena)) {
    if (round.run !== null || round.retryAt > ledger.now() || !ifAskable(turn, round)) continue;
    if (!(await gatherContext(turn, round))) continue;
    await followEdits(turn.deps, turn.arena.settings.forecasters);
    await ledger.write((tx) => {
      const arena = ifAskable(turn, round);
      if (arena) queue(ledger, tx, arena, round);
    });
  }
}

interface Due {
  event: ArenaEventRow;
  at: number;
}

/** Those that end soonest come first, as they cannot wait. One that keeps failing must not hold up the rest. */
function dueEvents(db: Reader, arena: ArenaRow, now: number): Due[] {
  return readArenaEvents(db, arena)
    .map((event) => ({ event, at: dueAt(db, arena, event, now) ?? Infinity }))
    .filter(({ event, at }) => Math.max(at, event.retryAt) <= now)
    .sort((a, b) => a.event.setbacks - b.event.setbacks || (endOf(a.event) ?? 0) - (endOf(b.event) ?? 0));
}

function hasRoom(db: Reader, arena: ArenaRow): boolean {
  const sql = `SELECT 1 FROM arena_rounds LEFT JOIN runs ON runs.id = run
    WHERE arena = ? AND (step = 'taken' OR (step = 'queued' AND state = 'running'))`;
  return db.all(sql, arena.id).length < MOST_UNDER_WAY;
}

/** Makes a fresh round of the event the arena's own, and says whether there was one. */
async function adoptRound({ deps: { ledger }, arena }: Turn, { event, at }: Due): Promise<boolean> {
  const { seq, takenAt = null } = roundsOf(ledger.db, event.seq).at(-1) ?? {};
  if (seq === undefined || takenAt === null || takenAt < Math.max(at, ledger.now() - ADOPT_WITHIN)) return false;
  await ledger.write((tx) => {
    // The sync may have moved the end.
    const current = readArenaEvents(tx, arena).find(({ key }) => key === event.key);
    if (!current) return;
    const staleAt = Math.max(takenAt + 1, Math.min(takenAt + ROUND_LIFE, endOf(current) ?? Infinity));
    notePassedOver(tx, arena, current, takenAt, ledger.now());
    tx.run(TAKE, seq, takenAt, staleAt, arena.id, event.key);
    const sql = 'UPDATE arena_events SET retry_at = 0, setbacks = 0, fault = NULL WHERE arena = ? AND event = ?';
    tx.run(sql, arena.id, event.key);
  });
  return true;
}

/** A round that a kill cut off from its arena, or that another arena or the user has just taken, is not taken again. */
async function takeRound(turn: Turn, due: Due): Promise<'taken' | 'outage' | 'none'> {
  const { deps, arena, signal } = turn;
  const { ledger } = deps;
  const { seq, key, frozen, scheduledClose } = due.event;
  if (frozen) {
    // A challenge is its own round. It has no prices to go stale, so its calls may wait until the deadline.
    await ledger.write((tx) => tx.run(TAKE, seq, ledger.now(), scheduledClose, arena.id, key));
    return 'taken';
  }
  if (await adoptRound(turn, due)) return 'taken';
  const result = await syncEvent(deps, key, { signal });
  await noteSyncs(ledger, [result]);
  if (await adoptRound(turn, due)) return 'taken';
  await ledger.write((tx) =>
    tx.run(
      'UPDATE arena_events SET retry_at = ?, setbacks = setbacks + 1, fault = ? WHERE arena = ? AND event = ?',
      ledger.now() + waitAfter(due.event.setbacks),
      result.error?.message ?? (result.warnings.join(' ') || 'It is not trading.'),
      arena.id,
      key,
    ),
  );
  return result.error?.failure === 'outage' ? 'outage' : 'none';
}

/** Takes the rounds that are due and sees each into the queue. Returns how many it took. */
export async function takeRounds(turn: Turn): Promise<number> {
  const { ledger } = turn.deps;
  const venuesOut = new Set<string>();
  let taken = 0;
  for (const due of dueEvents(ledger.db, turn.arena, ledger.now())) {
    turn.signal?.throwIfAborted();
    const arena = ifStillOn(ledger.db, turn.arena);
    if (!arena || !hasRoom(ledger.db, arena)) break;
    // A challenge has its own share of the budget.
    if (arena.spentUntil > ledger.now() && !due.event.frozen) continue;
    const venue = splitEventKey(due.event.key).namespace;
    if (venuesOut.has(venue)) continue;
    const outcome = await takeRound({ ...turn, arena }, due);
    if (outcome === 'outage') venuesOut.add(venue);
    if (outcome !== 'taken') continue;
    taken++;
    await advanceRounds({ ...turn, arena });
  }
  return taken;
}
